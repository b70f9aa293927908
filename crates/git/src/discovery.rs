//! Finds the work tree that git would use in a directory.
//!
//! Every command starts here, and starting git takes longer than some commands do. So a repository
//! that is laid out in the ordinary way is recognised from its files, and git is asked about any
//! other.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::worktree::{is_repository, path_from_bytes, repository_of};
use crate::{Git, HOOK_VARIABLES, Runner};

/// There is a repository, and git will not use it.
#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    /// Another user owns it, and `safe.directory` does not name it.
    #[error(
        "git refuses the repository at {0}, because another user owns it; if you trust that user, \
         run `git config --global --add safe.directory {quoted}`",
        quoted = shell_words::quote(&.0.to_string_lossy())
    )]
    Foreign(PathBuf),
    /// Anything else, in git's own words.
    #[error("git cannot use the repository here: {0}")]
    Unusable(String),
}

/// Whether git sees the variables that name a repository.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variables {
    Kept,
    Removed,
}

impl Git {
    /// The work tree that git uses in the canonical path `dir`. A bare repository has none.
    ///
    /// `GIT_DIR` and `GIT_WORK_TREE` count for the work tree that they give the current directory.
    /// In a hook, which may have changed directory since git set them, `GIT_DIR` alone comes last.
    pub fn discover(dir: &Path) -> Result<Option<Self>, DiscoveryError> {
        let is_current =
            || !is_in_hook() && Path::new(".").canonicalize().is_ok_and(|current| current == dir);
        let applies = |git: &Self| dir.starts_with(git.root()) || is_current();
        let named = || Ok(named_by_variables()?.filter(applies));
        if is_set("GIT_WORK_TREE") || !is_in_hook() {
            named()?.map_or_else(|| above(dir), |git| Ok(Some(git)))
        } else {
            above(dir)?.map_or_else(named, |git| Ok(Some(git)))
        }
    }

    /// The work tree whose root is the canonical path `root`.
    pub fn at(root: &Path) -> Result<Option<Self>, DiscoveryError> {
        let is_at_root = |git: &Self| git.root() == root;
        let has_marker = repository_of(root).is_some();
        if !has_marker && !is_set("GIT_DIR") {
            return Ok(None);
        }
        match Self::discover(root)?.filter(is_at_root) {
            None if has_marker => Ok(above(root)?.filter(is_at_root)),
            found => Ok(found),
        }
    }

    /// The root of the work tree that has this one as a submodule.
    pub fn superproject(&self) -> Option<PathBuf> {
        let output = self.output(&["rev-parse", "--show-superproject-working-tree"]).ok()?;
        path_from_bytes(output.strip_suffix(b"\n")?).canonicalize().ok()
    }
}

fn named_by_variables() -> Result<Option<Git>, DiscoveryError> {
    if !is_set("GIT_DIR") && !is_set("GIT_WORK_TREE") {
        return Ok(None);
    }
    match ask(Path::new("."), Variables::Kept) {
        // A hook on the receiving side runs inside `.git`, which git then takes for the work tree.
        Ok(Answer::WorkTree(git)) if git.root().starts_with(git.common_dir()) => Ok(None),
        Ok(Answer::WorkTree(git)) => Ok(Some(git)),
        Ok(Answer::Failed(why)) if !is_in_hook() => Err(DiscoveryError::Unusable(why)),
        _ => Ok(None),
    }
}

/// The work tree that is found by looking in `dir` and the directories above it.
fn above(dir: &Path) -> Result<Option<Git>, DiscoveryError> {
    let might_be_one = |dir: &&Path| dir.join(".git").exists() || is_repository(dir);
    let Some(nearest) = searched_dirs(dir).find(might_be_one) else { return Ok(None) };
    let by_files = |root: &Path| Git::new(root.to_owned(), repository_of(root)?);
    if let Some(git) = by_files(nearest).filter(is_ordinary) {
        return Ok(Some(git));
    }
    match ask(dir, Variables::Removed) {
        Ok(Answer::WorkTree(git)) => Ok(Some(git)),
        Ok(Answer::Bare) => Ok(None),
        Ok(Answer::InsideGitDirectory(repository)) => {
            let mut roots = repository.ancestors().filter(|above| above.ends_with(".git"));
            roots.next().and_then(Path::parent).map_or(Ok(None), above)
        }
        // Git fails in the same way where there is no repository, as beside a junk `.git` folder.
        Ok(Answer::Failed(why)) => {
            let is_claimed = |dir: &&Path| dir.join(".git").is_file() || by_files(dir).is_some();
            match searched_dirs(dir).find(is_claimed) {
                None => Ok(None),
                Some(root) if by_files(root).is_some_and(|git| is_owned(&git) == Some(false)) => {
                    Err(DiscoveryError::Foreign(root.to_owned()))
                }
                Some(_) => Err(DiscoveryError::Unusable(why)),
            }
        }
        // Claims can be read and written on a machine without git.
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Ok(searched_dirs(dir).find_map(by_files))
        }
        Err(error) => Err(DiscoveryError::Unusable(error.to_string())),
    }
}

