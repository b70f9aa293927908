//! The files in the store's cache through which one call of a hook informs the next.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

/// Opens a file, creating it if need be, and waits until no other hook has it.
pub(super) fn lock(dir: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let file =
        File::options().read(true).write(true).create(true).truncate(false).open(dir.join(name))?;
    file.lock()?;
    Ok(file)
}

/// Removes the files that were last written more than `kept_for` ago. One that stays does no harm.
pub(super) fn remove_old(dir: &Path, kept_for: Duration) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if age > Some(kept_for) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
