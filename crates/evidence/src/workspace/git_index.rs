//! Reads from git's index what the files on disk do not show: paths that are not checked out,
//! submodules and symbolic links.

use std::path::Path;

use holo_git::{Git, ListedKind};
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use crate::files::Cache;
use crate::files::stamp::Stamp;
use crate::{Error, Workspace, files};

const TABLE: &str = "tracked";

/// The entries of git's index that are not plain files in the work tree. Each list is sorted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tracked {
    skipped: Vec<String>,
    submodules: Vec<String>,
    links: Vec<String>,
}

impl Workspace {
    /// Every path that leads to the file at `path`: itself, the one without symbolic links, and
    /// those through the links that git tracks.
    pub fn names_of(&self, path: &WorkspacePath) -> Vec<WorkspacePath> {
        let mut names = vec![path.clone()];
        if let Some(real) = self.disk.real(path.as_str().as_ref()) {
            let through = |link: &String| {
                let below = real.strip_prefix(self.disk.real(link.as_ref())?).ok()?;
                Some(Path::new(link).iter().chain(below).collect())
            };
            let links = self.tracked().unwrap_or_default().links;
            let others = links.iter().filter_map(through).chain([real.clone()]);
            names.extend(others.filter_map(files::citable));
        }
        names.sort();
        names.dedup();
        names
    }

    /// The tracked files that a sparse checkout leaves out of the work tree, sorted.
    pub fn left_out(&self) -> Vec<String> {
        let mut skipped = self.tracked().unwrap_or_default().skipped;
        skipped.retain(|path| self.root().join(path).symlink_metadata().is_err());
        skipped
    }

    /// The submodules that are checked out, each with its path from the root.
    pub fn submodules(&self) -> Vec<(String, Self)> {
        if !self.root().join(".gitmodules").is_file() {
            return Vec::new();
        }
        let open = |path: String| {
            let inner =
                Self::at(&self.root().join(&path)).ok().filter(|inner| inner.git.is_some())?;
            Some((path, inner))
        };
        self.tracked().unwrap_or_default().submodules.into_iter().filter_map(open).collect()
    }

    pub(crate) fn tracked(&self) -> Result<Tracked, holo_git::Error> {
        self.git().map_or_else(|| Ok(Tracked::default()), |git| Tracked::read(git, &self.cache))
    }
}

impl Tracked {
    fn read(git: &Git, cache: &Cache) -> Result<Self, holo_git::Error> {
        let index = || git.index_file().metadata().ok().map(Stamp::of_std);
        let (saved, known): (Option<u128>, Self) = cache.load(TABLE);
        if saved.is_some() && saved == index().map(|stamp| stamp.id) {
            return Ok(known);
        }
        let (moment, stamp) = (cache.moment(), index());
        let listing = match git.tracked() {
            Ok(listing) => listing,
            // Without git a missing file is simply missing, unless something suggests otherwise.
            Err(error) if git.may_leave_out_files() => return Err(error),
            Err(_) => return Ok(Self::default()),
        };
        let mut tracked = Self::default();
        for listed in listing {
            let list = match listed.kind {
                ListedKind::File => continue,
                ListedKind::Link => &mut tracked.links,
                ListedKind::Repository => &mut tracked.submodules,
                ListedKind::Skipped => &mut tracked.skipped,
            };
            list.extend(listed.path.into_os_string().into_string());
        }
        if let Some(stamp) = stamp.filter(|stamp| stamp.is_settled(moment)) {
            cache.save(TABLE, &(Some(stamp.id), &tracked));
        }
        Ok(tracked)
    }

    /// Fails if `path`, at which the work tree under `root` has nothing, may yet be in the project.
    /// The error calls it `shown`.
    pub(crate) fn confirm_missing(
        &self,
        root: &Path,
        path: &str,
        shown: &str,
    ) -> Result<(), Error> {
        let folder = format!("{path}/");
        let next = self.skipped.get(self.skipped.partition_point(|file| *file < folder));
        if self.skipped.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
            || next.is_some_and(|file| file.starts_with(&folder))
        {
            return Err(Error::Sparse { path: shown.to_owned() });
        }
        for submodule in &self.submodules {
            let inside = path.strip_prefix(submodule).and_then(|rest| rest.strip_prefix('/'));
            if inside.is_none() && submodule != path && !submodule.starts_with(&folder) {
                continue;
            }
            let root = root.join(submodule);
            return match inside.zip(Git::at(&root)?) {
                Some((path, git)) => {
                    Self::read(&git, &Cache::default())?.confirm_missing(&root, path, shown)
                }
                None => Err(Error::AbsentSubmodule { path: shown.to_owned() }),
            };
        }
        Ok(())
    }
}
