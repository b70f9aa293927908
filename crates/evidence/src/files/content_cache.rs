//! Keeps recently read files in memory, so that citing one many times reads and parses it once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use holo_receipts::WorkspacePath;

use super::content::Content;
use super::disk::Disk;
use super::stamp::{Moment, Stamp};
use crate::Error;

/// The size of the files kept. Their parsed forms take a few times as much.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct ContentCache(Mutex<CachedFiles>);

#[derive(Debug, Default)]
struct CachedFiles {
    /// Each file, with its stamp if that was settled.
    files: HashMap<WorkspacePath, (Arc<Content>, Option<Stamp>)>,
    bytes: u64,
}

impl ContentCache {
    /// The content of the file at `path`, whose stamp was just seen to be `stamp`.
    pub(crate) fn read(
        &self,
        disk: &Disk,
        path: &WorkspacePath,
        stamp: Stamp,
    ) -> Result<Arc<Content>, Error> {
        let known = match self.lock().files.get(path) {
            Some((content, settled)) if *settled == Some(stamp) => return Ok(content.clone()),
            known => known.map(|(content, _)| content.clone()),
        };
        let moment = Moment::now();
        let (content, stamp) = disk.read(path)?;
        let mut cached = self.lock();
        let content = known.filter(|known| known.digest == content.digest).unwrap_or_else(|| {
            if cached.bytes > MAX_BYTES {
                *cached = CachedFiles::default();
            }
            cached.bytes += stamp.size;
            Arc::new(content)
        });
        let settled = stamp.is_settled(moment).then_some(stamp);
        cached.files.insert(path.clone(), (content.clone(), settled));
        Ok(content)
    }

    fn lock(&self) -> MutexGuard<'_, CachedFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
