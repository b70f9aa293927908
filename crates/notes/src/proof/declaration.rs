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
use super::search::PastDeclaration;
use crate::project::{Role, mention, own_key, usage};
use crate::resolve::{SearchArea, SoughtDeclaration};
use crate::terms::DECLARING;
use crate::terms::spelling::{parts, stems};
use crate::terms::surroundings::is_any;

/// How often a declaration is followed into another file, and how many files are tried each time.
const MAX_MOVES: usize = 6;
const MAX_FILES: usize = 200;

/// How many of a file's latest changes are tried one by one, as the end of a declaration.
const MAX_EDITS: usize = 200;

/// How many versions are kept at a time.
const MAX_KEPT: usize = 256;

/// A renamed definition keeps at least this share of its words.
const SAME_BODY: f32 = 0.8;

/// Words that two unrelated names or bodies may well share.
const BOILERPLATE: &[&str] = &[
    "async", "export", "get", "key", "max", "min", "none", "null", "pass", "pub", "public",
    "return", "secret", "self", "set", "static", "token", "url", "use", "enable",
];

/// A name that gains or loses one of these means the opposite.
const NEGATIONS: &str = "no not non without disable disabled skip";
/// One that trades one of these for another means something else.
const CONTRASTS: &str = "min max first last read write start stop allow deny include exclude \
    input output old new ms millis s sec secs seconds minutes hours days bytes kb mb gb";

/// With fewer telling words than this, a body has to stay just as it was.
const MIN_EDITABLE_WORDS: usize = 4;

/// Only the start of a long definition is compared.
const MAX_COMPARED: usize = 4_000;

/// The versions of files that have been parsed, since several terms often lead to the same ones.
#[derive(Default)]
pub(crate) struct Parses(Mutex<HashMap<(String, Version, bool), Arc<Parsed>>>);

/// One version of a file, with what it declares.
struct Parsed {
    text: String,
    declarations: OnceLock<Vec<Declaration>>,
}

/// What became of a declaration that the file at `path` had before the change `until`. `None` if
/// it is there still, or in another file or type.
pub(crate) fn follow(
    past: Past<'_>,
    parses: &Parses,
    (path, until): (&str, Change),
    declaration: &Declaration,
) -> Option<Proof> {
    let Declaration { kind, name, .. } = declaration.clone();
    let area = match kind {
        Kind::Type | Kind::Function | Kind::Constant | Kind::Member => {
            let owner = name.rsplit('.').nth(1).map(str::to_owned);
            SearchArea::Definitions { name: own_key(&name).to_owned(), owner, in_tests: true }
        }
        Kind::Variable => SearchArea::Variables,
        Kind::Subcommand => SearchArea::Subcommands,
        _ => SearchArea::Manifests,
    };
    let sought = SoughtDeclaration::new(own_key(&declaration.name), area, move |_, other| {
        other.kind == kind && other.name == name
    });
    let past_declaration = PastDeclaration { path, until, declaration: declaration.clone() };
    prove(past, parses, &sought, &past_declaration, &declaration.name)
}

/// The proof that a past declaration gives. `None` if the declaration turns out to be there still.
pub(super) fn prove(
    past: Past<'_>,
    parses: &Parses,
    sought: &SoughtDeclaration,
    past_declaration: &PastDeclaration<'_>,
    term: &str,
) -> Option<Proof> {
    let tracer = Tracer { past, parses, sought, kind: past_declaration.declaration.kind };
    let (mut path, mut since) = (past_declaration.path, past_declaration.until);
    let mut end = tracer.end(path, since);
    for _ in 0..MAX_MOVES {
        let Some(moved) = end.and_then(|end| tracer.moved_to(path, end)) else { break };
        (path, since) = moved;
        end = tracer.end(path, since);
    }
    if let Some(changed) = &sought.changed {
        let fate = Fate::Changed(changed.now.clone());
        return Some(past.proof(changed.mention.clone(), fate, end.map(|end| end.age)));
    }
    if tracer.has(path, Version::OnDisk) || end.is_some_and(|end| tracer.moved_to_other_type(end)) {
        return None;
    }
    let name = own_name(&past_declaration.declaration);
    let mention = mention(path.to_owned().try_into().ok()?, tracer.kind, name, None)?;
    let fate = end.and_then(|end| tracer.new_name(path, end)).map_or(Fate::Removed, |to| {
        let spelled = term.strip_suffix(name).map(|start| [start, &to].concat());
        Fate::Renamed { to, spelled }
    });
    Some(past.proof(mention, fate, end.map(|end| end.age)))
}

