//! The cache on disk: named tables that only save time. A missing, damaged or unwritable table
//! counts as empty.

use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use holo_disk::{Disk, Replacement};
use holo_syntax::Language;
use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_128;

use super::stamp::{self, Moment};

/// Part of each checksum. Raise the number when a table or a judgement changes.
const FORMAT: (&str, u32) = (env!("CARGO_PKG_VERSION"), 4);

/// One workspace's tables. The default keeps nothing.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    dir: Option<PathBuf>,
    /// Work trees share a store, and must not evict each other's files.
    workspace: u128,
}

impl Cache {
    pub(crate) fn new(dir: PathBuf, root: &Path) -> Self {
        Self { dir: Some(dir), workspace: stamp::key(&root) }
    }

    /// The time to judge stamps by before they are saved. Take it before reading the files.
    pub(crate) fn moment(&self) -> Moment {
        self.dir.as_deref().map_or_else(Moment::now, |dir| {
            let _ = fs::create_dir_all(dir);
            Moment::in_dir(dir)
        })
    }

    /// The size of a table, in bytes.
    pub(crate) fn size(&self, table: &str) -> u64 {
        self.path(table).and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    // A file is XXH3-128(body) xor hash(format, table), then the body in postcard.
    pub(crate) fn load<T: DeserializeOwned + Default>(&self, table: &str) -> T {
        let load = || {
            let bytes = fs::read(self.path(table).filter(|path| path.is_file())?).ok()?;
            let (sum, body) = bytes.split_at_checked(mem::size_of::<u128>())?;
            (sum == checksum(table, body)).then(|| postcard::from_bytes(body).ok())?
        };
        load().unwrap_or_default()
    }

    /// Replaces a table whole, so that racing processes can lose work but never mix it.
    pub(crate) fn save(&self, table: &str, value: &impl Serialize) {
        let (Some(dir), Some(path)) = (&self.dir, self.path(table)) else { return };
        let save = || -> io::Result<()> {
            fs::create_dir_all(dir)?;
            let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
            let bytes = [&checksum(table, &body), body.as_slice()].concat();
            let staged = Disk::default().private().stage(&path, &bytes);
            staged.and_then(Replacement::commit_unsynced).map_err(|error| error.source)
        };
        let _ = save();
    }

    fn path(&self, table: &str) -> Option<PathBuf> {
        Some(self.dir.as_ref()?.join(format!("{:032x}.{table}", self.workspace)))
    }
}

fn checksum(table: &str, body: &[u8]) -> [u8; 16] {
    // A build with other grammars may share the store, and judges otherwise.
    let languages: Vec<_> = Language::available().collect();
    (XxHash3_128::oneshot(body) ^ stamp::key(&(FORMAT, table, languages))).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_damage_reads_as_empty() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::new(dir.path().join("cache"), Path::new("/repo"));
        cache.save("table", &vec![7_u32, 8, 9]);
        assert_eq!(cache.load::<Vec<u32>>("table"), [7, 8, 9]);

        let path = cache.path("table").unwrap();
        let good = fs::read(&path).unwrap();
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &good[..at]] {
                fs::write(&path, damaged).unwrap();
                assert!(cache.load::<Vec<u32>>("table").is_empty(), "at byte {at}");
            }
        }
    }
}
