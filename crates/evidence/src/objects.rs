//! Files as they were at the commit where a citation was made.

pub(crate) use holo_git::{Object, Objects};
use holo_receipts::WorkspacePath;

use crate::content::Content;
use crate::{MAX_FILE_BYTES, Workspace};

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
        match objects.get(commit?, path.as_str()) {
            Ok(Object::File(bytes)) => Some(Self::new(path.clone(), &bytes)),
            _ => None,
        }
    }
}
