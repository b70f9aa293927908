//! What a store remembers of its log from outside it: the head, so that a cut tail shows, and the
//! strand that this copy appends to.

use std::fs;
use std::path::Path;

use holo_chain::{Anchor, Strand};
use serde::{Deserialize, Serialize};

use crate::disk;
use crate::error::Result;
use crate::layout::Layout;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Witness {
    /// The identity of the file that this was written to. A copy of the file has another.
    file: String,
    pub(crate) head: Vec<Anchor>,
    pub(crate) strand: Option<Strand>,
}

impl Witness {
    /// Reads the witness, if there is a legible one. A copied store inherits no strand.
    pub(crate) fn read(layout: &Layout) -> Option<Self> {
        let path = layout.witness();
        let witness: Self = holo_identity::parse(&fs::read(&path).ok()?).ok()?;
        let is_original = identify(&path).is_some_and(|file| file == witness.file);
        Some(Self { strand: witness.strand.filter(|_| is_original), ..witness })
    }

    /// Records a head that is already durable. If a crash undoes this, the witness merely lags.
    pub(crate) fn write(layout: &Layout, head: Vec<Anchor>, strand: Option<Strand>) -> Result<()> {
        disk::replace(&layout.witness(), |next| {
            let witness = Self { file: identify(next).unwrap_or_default(), head, strand };
            serde_json::to_vec(&witness).expect("a witness has only strings and numbers")
        })
    }
}

/// Something that survives renaming a file, but not copying it.
fn identify(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let born = metadata.created().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    #[cfg(unix)]
    let place = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let place = holo_identity::Digest::of(path.parent()?.as_os_str().as_encoded_bytes());
    Some(format!("{place}@{}", born.unwrap_or_default()))
}
