//! A mirror is a store whose files are a local copy of an upstream log.
//!
//! The files are a cache, so nobody waits for them to reach the disk. Only a restart of the machine
//! can lose what was written, and after one the mirror is verified before it is used.

mod audit;
mod catch_up;
mod repair;

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use holo_disk::{Device, Disk, Op};

use crate::error::Result;
use crate::files::HeadFile;
use crate::{Store, Upstream};

/// A device that leaves flushing to the system.
struct NoSync;

impl Store {
    /// The store whose log is `upstream`, mirrored in `dir`. Nothing is fetched until it is used.
    pub fn mirror(upstream: Arc<dyn Upstream>, dir: &Path) -> Result<Self> {
        let boot = fs::read("/proc/sys/kernel/random/boot_id").ok();
        // Where a restart cannot be told, the mirror is synced like any store.
        let disk = boot.as_ref().map_or_else(Disk::default, |_| Disk::on(Arc::new(NoSync)));
        let mut store = Self::create_on(disk, dir)?;
        (store.upstream, store.other_files) = (Some(upstream), Disk::default());
        let mark = store.layout.boot();
        if let Some(boot) = boot.filter(|boot| fs::read(&mark).ok().as_ref() != Some(boot)) {
            let _lock = store.lock_without_recovery()?;
            store.layout.disk.remove(&store.layout.index())?;
            store.layout.empty_cache()?;
            store.layout.disk.replace(&mark, |_| boot)?;
        }
        Ok(store)
    }

    /// Empties the mirror. If this is cut short it is damaged, and is emptied again.
    pub(crate) fn clear_mirror(&self) -> Result<()> {
        let (layout, _lock) = (&self.layout, self.lock_without_recovery()?);
        for path in [layout.index(), layout.committed(), layout.log()] {
            layout.disk.remove(&path)?;
        }
        layout.empty_cache()?;
        layout.disk.create_dir(&layout.log())?;
        HeadFile::write(layout, &[], None)
    }
}

impl Device for NoSync {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        match op {
            Op::Sync(_) | Op::SyncAll(_) | Op::SyncDir(_) => Ok(()),
            _ => op.perform(),
        }
    }
}
