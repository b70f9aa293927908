//! The [`Workspace`]: finding its root, resolving typed paths, and asking what is checked out.

mod directories;
mod git_index;
mod snapshot;
mod tree;
mod unshared_files;
mod work_tree;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use directories::{CommittedDirectories, DirectoryFiles};
use holo_git::{Git, Objects};
use holo_receipts::{EnvFact, Finding, WorkspacePath};
pub use snapshot::Snapshot;
pub(crate) use tree::{Candidate, Candidates, Tree};
pub use unshared_files::Unshared;

use crate::files::{Cache, Content, ContentCache, Disk, Entry};
use crate::text::similarity;
use crate::{Error, MAX_FILE_BYTES, files};

/// A directory tree that citations are captured from and examined against.
///
/// It may be kept and shared between threads: every call sees the files as they are then.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) disk: Disk,
    pub(crate) git: Option<Git>,
    /// The directory that typed paths start from.
    pub(crate) dir: PathBuf,
    pub(crate) cache: Cache,
    pub(crate) config: Option<PathBuf>,
    pub(crate) content_cache: ContentCache,
}

impl Workspace {
    /// The git work tree that contains `dir`; outside git, the nearest directory at or above it
    /// that holds `.holo/`; failing that, `dir` itself. Typed paths start from `dir`.
    ///
    /// It is an error if git refuses the repository, as it does one that another user owns.
    pub fn discover(dir: &Path) -> Result<Self, Error> {
        let dir = canonical(dir)?;
        let git = Git::discover(&dir)?;
        let root = match &git {
            Some(git) => git.root(),
            None => dir.ancestors().find(|above| above.join(".holo").is_dir()).unwrap_or(&dir),
        };
        let root = root.to_owned();
        // `core.worktree` can put the work tree elsewhere, and git's paths then start from its root.
        let dir = if dir.starts_with(&root) { dir } else { root.clone() };
        Self::open(root, git, dir)
    }

    /// The workspace whose root is `dir`, whatever lies above it.
    pub fn at(dir: &Path) -> Result<Self, Error> {
        let dir = canonical(dir)?;
        Self::open(dir.clone(), Git::at(&dir)?, dir)
    }

    /// The workspace that has this one as a submodule. Typed paths start where they did. It runs git.
    pub fn superproject(&self) -> Option<Self> {
        let outer =
            Self { dir: self.dir.clone(), ..Self::at(&self.git.as_ref()?.superproject()?).ok()? };
        Some(self.config.iter().fold(outer, Self::with_config))
    }

    /// Keeps what examining learns in `dir`, which may be deleted at any time.
    ///
    /// It will hold digests and short excerpts of cited files, and no claim's text.
    pub fn with_cache(mut self, dir: impl Into<PathBuf>) -> Self {
        let dir = dir.into();
        self.disk.reserve(&dir);
        self.cache = Cache::new(dir, &self.disk.root);
        self
    }

    /// Keeps allowed commands and their results in `dir`, the user's configuration directory.
    pub fn with_config(mut self, dir: impl Into<PathBuf>) -> Self {
        self.disk.reserve(self.config.insert(dir.into()));
        self
    }

    /// Treats `dir` like `.holo/`: never cited, searched or watched. For a store kept elsewhere
    /// in the workspace, whose log would otherwise pass for moved evidence.
    pub fn excluding(mut self, dir: &Path) -> Self {
        self.disk.reserve(dir);
        self
    }

    /// The directory that citations' paths start from, without symbolic links.
    pub fn root(&self) -> &Path {
        &self.disk.root
    }

    /// The directory that typed paths start from, without symbolic links.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The user's configuration directory, if one was given.
    pub fn config_dir(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    /// The git directory that all the repository's work trees share.
    pub fn git_common_dir(&self) -> Option<&Path> {
        self.git.as_ref().map(Git::common_dir)
    }

    /// The branch that is checked out, even if it has no commit yet.
    pub fn branch(&self) -> Option<String> {
        self.git.as_ref()?.branch()
    }

    /// The full id of the commit that is checked out.
    pub fn commit(&self) -> Option<String> {
        self.git.as_ref()?.commit()
    }

    /// The user's name and email as git has them. Each call runs git.
    pub fn git_user(&self) -> (Option<String>, Option<String>) {
        self.git.as_ref().map(Git::user).unwrap_or_default()
    }

    /// The files with uncommitted changes, untracked ones included; none if git cannot say.
    pub fn changed_files(&self) -> Vec<WorkspacePath> {
        let files = self.git.as_ref().and_then(|git| git.changed_files().ok());
        let citable = |path: &WorkspacePath| self.disk.refuse_reserved(path.as_str().as_ref());
        let paths = files.into_iter().flatten().filter_map(|path| path.try_into().ok());
        paths.filter(|path| citable(path).is_ok()).collect()
    }

    /// The git work tree, if this is one.
    pub fn git(&self) -> Option<&Git> {
        self.git.as_ref()
    }

    /// The project's files, in no order: neither ignored ones, nor git's or holo's own.
    pub fn files(&self) -> Vec<WorkspacePath> {
        let Some(files) = self.git.as_ref().and_then(|git| git.files().ok()) else {
            return self.disk.list().citable().map(|(path, _)| path).collect();
        };
        let own = files.into_iter().filter(|path| self.disk.refuse_reserved(path.as_ref()).is_ok());
        own.filter_map(|path| path.try_into().ok()).collect()
    }

    /// Whether anything is at `path`, from the root. It is an error if that cannot be told.
    pub fn has(&self, path: &str) -> Result<bool, Error> {
        Ok(self.disk.entry(path)? != Entry::Missing)
    }

    /// The content of the file at `path`, from the root.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        Ok(self.disk.bytes(path.as_ref())?.0)
    }

