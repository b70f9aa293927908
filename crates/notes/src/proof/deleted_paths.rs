//! An index of the files and folders that the project had and no longer has.

use foldhash::{HashMap, HashSet};
use holo_git::Age;

use super::past::Past;
use crate::paths::{ancestors, file_name};

/// Those paths, by their last parts.
pub(super) struct DeletedPaths<'a> {
    pub(super) past: Past<'a>,
    by_name: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> DeletedPaths<'a> {
    pub(super) fn new(past: Past<'a>) -> Self {
        let (mut seen, mut by_name) = (HashSet::default(), HashMap::<_, Vec<_>>::default());
        for (file, _) in past.history.files() {
            let gone =
                ancestors(file).take_while(|path| !path.is_empty() && !past.project.has(path));
            for path in gone.take_while(|path| seen.insert(*path)) {
                by_name.entry(file_name(path)).or_default().push(path);
            }
        }
        Self { past, by_name }
    }

    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.by_name.values().flatten().copied()
    }

    /// When `path` went. A merge can delete a file without showing as a change to it.
    pub(super) fn deleted_at(&self, path: &str) -> Option<Age> {
        let changes = self.past.history.within(path).flat_map(|(_, changes)| changes);
        self.past.history.deletion(path).or(changes.map(|change| change.age).min())
    }
}