/// What `git rev-parse` says of a directory.
enum Answer {
    WorkTree(Git),
    Bare,
    InsideGitDirectory(PathBuf),
    Failed(String),
}

fn ask(dir: &Path, variables: Variables) -> std::io::Result<Answer> {
    let questions = ["rev-parse", "--is-bare-repository", "--absolute-git-dir", "--show-toplevel"];
    let mut git = Runner::new(dir).command(&questions);
    if variables != Variables::Removed {
        git.envs(HOOK_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    }
    let output = git.output()?;
    let failed = || Answer::Failed(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    // Git answers in order, and stops at the first question that has no answer.
    if output.stdout.starts_with(b"true\n") {
        return Ok(Answer::Bare);
    }
    let paths = output.stdout.strip_prefix(b"false\n").and_then(|rest| rest.strip_suffix(b"\n"));
    let Some(paths) = paths else { return Ok(failed()) };
    if !output.status.success() {
        return Ok(Answer::InsideGitDirectory(path_from_bytes(paths)));
    }
    // A path may have a line break of its own.
    let split = |at: usize| {
        let canonical = |bytes| path_from_bytes(bytes).canonicalize().ok();
        Git::new(canonical(&paths[at + 1..])?, canonical(&paths[..at])?)
    };
    Ok(memchr::memchr_iter(b'\n', paths).find_map(split).map_or_else(failed, Answer::WorkTree))
}

/// `dir` and the directories above it, as far as git would look.
fn searched_dirs(dir: &Path) -> impl Iterator<Item = &Path> {
    let ceilings = env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
    let ceilings = env::split_paths(&ceilings).filter(|path| path.is_absolute());
    let ceilings: Vec<_> = ceilings.filter_map(|path| path.canonicalize().ok()).collect();
    let may_cross = is_set("GIT_DISCOVERY_ACROSS_FILESYSTEM");
    let own_device = device(dir);
    dir.ancestors().take_while(move |&above| {
        above == dir
            || !ceilings.iter().any(|ceiling| ceiling == above)
                && (may_cross || device(above) == own_device)
    })
}

/// Whether nothing could make git see this repository otherwise than its files suggest.
fn is_ordinary(git: &Git) -> bool {
    let moves_the_work_tree = |line: &str| {
        let line = line.to_ascii_lowercase().replace([' ', '\t'], "");
        let mut settings = line.split(']');
        settings.any(|setting| {
            setting.starts_with("worktree")
                || setting.starts_with("bare") && setting != "bare=false"
        })
    };
    let config = fs::read_to_string(git.common_dir().join("config"));
    config.is_ok_and(|config| !config.lines().any(moves_the_work_tree))
        && is_owned(git) == Some(true)
        && !is_set("GIT_TEST_ASSUME_DIFFERENT_OWNER")
}

/// Whether this user owns all that git looks at. `None` if that cannot be told.
#[cfg(unix)]
fn is_owned(git: &Git) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;

    let user = rustix::process::geteuid().as_raw();
    let places = [git.root(), &git.root().join(".git"), git.dir()];
    places.iter().try_fold(true, |all, place| Some(all && place.metadata().ok()?.uid() == user))
}

#[cfg(not(unix))]
fn is_owned(_: &Git) -> Option<bool> {
    None
}

#[cfg(unix)]
fn device(dir: &Path) -> Option<u64> {
    dir.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata))
}

#[cfg(not(unix))]
fn device(_: &Path) -> Option<u64> {
    None
}

/// Whether git started this process, and so set the variables itself.
fn is_in_hook() -> bool {
    env::var_os("GIT_PREFIX").is_some() || is_set("GIT_INDEX_FILE")
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}
