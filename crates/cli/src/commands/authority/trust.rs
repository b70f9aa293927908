//! `holo trust`: edits the list of keys whose signatures are trusted.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use holo_codes::ErrorCode;
use holo_permits::{InvalidKey, PublicKey, TrustedKeys};
use holo_text::plain::{line, quote};

use crate::config::config;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::secret;
use crate::render;
use crate::replies::Listing;

/// Choose the keys whose permits and seals are trusted
///
/// The list is yours, in holo's configuration directory. Nothing in a store or a repository can
/// add to it.
#[derive(Subcommand)]
pub(crate) enum Trust {
    /// Trust the public keys in a file
    Add {
        /// A .pub file, or `-`
        file: PathBuf,
    },
    /// List the trusted keys
    List,
    /// Stop trusting a key, and so every permit and seal that it signed
    Remove {
        /// Its fingerprint or the start of it, its comment, or its .pub file
        key: String,
    },
}

impl Trust {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let config = config()?;
        let (verb, keys) = match self {
            Self::Add { file } => {
                let keys = read(&file)?;
                for key in &keys {
                    config.trust(key.clone())?;
                }
                ("trusted ", keys)
            }
            Self::List => ("", config.trusted_keys()?.keys().to_vec()),
            Self::Remove { key } => {
                let key = named(&config.trusted_keys()?, &key)?;
                config.distrust(&key.id())?;
                ("removed ", vec![key])
            }
        };
        context.reply(&Listing::Keys(&keys), |_| {
            let row = |key: &PublicKey| {
                line(format!("{verb}{} {}", key.id(), key.comment()).trim_end()) + "\n"
            };
            render::list(&keys, row, "no key is trusted")
        })
    }
}

fn read(path: &Path) -> Result<Vec<PublicKey>, Failure> {
    let keys = secret(path)?.parse().map(|keys: TrustedKeys| keys.keys().to_vec());
    let keys =
        keys.and_then(|keys| (!keys.is_empty()).then_some(keys).ok_or(InvalidKey::Malformed));
    keys.map_err(|error| {
        Failure::bad_input(ErrorCode::InvalidKey, format!("cannot use {}: {error}", path.display()))
            .with_hint("name the .pub file of a key from `holo key new` or `ssh-keygen -t ed25519`")
    })
}

fn named(trusted: &TrustedKeys, name: &str) -> Result<PublicKey, Failure> {
    let path = Path::new(name);
    // A default comment is also the name of a private key's file.
    let in_file = if path.is_file() { read(path).unwrap_or_default() } else { Vec::new() };
    let start = format!("SHA256:{}", name.trim_start_matches("SHA256:"));
    let is_named = |key: &&PublicKey| {
        in_file.iter().any(|other| other.id() == key.id())
            || (start != "SHA256:" && (key.comment() == name || key.id().starts_with(&start)))
    };
    let (code, how_many) = match trusted.keys().iter().filter(is_named).collect::<Vec<_>>()[..] {
        [key] => return Ok(key.clone()),
        [] => (ErrorCode::UnknownKey, "no trusted key"),
        _ => (ErrorCode::AmbiguousKey, "more than one trusted key"),
    };
    Err(Failure::bad_input(code, format!("{} names {how_many}", quote(name)))
        .with_hint("give a fingerprint from `holo trust list`"))
}
