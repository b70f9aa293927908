//! The files that mirror an upstream log.
//!
//! They are a cache, so nobody waits for them to reach the disk. Only a restart of the machine can
//! lose what was written, and after one the mirror is verified before it is believed.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use holo_chain::Strand;
use holo_disk::{Device, Disk, Op};

use super::Upstream;
use crate::Store;
use crate::error::Result;
use crate::witness::Witness;

/// A device that leaves flushing to the system.
struct Unhurried;

impl Store {
    /// The store whose log is `upstream`, mirrored in `dir`. Nothing is fetched until it is used.
    pub fn mirror(upstream: Arc<dyn Upstream>, dir: &Path) -> Result<Self> {
        let boot = fs::read("/proc/sys/kernel/random/boot_id").ok();
        // Where a restart cannot be told, the mirror is synced like any store.
        let disk = boot.as_ref().map_or_else(Disk::default, |_| Disk::on(Arc::new(Unhurried)));
        let mut store = Self::create_on(disk, dir)?;
        (store.upstream, store.beside) = (Some(upstream), Disk::default());
        let mark = store.layout.boot();
        if let Some(boot) = boot.filter(|boot| fs::read(&mark).ok().as_ref() != Some(boot)) {
            let _lock = store.lock_as_it_is()?;
            store.layout.disk.remove(&store.layout.index())?;
            store.layout.empty_cache()?;
            store.layout.disk.replace(&mark, |_| boot)?;
        }
        Ok(store)
    }

    /// Whether these files only mirror a log that lives elsewhere.
    pub fn is_mirror(&self) -> bool {
        self.upstream.is_some()
    }

    /// The name of the log that is mirrored, which is the same however its address is spelled.
    pub fn mirrored(&self) -> Result<Option<Strand>> {
        self.upstream.as_deref().map(Upstream::identity).transpose()
    }

    /// Empties the mirror. If this is cut short it is damaged, and is emptied again.
    pub(super) fn forget(&self) -> Result<()> {
        let (layout, _lock) = (&self.layout, self.lock_as_it_is()?);
        for path in [layout.index(), layout.committed(), layout.log()] {
            layout.disk.remove(&path)?;
        }
        layout.empty_cache()?;
        layout.disk.create_dir(&layout.log())?;
        Witness::write(layout, &[], None)
    }
}

impl Device for Unhurried {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        match op {
            Op::Sync(_) | Op::SyncAll(_) | Op::SyncDir(_) => Ok(()),
            _ => op.perform(),
        }
    }
}
