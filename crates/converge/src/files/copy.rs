//! Copies a working tree cheaply: its sources in full, and what git ignores as far as tests need it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use holo_disk::Error;
use holo_ledger::Workspace;
use holo_receipts::WorkspacePath;
use ignore::WalkBuilder;

type Result<T> = std::result::Result<T, Error>;

/// Never copied, shown or edited, at any depth.
pub(crate) const RESERVED: [&str; 2] = [".git", ".holo"];
/// Tools make these again, and a stale one could hide an edit.
const CACHES: [&str; 5] = ["__pycache__", ".pytest_cache", ".cache", ".vite", ".vite-temp"];
/// Anything ignored that is larger than this is linked to instead of copied.
const SMALL: Size = Size { entries: 2000, bytes: 32 << 20 };

/// A copy in the making.
pub(crate) struct Copier<'a> {
    pub(crate) from: &'a Path,
    pub(crate) to: &'a Path,
    /// What [`unignored`] found.
    pub(crate) sources: &'a BTreeSet<PathBuf>,
    pub(crate) excluded: &'a [PathBuf],
    /// Directories outside the copy that hold its builds.
    pub(crate) builds: Vec<PathBuf>,
    /// The files that have a copy of their own.
    pub(crate) copied: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
struct Size {
    entries: u64,
    bytes: u64,
}

/// The files, links and directories of `workspace` that git would carry.
pub(crate) fn unignored(workspace: &Workspace, excluded: &[PathBuf]) -> BTreeSet<PathBuf> {
    let (root, mut unshared) = (workspace.root(), workspace.unshared());
    let mut sources = paths(walker(root, excluded).parents(false).require_git(false));
    // Git knows more rules than the walk does, but has to be run for each file of a submodule.
    let mut is_unshared = |path: &Path| {
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
        let spelled = path.strip_prefix(root).ok().and_then(spelled);
        path.is_file()
            && !folders.any(|folder| folder.join(".git").exists())
            && spelled.is_some_and(|path| unshared.contains(&path))
    };
    sources.retain(|path| !is_unshared(path));
    sources
}

/// The same for `dir`, which is ignored itself: what no rule would ignore if it were not.
pub(crate) fn unignored_below(dir: &Path, excluded: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_in_git = dir.ancestors().any(|above| above.join(".git").exists());
    paths(walker(dir, excluded).require_git(is_in_git))
}

/// Every file and link under `root`, ignored or not, less what tools fetch or make again.
pub(crate) fn own_files(root: &Path, excluded: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut files = paths(walker(root, excluded).standard_filters(false));
    files.retain(|path| path.is_file() || path.is_symlink());
    files
}

pub(crate) fn spelled(relative: &Path) -> Option<WorkspacePath> {
    let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
    parts?.join("/").try_into().ok()
}

/// `path` under `dir`, unless the way to it passes through a symbolic link or a file.
pub(crate) fn direct(dir: &Path, path: &WorkspacePath) -> Option<PathBuf> {
    let mut place = dir.to_owned();
    for part in path.as_str().split('/') {
        if place.is_file() {
            return None;
        }
        place.push(part);
        if place.is_symlink() {
            return None;
        }
    }
    Some(place)
}

/// Copies a file and dates it now, so that no build tool takes an earlier build for its own.
pub(crate) fn copy_file(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map_err(Error::during("copy", from))?;
    // Only some systems keep the old time, and a read-only file may refuse a new one.
    let _ = File::open(to).and_then(|file| file.set_modified(SystemTime::now()));
    Ok(())
}

impl Copier<'_> {
    pub(crate) fn copy_dir(&mut self, dir: &Path) -> Result<()> {
        let copy = self.counterpart(dir);
        fs::create_dir_all(&copy).map_err(Error::during("create", &copy))?;
        for path in holo_disk::list(dir)?.iter().map(fs::DirEntry::path) {
            match self.copy_entry(&path) {
                // The user's own run of the verifier would not find or read it either.
                Err(error) if is_out_of_reach(&error.source) => {}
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
    pub(crate) fn counterpart(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.from).map_or_else(|_| path.to_owned(), |it| self.to.join(it))
    }
}

fn walker(root: &Path, excluded: &[PathBuf]) -> WalkBuilder {
    let excluded = excluded.to_vec();
    let is_own = move |path: &Path| {
        !(is_skipped(path, &excluded)
            || path.ends_with("node_modules")
            || is_cargo_target(path)
            || is_virtualenv(path))
    };
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).ignore(false).current_dir(root);
    walk.filter_entry(move |entry| is_own(entry.path()));
    walk
}

fn paths(walk: &WalkBuilder) -> BTreeSet<PathBuf> {
    walk.build().flatten().map(ignore::DirEntry::into_path).collect()
}

/// Whether the copy only points at this ignored entry.
fn is_linked(path: &Path) -> bool {
    // Packages are linked one by one, so that links among them to the project's own follow the copy.
    let holds_packages = |dir: &Path| {
        let is_scope = dir.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"@"));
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

fn is_skipped(path: &Path, excluded: &[PathBuf]) -> bool {
    RESERVED.iter().chain(&CACHES).any(|name| path.ends_with(name))
        || excluded.iter().any(|it| it == path)
}

fn is_cargo_target(path: &Path) -> bool {
    path.ends_with("target") && path.is_dir() && path.with_file_name("Cargo.toml").is_file()
}

fn is_virtualenv(path: &Path) -> bool {
    path.join("pyvenv.cfg").is_file()
}

pub(crate) fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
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
