//! `CHAIN.head`: the last entry that holo appended. Hashes alone cannot show that a tail was cut.

use std::path::{Path, PathBuf};

use holo_disk::Disk;

use super::read::read_if_present;
use super::{Chain, Error, Warning};

pub(super) struct Witness {
    path: PathBuf,
    content: String,
}

pub(super) fn read(chain: &Path) -> Result<Option<Witness>, Error> {
    let path = beside(chain);
    let content = read_if_present(&path)?;
    Ok(content.map(|bytes| Witness { path, content: String::from_utf8_lossy(&bytes).into() }))
}

/// Needs the chain's lock, and the entry to be durable already.
pub(super) fn write(chain: &Path, idx: usize, hash: &str) -> Result<(), holo_disk::Error> {
    Disk::default().replace(&beside(chain), |_| format!("{idx} {hash}\n").into())
}

fn beside(chain: &Path) -> PathBuf {
    chain.with_added_extension("head")
}

impl Witness {
    pub(super) fn check(self, chain: &mut Chain) -> Result<(), Error> {
        let named = self.content.trim().split_once(' ');
        let Some((Ok(idx @ 1..), hash)) = named.map(|(idx, hash)| (idx.parse::<usize>(), hash))
        else {
            chain.warnings.push(Warning::Witness(self.path));
            return Ok(());
        };
        match chain.entries.get(idx - 1) {
            Some(entry) if entry.hash == hash => Ok(()),
            _ => Err(Error::Cut { idx, witness: self.path }),
        }
    }
}
