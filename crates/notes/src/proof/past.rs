//! Access to the project together with its history and its earlier files.

use holo_evidence::Purpose;
use holo_git::{Age, History, Objects};
use holo_receipts::Mention;

use super::question::{Fate, Proof, When};
use crate::project::Project;

/// The project, with the way to its earlier states.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    pub(crate) project: &'a Project<'a>,
    pub(crate) history: &'a History<'a>,
    pub(crate) objects: &'a Objects<'a>,
}

impl Past<'_> {
    pub(crate) fn when(self, age: Option<Age>) -> When {
        match age {
            None => When::Unknown,
            Some(Age::UNCOMMITTED) => When::Uncommitted,
            Some(age) => self.history.commit(age).cloned().map_or(When::Unfetched, When::In),
        }
    }

    /// The name that the deleted file or folder `path` has now.
    pub(crate) fn new_path(self, path: &str) -> Option<String> {
        // A note must not be mended to point at a backup.
        let is_in_use = |new: &String| Purpose::is_set_aside(path) || !Purpose::is_set_aside(new);
        self.history.renamed(path).filter(|new| self.project.has(new) && is_in_use(new))
    }

    pub(crate) fn text(self, blob: holo_git::BlobId) -> Option<String> {
        Some(holo_text::decode(&self.history.content(self.objects, blob)?).ok()?.into_owned())
    }

    pub(super) fn proof(self, mention: Mention, fate: Fate, changed: Option<Age>) -> Proof {
        Proof { mention, fate, changed: self.when(changed) }
    }
}
