//! Copies a working tree cheaply: its sources in full, and what git ignores as far as tests need it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use holo_disk::Error;

use super::listing::{is_cargo_target, is_missing_or_forbidden, is_skipped, is_virtualenv};

type Result<T> = std::result::Result<T, Error>;

/// Anything ignored that is larger than this is linked to instead of copied.
const SMALL: Size = Size { entries: 2000, bytes: 32 << 20 };

/// Copies the tree at `from` to `to`.
pub(super) struct Copier<'a> {
    pub(super) from: &'a Path,
    pub(super) to: &'a Path,
    /// The files that git does not ignore.
    pub(super) sources: &'a BTreeSet<PathBuf>,
    pub(super) excluded: &'a [PathBuf],
    /// Directories outside the copy that hold its builds.
    pub(super) builds: Vec<PathBuf>,
    /// The files that have a copy of their own.
    pub(super) copied: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
struct Size {
    entries: u64,
    bytes: u64,
}

/// Copies a file and dates it now, so that no build tool takes an earlier build for its own.
pub(super) fn copy_file(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map_err(Error::during("copy", from))?;
    // Only some systems keep the old time, and a read-only file may refuse a new one.
    let _ = File::open(to).and_then(|file| file.set_modified(SystemTime::now()));
    Ok(())
}

impl Copier<'_> {
    pub(super) fn copy_dir(&mut self, dir: &Path) -> Result<()> {
        let copy = self.counterpart(dir);
        fs::create_dir_all(&copy).map_err(Error::during("create", &copy))?;
        for path in holo_disk::list(dir)?.iter().map(fs::DirEntry::path) {
            match self.copy_entry(&path) {
                // The user's own run of the verifier would not find or read it either.
                Err(error) if is_missing_or_forbidden(&error.source) => {}
                copied => copied?,
            }
        }
        Ok(())
    }

    fn copy_entry(&mut self, path: &Path) -> Result<()> {
        let copy = self.counterpart(path);
        let is_source = self.sources.contains(path);
        if is_skipped(path, self.excluded) {
            Ok(())
        } else if path.is_symlink() {
            let target = match path.canonicalize() {
                Ok(target) => self.counterpart(&target),
                Err(_) => fs::read_link(path).map_err(Error::during("read", path))?,
            };
            link(&target, &copy)
        } else if is_cargo_target(path) {
            // Sharing `target` itself would let cargo take a failed attempt's build for the user's.
            let build = path.join("holo-converge");
            fs::create_dir_all(&build).map_err(Error::during("create", &build))?;
            link(&build, &copy).map(|()| self.builds.push(build))
        } else if !is_source && is_linked(path) {
            link(path, &copy)
        } else if path.is_dir() {
            self.copy_dir(path)
        } else if path.is_file() {
            copy_file(path, &copy).map(|()| self.copied.push(path.to_owned()))
        } else {
            Ok(())
        }
    }

    /// Where `path` is in the copy; or itself, if it is outside the tree.
    pub(super) fn counterpart(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.from)
            .map_or_else(|_| path.to_owned(), |relative| self.to.join(relative))
    }
}

/// Whether the copy only points at this ignored entry.
fn is_linked(path: &Path) -> bool {
    // Packages are linked one by one, so that links among them to the project's own follow the copy.
    let holds_packages = |dir: &Path| {
        let is_scope =
            dir.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
        dir.ends_with("node_modules") || is_scope
    };
    let mut room = SMALL;
    !holds_packages(path)
        && (path.parent().is_some_and(holds_packages)
            || is_virtualenv(path)
            || fit(path, &mut room).is_none())
}

/// Takes the size of `path` out of `room`, and gives up as soon as that is spent.
fn fit(path: &Path, room: &mut Size) -> Option<()> {
    let metadata = path.symlink_metadata().ok()?;
    room.entries = room.entries.checked_sub(1)?;
    room.bytes = room.bytes.checked_sub(metadata.len())?;
    if metadata.is_dir() {
        fs::read_dir(path).ok()?.try_for_each(|entry| fit(&entry.ok()?.path(), room))?;
    }
    Some(())
}

fn link(target: &Path, at: &Path) -> Result<()> {
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    let linked = if target.is_dir() {
        std::os::windows::fs::symlink_dir(target, at)
    } else {
        std::os::windows::fs::symlink_file(target, at)
    };
    linked.map_err(Error::during("link", at))
}
