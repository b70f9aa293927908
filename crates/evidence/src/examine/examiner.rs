//! The [`Examiner`], which holds what every step of an examination reads from.

use holo_git::{Git, Objects};

use crate::Workspace;
use crate::files::Cache;
use crate::workspace::Tree;

pub(crate) struct Examiner<'a> {
    pub(crate) tree: &'a dyn Tree,
    pub(crate) git: Option<&'a Git>,
    pub(crate) objects: &'a Objects<'a>,
    pub(crate) cache: &'a Cache,
}

impl Workspace {
    pub(crate) fn examiner<'a>(
        &'a self,
        tree: &'a dyn Tree,
        objects: &'a Objects<'a>,
    ) -> Examiner<'a> {
        Examiner { tree, git: self.git.as_ref(), objects, cache: &self.cache }
    }
}