struct Tracer<'a> {
    past: Past<'a>,
    parses: &'a Parses,
    sought: &'a SoughtDeclaration,
    kind: Kind,
}

impl<'a> Tracer<'a> {
    /// The change that took the declaration out of `path`, which had it just before `since`.
    fn end(&self, path: &str, since: Change) -> Option<Change> {
        let changes = self.past.history.of(path);
        let later = &changes[..changes.partition_point(|change| change.age <= since.age)];
        let lacking = &later[..later.partition_point(|change| !self.has(path, change.after))];
        let is_end = |change: &&Change| self.is_ended_by(path, **change);
        // That goes by date, and so misleads where two branches took turns at editing the file.
        let on_any_branch = || {
            let is_gone = !self.has(path, Version::OnDisk);
            changes.iter().take(if is_gone { MAX_EDITS } else { 0 }).find(is_end)
        };
        lacking.last().filter(is_end).or_else(on_any_branch).copied()
    }

    fn is_ended_by(&self, path: &str, change: Change) -> bool {
        // A version that this clone lacks only seems to be without the declaration.
        let is_readable = || match change.after {
            Version::Blob(blob) => self.past.text(blob).is_some(),
            Version::Deleted | Version::OnDisk => true,
        };
        !self.has(path, change.after) && self.has(path, before(change)) && is_readable()
    }

    /// The file that gained the declaration in the commit where `from` lost it.
    fn moved_to(&self, from: &str, end: Change) -> Option<(&'a str, Change)> {
        let mut others = self.changed_with(end).filter(|(path, _)| *path != from);
        others
            .find(|&(path, change)| self.has(path, change.after) && !self.has(path, before(change)))
    }

    /// Whether a method went to another type in `end`, as to a parent class, where it still is.
    fn moved_to_other_type(&self, end: Change) -> bool {
        let SearchArea::Definitions { name, owner: Some(_), .. } = &self.sought.area else {
            return false;
        };
        self.changed_with(end).any(|(path, change)| {
            let namesakes = |version| {
                let file = self.read(path, version);
                if !usage::could_define(&file.text, name) {
                    return Vec::new();
                }
                let all = self.declarations(path, &file).iter();
                let alike = all.filter(|other| other.kind == self.kind && other.answers_to(name));
                alike.map(|other| other.name.clone()).collect()
            };
            let is_new_home = |namesake: &String| {
                !namesakes(before(change)).contains(namesake)
                    && namesakes(Version::OnDisk).contains(namesake)
            };
            namesakes(change.after).iter().any(is_new_home)
        })
    }

    /// The one name that `end` gave to the same body, if the file still has it.
    fn new_name(&self, path: &str, end: Change) -> Option<String> {
        if matches!(self.kind, Kind::Dependency | Kind::Toolchain) {
            return None;
        }
        let (old, new) = (self.read(path, before(end)), self.read(path, end.after));
        let (had, has) = (self.declarations(path, &old), self.declarations(path, &new));
        let gone = self.sought.among(path, had)?;
        let body = old.body(gone);
        let is_like = |file: &Parsed, other: &Declaration| {
            (other.kind, owner(other)) == (gone.kind, owner(gone))
                && is_same_body(&body, &file.body(other))
        };
        // Of two that left together, either could be the one that was renamed.
        let left = only_in(had, has).filter(|gone| is_like(&old, gone)).count();
        let came: Vec<_> = only_in(has, had).filter(|added| is_like(&new, added)).collect();
        let (1, [renamed]) = (left, &came[..]) else { return None };
        let shares_word = distinctive_words(own_name(gone))
            .any(|word| distinctive_words(own_name(renamed)).any(|new_word| new_word == word));
        // One stub or one `= 3` is much like another.
        let least =
            if gone.value.is_some() && !matches!(gone.kind, Kind::Script(_)) { 4 } else { 1 };
        if !shares_word && distinctive_words(&body).count() < least
            || differs_in_meaning([own_name(gone), own_name(renamed)])
        {
            return None;
        }
        let today = self.read(path, Version::OnDisk);
        let is_there = self.declarations(path, &today).iter().any(|kept| kept.name == renamed.name);
        is_there.then(|| own_name(renamed).to_owned())
    }

