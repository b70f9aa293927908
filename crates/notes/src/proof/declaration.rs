//! Follows a declaration from where it was last seen to the commit that ended it, and tells a
//! rename from a removal.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use holo_evidence::Purpose;
use holo_git::{Change, Version};
use holo_syntax::{Declaration, Kind};
use similar::TextDiff;

use super::past::Past;
use super::question::{Fate, Proof};
use super::search::Sighting;
use crate::project::{Role, mention, usage};
use crate::resolve::{Among, Sought};
use crate::terms::spelling::stems;
use crate::terms::{DECLARING, Term};

/// How often a declaration is followed into another file, and how many files are tried each time.
const MAX_MOVES: usize = 6;
const MAX_FILES: usize = 200;

/// How many versions are kept at a time.
const MAX_KEPT: usize = 256;

/// A renamed definition keeps at least this share of its words.
const SAME_BODY: f32 = 0.8;

/// Words that two unrelated names or bodies may well share.
const BOILERPLATE: &[&str] = &[
    "async", "export", "get", "key", "max", "min", "none", "null", "pass", "pub", "public",
    "return", "secret", "self", "set", "static", "token", "url",
];

/// Only the start of a long definition is compared.
const MAX_COMPARED: usize = 4_000;

/// The versions of files that have been parsed, since several terms often lead to the same ones.
#[derive(Default)]
pub(super) struct Parses(Mutex<HashMap<(String, Version, bool), Arc<Parsed>>>);

/// One version of a file, with what it declares.
struct Parsed {
    text: String,
    declarations: OnceLock<Vec<Declaration>>,
}

/// The proof that a sighting gives. `None` if the declaration turns out to be there still.
pub(super) fn prove(
    past: Past<'_>,
    parses: &Parses,
    sought: &Sought,
    sighting: &Sighting<'_>,
    term: &Term,
) -> Option<Proof> {
    let trail = Trail { past, parses, sought, kind: sighting.declaration.kind };
    let (mut path, mut since) = (sighting.path, sighting.until);
    let mut end = trail.end(path, since);
    for _ in 0..MAX_MOVES {
        let Some(moved) = end.and_then(|end| trail.moved_to(path, end)) else { break };
        (path, since) = moved;
        end = trail.end(path, since);
    }
    if let Some(changed) = &sought.changed {
        let fate = Fate::Changed(changed.now.clone());
        return Some(past.proof(changed.mention.clone(), fate, end.map(|it| it.age)));
    }
    if trail.has(path, Version::OnDisk) || end.is_some_and(|it| trail.has_heir(it)) {
        return None;
    }
    let name = own_name(&sighting.declaration);
    let mention = mention(path.to_owned().try_into().ok()?, &sighting.declaration, name, None)?;
    let fate = end.and_then(|end| trail.new_name(path, end)).map_or(Fate::Removed, |to| {
        let spelled = term.text.strip_suffix(name).map(|start| [start, &to].concat());
        Fate::Renamed { to, spelled }
    });
    Some(past.proof(mention, fate, end.map(|it| it.age)))
}

struct Trail<'a> {
    past: Past<'a>,
    parses: &'a Parses,
    sought: &'a Sought,
    kind: Kind,
}

impl<'a> Trail<'a> {
    /// The first change to `path`, from `since` on, after which it lacks the declaration.
    fn end(&self, path: &str, since: Change) -> Option<Change> {
        let changes = self.past.history.of(path);
        let later = &changes[..changes.partition_point(|change| change.age <= since.age)];
        later[..later.partition_point(|change| !self.has(path, change.after))].last().copied()
    }

    /// The file that gained the declaration in the commit where `from` lost it.
    fn moved_to(&self, from: &str, end: Change) -> Option<(&'a str, Change)> {
        let mut others = self.changed_with(end).filter(|(path, _)| *path != from);
        others.find(|&(path, it)| self.has(path, it.after) && !self.has(path, before(it)))
    }

    /// Whether a method went to another type in `end`, as to a parent class, where it still is.
    fn has_heir(&self, end: Change) -> bool {
        let Among::Definitions { name, owner: Some(_), .. } = &self.sought.among else {
            return false;
        };
        self.changed_with(end).any(|(path, change)| {
            let namesakes = |version| {
                let file = self.read(path, version);
                if !usage::could_define(&file.text, name) {
                    return Vec::new();
                }
                let alike = self.declarations(path, &file).iter().filter(|it| it.kind == self.kind);
                alike.filter(|it| it.answers_to(name)).map(|it| it.name.clone()).collect()
            };
            let is_heir = |it: &String| {
                !namesakes(before(change)).contains(it) && namesakes(Version::OnDisk).contains(it)
            };
            namesakes(change.after).iter().any(is_heir)
        })
    }

