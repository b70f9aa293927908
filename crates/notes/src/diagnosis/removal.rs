//! Decides whether something was removed for good. Whatever could have taken its place counts as
//! having done so.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use holo_evidence::Purpose;
use holo_git::{Age, Change, Version};
use holo_syntax::{Declaration, Kind};

use super::memo::Memo;
use crate::paths::file_name;
use crate::project::{Role, own_key};
use crate::proof::Past;
use crate::terms::spelling::is_compound;
use crate::terms::surroundings::{has_any, words};

/// A commit that edited more files than this did more than remove something.
const MAX_EDITED: usize = 50;

/// A file that grew by more lines than this may have taken in what was removed elsewhere.
const MAX_GROWTH: usize = 3;

/// A commit whose subject has one of these put the thing, or its job, somewhere else.
const REARRANGING: &str = "move moved moves rename renamed replace replaced replaces merge \
    merged migrate migrated inline inlined consolidate switch use favor favour instead into \
    refactor extract split fold unify";

pub(super) struct Removals<'a> {
    past: Past<'a>,
    commits: Memo<Age, Option<Arc<Gains>>>,
    /// The name of each file and folder, up to its first dot.
    stems: OnceLock<HashSet<&'a str>>,
}

/// The little that a commit added while it removed things.
#[derive(Default)]
struct Gains {
    has_file: bool,
    /// The kinds of its new declarations.
    kinds: Vec<Kind>,
}

impl<'a> Removals<'a> {
    pub(super) fn new(past: Past<'a>) -> Self {
        Self { past, commits: Memo::new(), stems: OnceLock::new() }
    }

    /// Whether nothing has taken the place of the file or folder `path`, deleted at `age`.
    pub(super) fn left_nothing_at(&self, path: &str, age: Age) -> bool {
        let stems = self.stems.get_or_init(|| self.past.project.paths().map(stem).collect());
        let lives_on = |(file, changes): (&str, &[Change])| {
            let last =
                changes.iter().find(|change| change.age == age).and_then(|change| change.before);
            let defined = declared(file, &self.text(last.map(Version::Blob)));
            let defined =
                defined.iter().filter(|own| matches!(own.kind, Kind::Type | Kind::Function));
            defined
                .map(|own| own_key(&own.name))
                .any(|name| is_compound(name) && self.is_in_use(name))
        };
        !stems.contains(stem(path))
            && self.gains(age).is_some_and(|gains| !gains.has_file)
            && !self.past.history.within(path).any(lives_on)
    }

    /// Whether nothing has taken the place of a declaration that was removed at `age`.
    pub(super) fn left_nothing_of(&self, lost: &Declaration, age: Age) -> bool {
        let is_like =
            |kind: &Kind| *kind == lost.kind || kind.is_definition() && lost.kind.is_definition();
        let is_replaced = |gains: Arc<Gains>| gains.has_file || gains.kinds.iter().any(is_like);
        if self.gains(age).is_none_or(is_replaced) {
            return false;
        }
        let project = self.past.project;
        match lost.kind {
            // It may only be left to its default.
            Kind::Setting => false,
            // Its name is often a common word.
            Kind::Script(_) => {
                let files = project.files().iter().filter(|file| file.role == Role::Configuration);
                let mut sites = files.flat_map(|file| project.declarations(file));
                sites.all(|site| site.declaration.name != lost.name)
            }
            _ => !self.is_in_use(own_key(&lost.name)),
        }
    }

    /// `None` if the commit is too large to judge, adds much, or says that it moves things.
    fn gains(&self, age: Age) -> Option<Arc<Gains>> {
        self.commits.get(age, || {
            let history = self.past.history;
            let (deleted, mut edited): (Vec<_>, Vec<_>) =
                history.at(age).partition(|(_, change)| change.after == Version::Deleted);
            // A file that only moved brings nothing new.
            let moved: HashSet<_> =
                deleted.iter().filter_map(|(_, change)| change.before.map(Version::Blob)).collect();
            edited.retain(|(_, change)| change.before.is_some() || !moved.contains(&change.after));
            if edited.len() > MAX_EDITED || has_any(&history.commit(age)?.subject, REARRANGING) {
                return None;
            }
            let mut gains = Gains::default();
            for (path, change) in edited {
                let texts = [change.before.map(Version::Blob), Some(change.after)]
                    .map(|version| self.text(version));
                if texts[1].lines().count() > texts[0].lines().count() + MAX_GROWTH {
                    return None;
                }
                let [had, has] = texts.map(|text| declared(path, &text));
                let had: HashSet<_> = had.iter().map(|old| &old.name).collect();
                gains
                    .kinds
                    .extend(has.iter().filter(|new| !had.contains(&new.name)).map(|new| new.kind));
                gains.has_file |= change.before.is_none();
            }
            Some(Arc::new(gains))
        })
    }

    pub(super) fn is_in_use(&self, name: &str) -> bool {
        let word = words(name).max_by_key(|word| word.len()).unwrap_or(name);
        self.past.project.with_word(word, |file| file.purpose != Purpose::Unused).next().is_some()
    }

    fn text(&self, version: Option<Version>) -> String {
        let Some(Version::Blob(blob)) = version else { return String::new() };
        self.past.text(blob).unwrap_or_default()
    }
}

fn stem(path: &str) -> &str {
    file_name(path).trim_start_matches('.').split('.').next().unwrap_or_default()
}

fn declared(path: &str, text: &str) -> Vec<Declaration> {
    let all = [holo_syntax::definitions(path, text), holo_syntax::declarations(path, text)];
    all.into_iter().flatten().flatten().collect()
}
