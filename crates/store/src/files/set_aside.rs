//! The `set-aside/` directory, which keeps the torn lines and damaged segments that were taken out
//! of the log.

use std::path::{Path, PathBuf};

use holo_identity::Digest;

use super::layout::Layout;
use crate::error::Result;

/// Durably keeps `bytes` from the segment `name`. Doing so again after a crash changes nothing.
pub(crate) fn keep(layout: &Layout, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = layout.set_aside().join(format!("{name}.{:.12}", Digest::of(bytes)));
    layout.disk.create_private_dir(&layout.set_aside())?;
    layout.disk.private().replace(&path, |_| bytes.to_vec())?;
    layout.disk.sync_parent(&path)?;
    Ok(path)
}

/// The files that have been set aside.
pub(crate) fn list(layout: &Layout) -> Result<Vec<PathBuf>> {
    Ok(files(layout)?.into_iter().filter(|path| !is_unfinished(path)).collect())
}

/// Removes the copies that a crash left unfinished. What they were made from is still there.
pub(crate) fn remove_unfinished(layout: &Layout) -> Result<()> {
    let mut drafts = files(layout)?.into_iter().filter(|path| is_unfinished(path));
    Ok(drafts.try_for_each(|path| layout.disk.remove(&path))?)
}

fn files(layout: &Layout) -> Result<Vec<PathBuf>> {
    let paths = holo_disk::list(&layout.set_aside())?.into_iter().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.is_file()).collect();
    paths.sort();
    Ok(paths)
}

fn is_unfinished(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "new")
}
