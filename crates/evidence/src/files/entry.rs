//! What is found at a path or by listing a directory, and how a citation spells a path.

use std::path::PathBuf;

use holo_receipts::WorkspacePath;

use super::stamp::Stamp;
use crate::Error;

/// What is at a path, once symbolic links are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Missing,
    File(Stamp),
    Directory,
    /// A pipe, socket or device.
    Special,
}

/// Files in no particular order, with paths from the root.
pub(crate) struct Listing {
    pub(crate) files: Vec<(PathBuf, Stamp)>,
    /// Whether there were too many to list.
    pub(crate) cut_short: bool,
}

impl Listing {
    /// The files, unless some were left out.
    pub(crate) fn complete(self) -> Result<Vec<(PathBuf, Stamp)>, Error> {
        if self.cut_short { Err(Error::TooManyFiles) } else { Ok(self.files) }
    }

    /// The files whose paths a citation can spell.
    pub(crate) fn citable(self) -> impl Iterator<Item = (WorkspacePath, Stamp)> {
        self.files.into_iter().filter_map(|(path, stamp)| Some((citable(path)?, stamp)))
    }
}

/// A normal path from the root, as citations store it.
pub(crate) fn citable(path: PathBuf) -> Option<WorkspacePath> {
    let path = path.into_os_string().into_string().ok()?;
    if cfg!(windows) { path.replace('\\', "/") } else { path }.try_into().ok()
}

/// The directory, which is empty at the root, and the file name.
pub(crate) fn split(path: &WorkspacePath) -> (&str, &str) {
    path.as_str().rsplit_once('/').unwrap_or(("", path.as_str()))
}
