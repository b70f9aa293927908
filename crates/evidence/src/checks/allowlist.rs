//! The list of commands that a person has allowed to run in this workspace. It is kept in their
//! configuration directory, so that nothing checked out or synced can add to it.

use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use holo_disk::Disk;
use holo_identity::Digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Workspace};

/// An allowed command. Each has its own file, so that racing processes cannot lose one another's
/// changes.
#[derive(Serialize, Deserialize)]
struct Permission {
    argv: Vec<String>,
    /// For a person who reads the file; the file's directory is what ties it to the workspace.
    workspace: String,
}

/// A check's arguments as one line, quoted so that [`Workspace::allow`] reads back the same ones.
pub fn command_line(argv: &[String]) -> String {
    shell_words::join(argv)
}

impl Workspace {
    /// Lets exactly this command run in this workspace. Returns false if it was allowed already.
    pub fn allow(&self, command: &str) -> Result<bool, Error> {
        let argv = argv(command)?;
        let (known, path) = (self.is_allowed(&argv), self.permission(&argv)?);
        write(&path, &Permission { argv, workspace: self.root().display().to_string() })?;
        Ok(!known)
    }

    /// Undoes [`allow`](Self::allow). Returns whether the command was allowed.
    pub fn disallow(&self, command: &str) -> Result<bool, Error> {
        remove(&self.permission(&argv(command)?)?)
    }

    /// The commands allowed in this workspace, sorted, each as [`command_line`] spells it.
    pub fn allowed(&self) -> Result<Vec<String>, Error> {
        let dir = self.checks_dir()?;
        let files =
            holo_disk::list(&dir).map_err(|error| Error::io(dir.display(), error.source))?;
        let mut commands: Vec<_> = files
            .iter()
            .filter_map(|file| read::<Permission>(&file.path()))
            .filter(|permission| self.is_allowed(&permission.argv))
            .map(|permission| command_line(&permission.argv))
            .collect();
        commands.sort();
        Ok(commands)
    }

    pub(crate) fn is_allowed(&self, argv: &[String]) -> bool {
        let permission = self.permission(argv).ok().and_then(|path| read::<Permission>(&path));
        permission.is_some_and(|permission| permission.argv == argv)
    }

    /// Where the result of this command, with these globs, is kept.
    pub(crate) fn result_file(&self, argv: &[String], watch: &[String]) -> Result<PathBuf, Error> {
        let name = digest(iter::once(&digest(argv).to_string()).chain(watch));
        Ok(self.checks_dir()?.join(format!("{name:.32}.result")))
    }

    fn permission(&self, argv: &[String]) -> Result<PathBuf, Error> {
        Ok(self.checks_dir()?.join(format!("{:.32}.allowed", digest(argv))))
    }

    fn checks_dir(&self) -> Result<PathBuf, Error> {
        let root = Digest::of(self.root().as_os_str().as_encoded_bytes());
        Ok(self.config.as_ref().ok_or(Error::NoConfig)?.join("checks").join(format!("{root:.32}")))
    }
}

/// Splits a command line as a POSIX shell would, expanding nothing.
pub(crate) fn argv(command: &str) -> Result<Vec<String>, Error> {
    const OPERATORS: [&str; 9] = ["&&", "||", "|", ";", "&", "<", ">", ">>", "2>&1"];
    let argv = shell_words::split(command).map_err(|error| Error::invalid(command, error))?;
    // A quoted operator is an argument; a bare one was meant for a shell.
    let bare = |word: &str| OPERATORS.contains(&word) && argv.iter().any(|arg| arg == word);
    if command.split_whitespace().any(bare) {
        return Err(Error::invalid(command, "no shell reads a check; use sh -c '...' for one"));
    } else if argv.first().is_none_or(String::is_empty) || command.contains('\0') {
        return Err(Error::invalid(command, "it is not a command"));
    }
    Ok(argv)
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Replaces the file whole, readable only by its owner.
pub(crate) fn write(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let json = serde_json::to_string(value)? + "\n";
        Disk::default().private().write(path, json.as_bytes()).map_err(|error| error.source)
    };
    write().map_err(|error| Error::io(path.display(), error))
}

/// Returns whether there was a file to remove.
pub(crate) fn remove(path: &Path) -> Result<bool, Error> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(Error::io(path.display(), error)),
    }
}

// digest = SHA-256(SHA-256(word) for each word), so that no word can run into the next
fn digest<'a>(words: impl IntoIterator<Item = &'a String>) -> Digest {
    let digests = words.into_iter().flat_map(|word| *Digest::of(word.as_bytes()).as_bytes());
    Digest::of(&digests.collect::<Vec<_>>())
}
