//! Decides whether something was removed for good, and whether a note is about nothing else.
//!
//! Whatever could have taken its place counts as having done so.

use holo_evidence::Purpose;
use holo_git::{Age, Change, Version};
use holo_syntax::{Declaration, Kind};

use super::file_history::Ending;
use crate::paths::{ends_with, file_name, is_within};
use crate::project::{Role, own_key};
use crate::proof::Past;
use crate::terms::spelling::is_compound;
use crate::terms::surroundings::{is_any, words};
use crate::terms::{self, Form, Stance};

/// A commit that changed more files than this did more than remove something.
const MAX_CHANGED: usize = 50;

/// A commit whose subject has one of these put the thing, or its job, somewhere else.
const REARRANGING: &[&str] = &[
    "move",
    "moved",
    "moves",
    "rename",
    "renamed",
    "replace",
    "replaced",
    "replaces",
    "merge",
    "merged",
    "migrate",
    "migrated",
    "inline",
    "inlined",
    "consolidate",
    "switch",
    "use",
    "favor",
    "favour",
    "instead",
    "into",
    "refactor",
    "extract",
    "split",
    "fold",
    "unify",
];

/// What may stand before the thing that a note is about.
const OPENINGS: &[&str] = &[
    "a",
    "the",
    "our",
    "run",
    "use",
    "call",
    "see",
    "read",
    "we",
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "make",
    "just",
    "task",
    "script",
    "function",
    "file",
    "folder",
    "directory",
    "class",
];

/// After one of these, a note goes on to say something more.
const JOINERS: &[&str] = &["but", "so", "because", "never", "always", "must", "not", "otherwise"];

/// Whether nothing has taken the place of the file or folder `path`, which was deleted at `age`.
pub(super) fn left_nothing_at(past: Past<'_>, path: &str, age: Age) -> bool {
    let stem = |path| file_name(path).trim_start_matches('.').split('.').next();
    let has_namesake = past.project.paths().any(|other| stem(other) == stem(path));
    let Some(changes) = changes_of_removal(past, age).filter(|_| !has_namesake) else {
        return false;
    };
    let is_added = |(_, change): &(&str, Change)| change.before.is_none();
    let mut own = changes.iter().filter(|(file, _)| is_within(file, path));
    let lives_on = |&(file, change): &(&str, Change)| {
        let defined = declared(past, file, change.before.map(Version::Blob));
        let mut defined =
            defined.iter().filter(|own| matches!(own.kind, Kind::Type | Kind::Function));
        defined.any(|own| is_compound(own_key(&own.name)) && is_in_use(past, own_key(&own.name)))
    };
    !changes.iter().any(is_added) && !own.any(lives_on) && !gained_text(past, &changes)
}

/// Whether nothing has taken the place of a declaration that `ending` removed.
pub(super) fn left_nothing_of(past: Past<'_>, ending: &Ending, lost: &Declaration) -> bool {
    let Some(changes) = changes_of_removal(past, ending.change.age) else { return false };
    let is_like = |other: &Declaration| {
        other.kind == lost.kind || other.kind.is_definition() && lost.kind.is_definition()
    };
    let gained_one = |&(path, change): &(&str, Change)| {
        let had = declared(past, path, change.before.map(Version::Blob));
        let has = declared(past, path, Some(change.after));
        has.iter().any(|new| is_like(new) && had.iter().all(|old| old.name != new.name))
    };
    // A script's name is often a common word, and a setting that is left out has its default.
    let is_script = matches!(lost.kind, Kind::Script(_));
    let is_there = || {
        let mut files = past.project.files().iter().filter(|file| file.role == Role::Configuration);
        files.any(|file| {
            past.project.declarations(file).any(|site| site.declaration.name == lost.name)
        })
    };
    lost.kind != Kind::Setting
        && !(if is_script { is_there() } else { is_in_use(past, own_key(&lost.name)) })
        && !changes.iter().any(gained_one)
        && !gained_text(past, &changes)
}

/// Whether `text` is one plain statement about the things that had these names or paths.
pub(super) fn is_only_about(text: &str, names: &[&str]) -> bool {
    let [sentence] = &terms::sentences(text, &[])[..] else { return false };
    let is_one = |term: &str| {
        let term = term.trim_start_matches("./").trim_end_matches('/');
        names.iter().any(|name| {
            ends_with(name, term)
                || own_key(name) == own_key(term)
                    && !name.contains('/')
                    && !term.contains('/')
                    && !holo_syntax::is_configuration(name)
        })
    };
    let Some(first) = sentence.terms.iter().find(|term| is_one(&term.text)) else { return false };
    let is_subject = words(&text[..first.span.start]).all(|word| is_any(Some(word), OPENINGS));
    let names_more = sentence
        .terms
        .iter()
        .any(|term| !is_one(&term.text) && (term.form == Form::Marked || is_compound(&term.text)));
    let goes_on = text.trim_end().contains([';', '\n'])
        || text.trim_end().contains(". ")
        || words(text).any(|word| is_any(Some(word), JOINERS));
    first.stance == Stance::Asserted && is_subject && sentence.is_brief() && !names_more && !goes_on
}

/// The changes of the commit at `age`, unless it is too large to judge or says that it moves things.
fn changes_of_removal(past: Past<'_>, age: Age) -> Option<Vec<(&str, Change)>> {
    let subject = &past.history.commit(age)?.subject;
    let changes: Vec<_> = past.history.at(age).collect();
    let kept = changes.iter().filter(|(_, change)| change.after != Version::Deleted);
    let is_plain =
        kept.count() <= MAX_CHANGED && !words(subject).any(|word| is_any(Some(word), REARRANGING));
    is_plain.then_some(changes)
}

/// Whether any file grew by more than a few lines, which may be what was removed elsewhere.
fn gained_text(past: Past<'_>, changes: &[(&str, Change)]) -> bool {
    const FEW_LINES: usize = 3;
    let lines = |version| text(past, version).lines().count();
    let mut kept = changes.iter().filter(|(_, change)| change.after != Version::Deleted);
    kept.any(|(_, change)| {
        lines(Some(change.after)) > lines(change.before.map(Version::Blob)) + FEW_LINES
    })
}

fn is_in_use(past: Past<'_>, name: &str) -> bool {
    let word = words(name).max_by_key(|word| word.len()).unwrap_or(name);
    past.project.with_word(word, |file| file.purpose != Purpose::Unused).next().is_some()
}

fn declared(past: Past<'_>, path: &str, version: Option<Version>) -> Vec<Declaration> {
    let text = text(past, version);
    let all = [holo_syntax::definitions(path, &text), holo_syntax::declarations(path, &text)];
    all.into_iter().flatten().flatten().collect()
}

fn text(past: Past<'_>, version: Option<Version>) -> String {
    let Some(Version::Blob(blob)) = version else { return String::new() };
    past.text(blob).unwrap_or_default()
}
