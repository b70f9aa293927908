//! Examines citations against the files of a git commit, or the staged ones, without touching the
//! work tree.

use std::fmt;
use std::time::Duration;

use holo_git::{ChangeSet, Git, Object, Objects, Staged};
use holo_receipts::{Finding, WorkspacePath};

use super::examiner::Examiner;
use crate::citations::Cited;
use crate::files::stamp::Stamp;
use crate::files::{Cache, Content, Entry, stamp};
use crate::workspace::{Candidate, Candidates, CommittedDirectories, DirectoryFiles, Tree};
use crate::{Error, Workspace};

/// A workspace at one commit. See [`Workspace::at_revision`].
pub struct Revision<'a> {
    workspace: &'a Workspace,
    git: &'a Git,
    /// The id of the commit, or of the staged tree.
    commit: String,
    /// The commit that is checked out, if these files are staged on top of it.
    parent: Option<String>,
    objects: Objects<'a>,
    files: foldhash::HashMap<WorkspacePath, Stamp>,
    submodules: Vec<WorkspacePath>,
}

impl Workspace {
    /// The changes to the work tree after all of these git revisions, such as `main` or `HEAD~3`.
    pub fn changes_since<'r>(
        &self,
        revisions: impl IntoIterator<Item = &'r str>,
    ) -> Result<ChangeSet, Error> {
        let commits = revisions.into_iter().map(|revision| self.resolve(revision));
        let commits: Vec<_> = commits.collect::<Result<_, _>>()?;
        Ok(self.git().map(|git| ChangeSet::since(git, commits)).transpose()?.unwrap_or_default())
    }

    /// The files as they were at a git revision.
    pub fn at_revision(&self, revision: &str) -> Result<Revision<'_>, Error> {
        self.at_tree(self.resolve(revision)?)
    }

    /// The files as they are staged.
    pub fn as_staged(&self, staged: &Staged) -> Result<Revision<'_>, Error> {
        let parent = staged.parents.first().cloned();
        Ok(Revision { parent, ..self.at_tree(staged.tree.clone())? })
    }

    fn resolve(&self, revision: &str) -> Result<String, Error> {
        let unknown = || Error::UnknownRevision { revision: revision.to_owned() };
        let git = self.git().ok_or_else(unknown)?;
        let Some(commit) = git.resolve(revision) else {
            // Blame the revision only if git itself works here.
            git.output(&["rev-parse", "--git-dir"])?;
            return Err(unknown());
        };
        Ok(commit)
    }

    fn at_tree(&self, commit: String) -> Result<Revision<'_>, Error> {
        let git = self.git().ok_or_else(|| Error::UnknownRevision { revision: commit.clone() })?;
        let (mut files, mut submodules) = (foldhash::HashMap::default(), Vec::new());
        let list = |sizes: &[&str]| {
            git.output(&[&["ls-tree", "-rz", "--full-tree"], sizes, &[&commit]].concat())
        };
        // An older git gives up at the size of a file that a partial clone lacks.
        let listing = list(&["--long"]).or_else(|_| list(&[]))?;
        for (about, path) in
            holo_git::records(&listing).filter_map(|record| record.split_once('\t'))
        {
            let Ok(path) = WorkspacePath::try_from(path.to_owned()) else { continue };
            match about.split_whitespace().collect::<Vec<_>>()[..] {
                ["160000", ..] => submodules.push(path),
                [mode @ ("100644" | "100755"), _, id, ref size @ ..] => {
                    let size = size.first().and_then(|size| size.parse().ok());
                    let (id, size) = (stamp::key(&id), size.unwrap_or(0));
                    let executable = mode == "100755";
                    files.insert(path, Stamp { id, size, changed: Duration::ZERO, executable });
                }
                _ => {}
            }
        }
        files.retain(|path, _| self.disk.refuse_reserved(path.as_str().as_ref()).is_ok());
        let objects = self.objects();
        Ok(Revision { workspace: self, git, commit, parent: None, objects, files, submodules })
    }
}

impl Revision<'_> {
    /// The full id of the commit.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// [`Workspace::examine`], against this commit's files.
    ///
    /// Facts about the environment are today's, and no command check has a result.
    pub fn examine(&self, batch: &[Cited<'_>]) -> Vec<Finding> {
        let examiner =
            Examiner { cache: &Cache::default(), ..self.workspace.examiner(self, &self.objects) };
        let why = "commands are not run on past commits";
        examiner.examine(batch, |_| Finding::Unavailable { why: why.to_owned() })
    }

    fn entry(&self, path: &WorkspacePath) -> Result<Entry, Error> {
        self.workspace.disk.refuse_reserved(path.as_str().as_ref())?;
        if let Some(stamp) = self.files.get(path) {
            return Ok(Entry::File(*stamp));
        }
        match self.submodules.iter().find(|submodule| path.is_within(submodule)) {
            Some(submodule) if submodule == path => return Ok(Entry::Directory),
            Some(_) => return Err(Error::invalid(path.as_str(), "it is in a submodule")),
            None => {}
        }
        match self.objects.get(&self.commit, path.as_str())? {
            Object::File(_) | Object::TooLarge => Ok(Entry::File(Stamp::default())),
            Object::Directory => Ok(Entry::Directory),
            Object::Missing => Ok(Entry::Missing),
            Object::Outside => Err(Error::Outside { path: path.to_string() }),
        }
    }
}

impl Tree for Revision<'_> {
    fn entries(&self, siblings: &[&WorkspacePath]) -> Vec<Result<Entry, Error>> {
        siblings.iter().map(|path| self.entry(path)).collect()
    }

    fn read(&self, path: &WorkspacePath) -> Result<(Content, Stamp), Error> {
        match self.objects.get(&self.commit, path.as_str())? {
            Object::File(bytes) => Ok((Content::new(path.clone(), &bytes), Stamp::default())),
            Object::TooLarge => Err(Error::FileTooLarge { path: path.to_string() }),
            _ => Err(Error::Git { message: format!("it has no copy of {path}") }),
        }
    }

    fn directories(&self, paths: &[&WorkspacePath]) -> Vec<Result<DirectoryFiles, Error>> {
        let committed = CommittedDirectories::new(self.git, &self.objects);
        paths.iter().map(|path| committed.contents(&self.commit, path)).collect()
    }

    fn candidates(&self) -> Candidates {
        let candidate = |(path, stamp): (&WorkspacePath, &Stamp)| Candidate {
            path: path.clone(),
            stamp: Some(*stamp),
            is_tracked: true,
        };
        Candidates { files: self.files.iter().map(candidate).collect(), cut_short: false }
    }

    fn head(&self) -> Option<String> {
        Some(self.parent.as_ref().unwrap_or(&self.commit).clone())
    }

    fn uncommitted(&self) -> Option<Vec<String>> {
        let Some(parent) = &self.parent else { return Some(Vec::new()) };
        let staged = self.git.differences(parent, &self.commit).ok()?;
        Some(staged.into_iter().map(|file| file.path).collect())
    }

    fn age_at_change(&self, _: &WorkspacePath, _: &WorkspacePath) -> Duration {
        Duration::ZERO
    }
}

impl fmt::Debug for Revision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Revision").field(&self.commit).finish()
    }
}
