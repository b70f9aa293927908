//! The [`Examiner`], which holds what every step of an examination reads from.

use holo_git::Objects;

use crate::Workspace;
use crate::files::Cache;
use crate::workspace::Tree;

pub(crate) struct Examiner<'a> {
    pub(crate) tree: &'a dyn Tree,
    pub(crate) workspace: &'a Workspace,
    pub(crate) objects: &'a Objects<'a>,
    pub(crate) cache: &'a Cache,
}

impl Workspace {
    pub(crate) fn examiner<'a>(
        &'a self,
        tree: &'a dyn Tree,
        objects: &'a Objects<'a>,
    ) -> Examiner<'a> {
        Examiner { tree, workspace: self, objects, cache: &self.cache }
    }
}