    /// A path as a person typed it, from the root. It need not exist.
    pub fn path(&self, typed: &str) -> Result<WorkspacePath, Error> {
        self.path_from(&self.dir, typed)
    }

    pub(crate) fn path_from(&self, dir: &Path, typed: &str) -> Result<WorkspacePath, Error> {
        if typed.is_empty() || typed.contains('\0') {
            return Err(Error::invalid(typed, "it is not a path"));
        }
        let path = self.below_root(dir, typed)?;
        self.disk.refuse_reserved(&path)?;
        if path.as_os_str().is_empty() {
            return Err(Error::invalid(typed, "it is the whole workspace"));
        }
        files::citable(path).ok_or_else(|| Error::invalid(typed, "its path is not Unicode"))
    }

    /// `typed`, taken from `dir`, as a normal path from the root. As in git, `..` is textual.
    pub(crate) fn below_root(&self, dir: &Path, typed: &str) -> Result<PathBuf, Error> {
        let mut path = PathBuf::new();
        for part in dir.join(typed).components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                other => path.push(other),
            }
        }
        // An absolute path may reach the root by way of a link, as `/tmp` is on macOS.
        if !path.starts_with(self.root()) && Path::new(typed).is_absolute() {
            path = files::resolved(&path);
        }
        let below = path.strip_prefix(self.root());
        below.map(Path::to_owned).map_err(|_| Error::Outside { path: typed.to_owned() })
    }

    pub(crate) fn fact(&self, fact: EnvFact) -> Result<String, Error> {
        match fact {
            EnvFact::Os => Ok(std::env::consts::OS.to_owned()),
            EnvFact::Arch => Ok(std::env::consts::ARCH.to_owned()),
            EnvFact::Host => Ok(gethostname::gethostname().to_string_lossy().into_owned()),
            EnvFact::Branch => self.branch().ok_or(Error::NoBranch),
        }
    }

    pub(crate) fn examine_fact(&self, fact: EnvFact, was: &str) -> Finding {
        match self.fact(fact) {
            Ok(now) if now == was => Finding::Same,
            Ok(now) => Finding::Changed { was: was.to_owned(), now },
            Err(error) => Finding::Unavailable { why: error.to_string() },
        }
    }

    pub(crate) fn content(&self, path: &WorkspacePath, at: Entry) -> Result<Arc<Content>, Error> {
        match at {
            Entry::File(stamp) => self.content_cache.read(&self.disk, path, stamp),
            Entry::Missing => Err(self.missing(path)),
            Entry::Directory | Entry::Special => Err(Error::NotAFile { path: path.to_string() }),
        }
    }

    pub(crate) fn missing(&self, path: &WorkspacePath) -> Error {
        let files = self.disk.list().citable().map(|(path, _)| path.to_string());
        Error::NotFound {
            what: path.to_string(),
            near: similarity::nearest(path.as_str(), '/', files),
        }
    }

    pub(crate) fn objects(&self) -> Objects<'_> {
        Objects::new(self.git.as_ref(), MAX_FILE_BYTES)
    }

    fn open(root: PathBuf, git: Option<Git>, dir: PathBuf) -> Result<Self, Error> {
        let mut disk = Disk::open(root)?;
        if let Some(git) = &git {
            disk.reserve(git.common_dir());
        }
        Ok(Self {
            disk,
            git,
            dir,
            cache: Cache::default(),
            config: None,
            content_cache: ContentCache::default(),
        })
    }
}

fn canonical(dir: &Path) -> Result<PathBuf, Error> {
    dir.canonicalize().map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            Error::NotFound { what: dir.display().to_string(), near: Vec::new() }
        }
        _ => Error::io(dir.display(), error),
    })
}
