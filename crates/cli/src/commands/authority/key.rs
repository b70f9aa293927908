//! `holo key`: makes a signing key.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_disk::Disk;
use holo_keys::{SigningKey, Zeroizing};
use holo_text::plain::line;
use serde::Serialize;

use crate::config;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::render::hint;
use crate::signing::{ask_passphrase, passphrase_in};

/// Make a key for signing permits and seals
#[derive(Subcommand)]
pub(crate) enum Key {
    /// Write a new OpenSSH Ed25519 key, and its public half beside it
    ///
    /// Without PATH it becomes your default key, and is trusted at once. An existing key from
    /// `ssh-keygen -t ed25519` works as well: name it with --key, and `holo trust add` its .pub.
    New(NewKey),
}

#[derive(Args)]
pub(crate) struct NewKey {
    /// Where to write it [default: `key` in holo's configuration directory]
    path: Option<PathBuf>,
    /// Leave it unencrypted, so that any process running as you can sign
    #[arg(long)]
    no_passphrase: bool,
    /// Read the passphrase from this file, or `-`, instead of asking
    #[arg(long, value_name = "FILE", conflicts_with = "no_passphrase")]
    passphrase_file: Option<PathBuf>,
    /// A name to know it by [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,
}

#[derive(Serialize)]
struct CreatedKey<'a> {
    encrypted: bool,
    id: &'a str,
    path: &'a str,
    public_key: String,
    trusted: bool,
}

impl Key {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Self::New(new) = self;
        new.run(context)
    }
}

impl NewKey {
    fn run(self, context: &Context) -> Outcome {
        let is_default = self.path.is_none();
        let path = self.path.clone().map_or_else(config::default_key, Ok)?;
        let public_path = path.with_added_extension("pub");
        if let Some(taken) = [&path, &public_path].into_iter().find(|path| path.exists()) {
            let message = format!("{} already exists", taken.display());
            return Err(Failure::bad_input(ErrorCode::Exists, message)
                .with_hint("a key is never overwritten; give another path"));
        }
        let passphrase = self.passphrase()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let key = SigningKey::generate(self.comment.as_deref().unwrap_or(&name))?;
        let saved = key.to_openssh(passphrase.as_deref().map(String::as_str))?;
        create(&path, &saved, 0o600)?;
        create(&public_path, &format!("{}\n", key.public()), 0o644)?;
        if is_default {
            config::config()?.trust(key.public().clone())?;
        }

        let (id, shown) = (key.public().id(), path.display().to_string());
        let reply = CreatedKey {
            encrypted: passphrase.is_some(),
            id: &id,
            path: &shown,
            public_key: key.public().to_string(),
            trusted: is_default,
        };
        context.reply(&reply, |_| {
            let trust = format!("`holo trust add {shown}.pub` makes it trusted");
            let next = if is_default {
                "it is your default key, and trusted\n".into()
            } else {
                hint(&trust)
            };
            format!("wrote {id} to {}\n{next}", line(&shown))
        })
    }

    fn passphrase(&self) -> Result<Option<Zeroizing<String>>, Failure> {
        let ask = |question| {
            ask_passphrase(question).map_err(|failure| {
                failure.with_hint(
                    "run this in a terminal, or give --passphrase-file or --no-passphrase",
                )
            })
        };
        let passphrase = match &self.passphrase_file {
            _ if self.no_passphrase => return Ok(None),
            Some(file) => passphrase_in(file)?,
            None => ask("Passphrase for the new key: ")?,
        };
        if passphrase.is_empty() {
            return Err(Failure::bad_input(ErrorCode::Empty, "the passphrase is empty")
                .with_hint("to go without one, say --no-passphrase"));
        }
        if self.passphrase_file.is_none() && ask("The same again: ")? != passphrase {
            let message = "the two passphrases differ";
            return Err(Failure::bad_input(ErrorCode::WrongPassphrase, message)
                .with_hint("nothing was written; try again"));
        }
        Ok(Some(passphrase))
    }
}

/// Writes a new file durably. It has its `mode` from the start, where there are modes.
fn create(path: &Path, content: &str, mode: u32) -> Result<(), Failure> {
    let write = || {
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        path.parent().into_iter().try_for_each(|dir| folders.recursive(true).create(dir))?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        #[cfg(not(unix))]
        let _ = mode;
        let mut file = options.write(true).create_new(true).open(path)?;
        file.write_all(content.as_bytes())?;
        file.sync_all()?;
        Disk::default().sync_parent(path).map_err(|error| error.source)
    };
    write().map_err(|error: io::Error| Failure::unwritable(path, &error))
}
