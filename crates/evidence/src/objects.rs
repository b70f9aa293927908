//! Files as they were at the commit where a citation was made.

pub(crate) use holo_git::{Object, Objects};
use holo_receipts::WorkspacePath;

use crate::content::Content;
use crate::{Error, MAX_FILE_BYTES, Workspace};

impl Workspace {
    pub(crate) fn objects(&self) -> Objects<'_> {
        Objects::new(self.git.as_ref(), MAX_FILE_BYTES)
    }
}

impl Content {
    /// The file as it was at `commit`, if git can say.
    pub(crate) fn committed(
        objects: &Objects<'_>,
        commit: Option<&str>,
        path: &WorkspacePath,
    ) -> Option<Self> {
        Self::at_commit(objects, commit?, path).ok()?
    }

    /// The file that `commit` has at `path`, if any. It is an error if this clone cannot tell.
    pub(crate) fn at_commit(
        objects: &Objects<'_>,
        commit: &str,
        path: &WorkspacePath,
    ) -> Result<Option<Self>, Error> {
        Ok(match objects.get(commit, path.as_str())? {
            Object::File(bytes) => Some(Self::new(path.clone(), &bytes)),
            _ => None,
        })
    }
}