    /// The one name that `end` gave to the same body, if the file still has it.
    fn new_name(&self, path: &str, end: Change) -> Option<String> {
        if matches!(self.kind, Kind::Dependency | Kind::Toolchain) {
            return None;
        }
        let (old, new) = (self.read(path, before(end)), self.read(path, end.after));
        let (had, has) = (self.declarations(path, &old), self.declarations(path, &new));
        let gone = had.iter().find(|it| (self.sought.is_it)(path, it))?;
        let body = old.body(gone);
        let is_like = |file: &Parsed, it: &Declaration| {
            (it.kind, owner(it)) == (gone.kind, owner(gone))
                && TextDiff::from_words(&body, file.body(it)).ratio() >= SAME_BODY
        };
        // Of two that left together, either could be the one that was renamed.
        let left = only_in(had, has).filter(|it| is_like(&old, it)).count();
        let came: Vec<_> = only_in(has, had).filter(|it| is_like(&new, it)).collect();
        let (1, [renamed]) = (left, &came[..]) else { return None };
        let shares_word = telling_words(own_name(gone))
            .any(|word| telling_words(own_name(renamed)).any(|it| it == word));
        // One stub or one `= 3` is much like another.
        let least =
            if gone.value.is_some() && !matches!(gone.kind, Kind::Script(_)) { 4 } else { 1 };
        if !shares_word && telling_words(&body).count() < least {
            return None;
        }
        let today = self.read(path, Version::OnDisk);
        let is_there = self.declarations(path, &today).iter().any(|it| it.name == renamed.name);
        is_there.then(|| own_name(renamed).to_owned())
    }

    /// The files of the right sort that changed together with `change`, and are not gone.
    fn changed_with(&self, change: Change) -> impl Iterator<Item = (&'a str, Change)> {
        let changed = self.past.history.at(change.age).filter(|(path, change)| {
            change.after != Version::Deleted
                && self.sought.among.includes(path, Role::of(path), Purpose::of(path))
        });
        changed.take(MAX_FILES)
    }

    fn has(&self, path: &str, version: Version) -> bool {
        let file = self.read(path, version);
        self.sought.could_be_in(path, &file.text, &file.text)
            && self.declarations(path, &file).iter().any(|it| (self.sought.is_it)(path, it))
    }

    fn declarations<'f>(&self, path: &str, file: &'f Parsed) -> &'f [Declaration] {
        let read = if self.kind.is_definition() {
            holo_syntax::definitions
        } else {
            holo_syntax::declarations
        };
        file.declarations.get_or_init(|| read(path, &file.text).unwrap_or_default())
    }

    fn read(&self, path: &str, version: Version) -> Arc<Parsed> {
        let mut known = self.parses.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() > MAX_KEPT {
            known.clear();
        }
        let read = || {
            let text = match version {
                Version::Deleted => None,
                Version::Blob(blob) => self.past.text(blob),
                Version::OnDisk => self.past.project.read(path),
            };
            Arc::new(Parsed { text: text.unwrap_or_default(), declarations: OnceLock::new() })
        };
        known
            .entry((path.to_owned(), version, self.kind.is_definition()))
            .or_insert_with(read)
            .clone()
    }
}

impl Parsed {
    /// What a declaration says, less its name: its source, its command, or else its line.
    fn body(&self, declaration: &Declaration) -> String {
        let name = own_name(declaration);
        let line = || self.text.lines().find(|line| line.contains(name));
        let source = self.text.get(declaration.span.clone()).filter(|source| !source.is_empty());
        let command =
            declaration.value.as_deref().filter(|_| matches!(declaration.kind, Kind::Script(_)));
        let body = command.map_or_else(
            || source.or_else(line).unwrap_or_default().replace(name, ""),
            str::to_owned,
        );
        body[..body.floor_char_boundary(MAX_COMPARED)].to_owned()
    }
}

/// The declarations of `some` whose names `others` lack, each name once.
fn only_in<'a>(
    some: &'a [Declaration],
    others: &'a [Declaration],
) -> impl Iterator<Item = &'a Declaration> {
    let mut known: HashSet<_> = others.iter().map(|it| (it.kind, &it.name)).collect();
    some.iter().filter(move |it| known.insert((it.kind, &it.name)))
}

fn telling_words(text: &str) -> impl Iterator<Item = String> {
    stems(text)
        .filter(|word| !DECLARING.contains(&word.as_str()) && !BOILERPLATE.contains(&word.as_str()))
}

fn before(change: Change) -> Version {
    change.before.map_or(Version::Deleted, Version::Blob)
}

fn own_name(declaration: &Declaration) -> &str {
    &declaration.name[owner(declaration).len()..]
}

/// The start of a definition's qualified name, with its dot.
fn owner(declaration: &Declaration) -> &str {
    let dot = declaration.name.rfind('.').filter(|_| declaration.kind.is_definition());
    &declaration.name[..dot.map_or(0, |dot| dot + 1)]
}
