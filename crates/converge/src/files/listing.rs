//! Lists the files of a working tree, and maps between their paths and workspace paths.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use holo_ledger::Workspace;
use holo_receipts::WorkspacePath;
use ignore::WalkBuilder;

/// Never copied, shown or edited, at any depth.
pub(crate) const RESERVED: [&str; 2] = [".git", ".holo"];
/// Tools make these again, and a stale one could hide an edit.
const CACHES: [&str; 5] = ["__pycache__", ".pytest_cache", ".cache", ".vite", ".vite-temp"];

/// The files, links and directories of `workspace` that git would carry.
pub(crate) fn unignored(workspace: &Workspace, excluded: &[PathBuf]) -> BTreeSet<PathBuf> {
    let (root, mut unshared) = (workspace.root(), workspace.unshared());
    let mut sources = paths(walker(root, excluded).parents(false).require_git(false));
    // Git knows more rules than the walk does, but has to be run for each file of a submodule.
    let mut is_unshared = |path: &Path| {
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
        let workspace_path = path.strip_prefix(root).ok().and_then(workspace_path);
        path.is_file()
            && !folders.any(|folder| folder.join(".git").exists())
            && workspace_path.is_some_and(|path| unshared.contains(&path))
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

pub(crate) fn workspace_path(relative: &Path) -> Option<WorkspacePath> {
    let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
    parts?.join("/").try_into().ok()
}

pub(crate) fn extension(path: &WorkspacePath) -> &str {
    Path::new(path.as_str()).extension().and_then(|ending| ending.to_str()).unwrap_or_default()
}

/// `path` under `dir`, unless the way to it passes through a symbolic link or a file.
pub(crate) fn without_links(dir: &Path, path: &WorkspacePath) -> Option<PathBuf> {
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

pub(crate) fn is_skipped(path: &Path, excluded: &[PathBuf]) -> bool {
    RESERVED.iter().chain(&CACHES).any(|name| path.ends_with(name))
        || excluded.iter().any(|excluded| excluded == path)
}

pub(crate) fn is_cargo_target(path: &Path) -> bool {
    path.ends_with("target") && path.is_dir() && path.with_file_name("Cargo.toml").is_file()
}

pub(crate) fn is_virtualenv(path: &Path) -> bool {
    path.join("pyvenv.cfg").is_file()
}

pub(crate) fn is_missing_or_forbidden(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}
