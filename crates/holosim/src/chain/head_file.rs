//! The file `CHAIN.head`, which names the last entry that holo appended. Hashes alone cannot show
//! that the end of a chain was cut off.

use std::path::{Path, PathBuf};

use holo_disk::Disk;

use super::{Entry, Error, Warning};

pub(super) struct HeadFile {
    path: PathBuf,
    content: Option<Vec<u8>>,
}

impl HeadFile {
    pub(super) fn read(chain: &Path) -> Result<Self, Error> {
        let path = chain.with_added_extension("head");
        Ok(Self { content: holo_disk::read_if_present(&path)?, path })
    }

    /// Needs the chain's lock, and the entry to be durable already.
    pub(super) fn write(chain: &Path, idx: usize, hash: &str) -> Result<(), holo_disk::Error> {
        Disk::default()
            .replace(&chain.with_added_extension("head"), |_| format!("{idx} {hash}\n").into())
    }

    /// Fails if `entries` lack the one that it names. Warns if it cannot be understood.
    pub(super) fn check(self, entries: &[Entry]) -> Result<Option<Warning>, Error> {
        let Some(content) = self.content.as_deref().map(String::from_utf8_lossy) else {
            return Ok(None);
        };
        let named = content.trim().split_once(' ').map(|(idx, hash)| (idx.parse::<usize>(), hash));
        match named {
            Some((Ok(idx @ 1..), hash)) => match entries.get(idx - 1) {
                Some(entry) if entry.hash == hash => Ok(None),
                _ => Err(Error::Cut { idx, witness: self.path }),
            },
            _ => Ok(Some(Warning::Witness(self.path))),
        }
    }
}
