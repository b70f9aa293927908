//! Finds programs as a client that is started later will, without what is on the `PATH` only now.

use std::env;
use std::path::{Path, PathBuf};

use crate::edit::PROGRAM;

/// The holo that a client will find by its name, if there is one.
pub fn installed_holo() -> Option<PathBuf> {
    find(PROGRAM, Path::new("."))
}

/// Where a client that starts in `dir` will find `program`.
pub(crate) fn find(program: &str, dir: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let lasting = env::join_paths(env::split_paths(&path).filter(|entry| !is_temporary(entry)));
    which::which_in(program, lasting.ok().filter(|path| !path.is_empty()), dir).ok()
}

/// Whether an entry of the `PATH` is there for one run, one shell or one directory.
///
/// Links are not followed: `uv tool install` and `npm install --global` link from a lasting folder
/// into just such places.
fn is_temporary(entry: &Path) -> bool {
    // `npx`, `pnpm dlx`, `bunx`, and a package's scripts.
    let is_nodes = entry.ends_with("node_modules/.bin");
    // `uvx`, `pipx run`, and a virtual or conda environment that is active.
    let is_pythons = entry.parent().is_some_and(|environment| {
        ["pyvenv.cfg", "conda-meta"].iter().any(|sign| environment.join(sign).exists())
    });
    entry.is_relative() || is_nodes || is_pythons
}