    /// The files of the right sort that changed together with `change`, and are not gone.
    fn changed_with(&self, change: Change) -> impl Iterator<Item = (&'a str, Change)> {
        let changed = self.past.history.at(change.age).filter(|(path, change)| {
            change.after != Version::Deleted
                && self.sought.area.includes(path, Role::of(path), Purpose::of(path))
        });
        changed.take(MAX_FILES)
    }

    fn has(&self, path: &str, version: Version) -> bool {
        let file = self.read(path, version);
        self.sought.could_be_in(path, &file.text, &file.text)
            && self.sought.among(path, self.declarations(path, &file)).is_some()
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
        let key = (path.to_owned(), version, self.kind.is_definition());
        known.entry(key).or_insert_with(read).clone()
    }
}

impl Parsed {
    /// What a declaration says, less its name: its source, its command, a setting's value, or
    /// else its line.
    fn body(&self, declaration: &Declaration) -> String {
        let name = own_name(declaration);
        let line = || self.text.lines().find(|line| line.contains(name));
        let source = self.text.get(declaration.span.clone()).filter(|source| !source.is_empty());
        let is_only_a_value = matches!(declaration.kind, Kind::Script(_) | Kind::Setting);
        let body = declaration.value.as_deref().filter(|_| is_only_a_value).map_or_else(
            || source.or_else(line).unwrap_or_default().replace(name, ""),
            str::to_owned,
        );
        body[..body.floor_char_boundary(MAX_COMPARED)].to_owned()
    }
}

/// A short body is mostly boilerplate, so a field of another type would pass by its words alone.
fn is_same_body(old: &str, new: &str) -> bool {
    let had: HashSet<_> = distinctive_words(old).collect();
    let kept = distinctive_words(new).collect::<HashSet<_>>().intersection(&had).count();
    let least = if had.len() < MIN_EDITABLE_WORDS { had.len() } else { had.len() / 2 };
    kept >= least && TextDiff::from_words(old, new).ratio() >= SAME_BODY
}

/// Whether the second name says something else than the first, as `max_ms` does than `min_s`.
fn differs_in_meaning(names: [&str; 2]) -> bool {
    let [old, new] = names.map(|name| parts(name).map(str::to_lowercase).collect::<HashSet<_>>());
    let [lost, gained] = [old.difference(&new), new.difference(&old)].map(Vec::from_iter);
    let has = |words: &[&String], list| words.iter().any(|word| is_any(Some(word), list));
    let is_opposite = |one: &str, other: &str| {
        one.strip_suffix(other).is_some_and(|prefix| is_any(Some(prefix), "un in dis non"))
    };
    has(&lost, NEGATIONS) != has(&gained, NEGATIONS)
        || has(&lost, CONTRASTS) && has(&gained, CONTRASTS)
        || lost.iter().any(|one| {
            gained.iter().any(|other| is_opposite(one, other) || is_opposite(other, one))
        })
}

/// The declarations of `some` whose names `others` lack, each name once.
fn only_in<'a>(
    some: &'a [Declaration],
    others: &'a [Declaration],
) -> impl Iterator<Item = &'a Declaration> {
    let mut known: HashSet<_> = others.iter().map(|other| (other.kind, &other.name)).collect();
    some.iter().filter(move |declaration| known.insert((declaration.kind, &declaration.name)))
}

fn distinctive_words(text: &str) -> impl Iterator<Item = String> {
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
