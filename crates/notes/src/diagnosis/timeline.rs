//! The history of the checked-out branch, with the questions that a diagnosis puts to it.

use foldhash::HashMap;
use holo_evidence::Cited;
use holo_git::Age;

use super::change::Commit;
use super::memo::Memo;
use super::removal::Removals;
use crate::paths::ancestors;
use crate::proof::{Parses, Past};

pub(super) struct Timeline<'a> {
    pub(super) past: Past<'a>,
    pub(super) parses: Parses,
    pub(super) removals: Removals<'a>,
    ages: HashMap<&'a str, Age>,
    folders: Memo<String, Deletion>,
}

/// When a folder lost its last file, and what it is called now.
#[derive(Clone)]
pub(super) struct Deletion {
    pub(super) age: Option<Age>,
    pub(super) new_path: Option<String>,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(past: Past<'a>) -> Self {
        let (removals, ages) = (Removals::new(past), past.history.ages().collect());
        Self { past, parses: Parses::default(), removals, ages, folders: Memo::new() }
    }

    pub(super) fn has(&self, commit: &str) -> bool {
        self.ages.contains_key(commit)
    }

    /// Whether `age` is that of a commit which this branch gained after the citation was made.
    pub(super) fn is_since(&self, age: Age, cited: Cited<'_>) -> bool {
        let made = cited.commit.and_then(|commit| self.ages.get(commit));
        age != Age::UNCOMMITTED && made.is_some_and(|&made| age < made)
    }

    pub(super) fn commit(&self, age: Option<Age>) -> Option<Commit> {
        self.past.history.commit(age?).map(Commit::from)
    }

    /// The first commit to change the cited file, or a file in the cited folder.
    pub(super) fn first_change(&self, path: &str, cited: Cited<'_>) -> Option<Commit> {
        let changes = self.past.history.within(path).flat_map(|(_, changes)| changes);
        self.commit(changes.map(|change| change.age).filter(|&age| self.is_since(age, cited)).max())
    }

    /// The folders above `path` that are gone too, innermost first.
    pub(super) fn deleted_folders<'p>(
        &self,
        path: &'p str,
    ) -> impl Iterator<Item = (&'p str, Deletion)> {
        let is_gone = |folder: &&str| !folder.is_empty() && !self.past.project.has(folder);
        ancestors(path).skip(1).take_while(is_gone).map(|folder| {
            let look_up = || Deletion {
                age: self.past.history.deletion(folder),
                new_path: self.past.new_path(folder),
            };
            (folder, self.folders.get(folder.to_owned(), look_up))
        })
    }
}
