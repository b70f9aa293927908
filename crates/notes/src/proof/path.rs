//! Decides whether a missing path once existed in the project, and where it went.

use holo_evidence::Purpose;
use holo_git::Age;

use super::deleted_paths::DeletedPaths;
use super::note_age::NoteAge;
use super::past::Past;
use super::question::{Fate, Outcome, Proof, Question};
use crate::paths::{ends_with, file_name, is_within, join, parent};
use crate::project::{Project, Role};
use crate::resolve::path::{pattern, spellings};
use crate::resolve::{MissingPath, Place, mention};
use crate::rewording::respell;
use crate::terms::spelling::has_extension;
use crate::terms::{Form, Stance, Start, Term};

/// Many a project has a file of one of these names, and many a note speaks of one in general.
const COMMON_STEMS: &[&str] = &[
    "__init__",
    "agents",
    "app",
    "claude",
    "config",
    "conftest",
    "constants",
    "file",
    "helpers",
    "index",
    "lib",
    "main",
    "mod",
    "models",
    "package",
    "readme",
    "server",
    "settings",
    "setup",
    "skill",
    "test",
    "tests",
    "types",
    "utils",
];

/// For each question, what its path shows, if anything.
pub(super) fn prove(
    past: Past<'_>,
    questions: &[Question<'_>],
    written: &[NoteAge],
) -> Vec<Option<Outcome>> {
    let deleted = DeletedPaths::new(past);
    let cases = questions.iter().zip(written).map(|(Question { resolved, .. }, &written)| {
        let missing = resolved.missing_paths().next()?;
        let case = PathCase { deleted: &deleted, term: &resolved.term, missing, written };
        // Build output and local settings come and go, even if they were committed once.
        let proof = case.deleted().or_else(|| case.misplaced());
        let unless_ignored = match &proof {
            Some(Proof { fate: Fate::Misplaced { .. }, .. }) => None,
            Some(proof) => Some(proof.mention.path.to_string()),
            None => missing.places.first().map(|place| place.path.clone()),
        };
        Some((proof, unless_ignored))
    });
    let cases: Vec<_> = cases.map(Option::unwrap_or_default).collect();
    let asked = cases.iter().filter_map(|(_, path)| path.as_deref());
    let ignored = past.project.workspace.git().map(|git| git.ignored(asked)).unwrap_or_default();
    let outcome = |(proof, path): (Option<Proof>, Option<String>)| match path {
        Some(path) if ignored.contains(&path) => Some(Outcome::Nothing),
        _ => proof.map(Outcome::Outdated),
    };
    cases.into_iter().map(outcome).collect()
}

/// Whether a path that nothing is known of looks like the project's: it starts in a folder that
/// the project has, or is a link or in a drawn tree. With part of the history missing, any file does.
pub(super) fn is_doubtful(
    project: &Project<'_>,
    term: &Term,
    missing: &MissingPath,
    is_partial: bool,
) -> bool {
    let MissingPath { relative, may_be_suffix, namesakes, .. } = missing;
    let top = relative.split_once('/').map(|(top, _)| top).filter(|_| *may_be_suffix);
    let starts_here = top.is_some_and(|top| project.ending_with(top).next().is_some());
    let is_spelled_out = has_extension(relative) || term.text.ends_with('/');
    let is_known_kind =
        is_partial && term.form != Form::Plain && Role::of(relative) != Role::OtherCode;
    namesakes.is_empty()
        && pattern(relative).is_none()
        && is_spelled_out
        && (starts_here || is_placed(term) || is_known_kind)
}

struct PathCase<'a> {
    deleted: &'a DeletedPaths<'a>,
    term: &'a Term,
    missing: &'a MissingPath,
    written: NoteAge,
}

impl<'a> PathCase<'a> {
    fn deleted(&self) -> Option<Proof> {
        let past = self.deleted.past;
        let path = match self.at_its_place() {
            // A bare name stays right while any file has it, so the last of those to go ended it.
            Some(path) if self.is_bare() => {
                let went_later = |other: &&str| {
                    let [other, own] = [*other, path].map(|path| self.deleted.deleted_at(path));
                    other < own
                };
                self.elsewhere().filter(went_later).unwrap_or(path)
            }
            found => found.or_else(|| self.elsewhere())?,
        };
        let fate = match past.new_path(path) {
            Some(to) => Fate::Renamed { spelled: self.spell(path, &to), to },
            None => Fate::Removed,
        };
        Some(past.proof(mention(path)?, fate, past.history.deletion(path)))
    }

    /// Whether the term is only a name, with nothing to say which folder it is in.
    fn is_bare(&self) -> bool {
        !self.missing.relative.contains('/') && !is_placed(self.term)
    }

    /// The former path that the term leads to from one of the note's folders.
    fn at_its_place(&self) -> Option<&'a str> {
        let MissingPath { relative, places, namesakes, .. } = self.missing;
        // A bare name means the file wherever it is now.
        if self.is_bare() && !namesakes.is_empty() {
            return None;
        }
        let is_distinctive = relative.contains('/')
            || self.term.text.ends_with('/')
            || !is_common(relative)
                && (self.term.form == Form::Marked || Role::of(relative) == Role::Source);
        let spelled = places.iter().flat_map(|place| spellings(&place.path));
        let mut deleted = spelled.filter_map(|spelling| {
            self.deleted.named(file_name(&spelling)).find(|path| *path == spelling)
        });
        // A tree whose top was taken for the repository may be of some other project.
        let is_whole = |path| !is_drawn(self.term) || ends_with(path, relative);
        deleted.find(|path| self.was_meant(path, is_distinctive && is_whole(path)))
    }

    /// The former path that the term is the end of, or that it matches as a glob.
    fn elsewhere(&self) -> Option<&'a str> {
        let MissingPath { relative, may_be_suffix, namesakes, .. } = self.missing;
        let is_bare = !relative.contains('/');
        // "A file like `task_1.txt`" is no worse for one such file having gone.
        let is_general = self.term.stance != Stance::Asserted
            || is_common(relative) && self.term.form == Form::Plain;
        if !may_be_suffix || !namesakes.is_empty() || is_bare && is_general {
            return None;
        }
        let matching: Vec<_> = match pattern(relative) {
            Some(_) if !has_folder_in_it(relative) => return None,
            Some(glob) => self.deleted.all().filter(|path| glob.is_match(path)).collect(),
            None => self
                .deleted
                .named(file_name(relative))
                .filter(|path| ends_with(path, relative))
                .collect(),
        };
        let own = matching.into_iter().filter(|path| Purpose::of(path) != Purpose::Unused);
        let latest = own.min_by_key(|path| (self.deleted.deleted_at(path), *path))?;
        let is_distinctive = has_extension(relative) && (!is_bare || is_source_name(relative));
        self.was_meant(latest, is_distinctive).then_some(latest)
    }

    /// Whether the note means `path`: it had the term while that existed, or else the term could
    /// hardly be anything else.
    fn was_meant(&self, path: &str, is_distinctive: bool) -> bool {
        let is_asserted = self.term.stance == Stance::Asserted;
        let is_contemporary = |gone: Age| {
            self.written.precedes(gone) && (is_asserted || self.written.first.is_some())
        };
        self.deleted.deleted_at(path).is_some_and(is_contemporary)
            || is_distinctive
                && is_asserted
                && self.missing.may_be_suffix
                && self.missing.namesakes.is_empty()
    }

    /// The one file of that name under the same top folder, if the note's path never existed.
    fn misplaced(&self) -> Option<Proof> {
        let (past, MissingPath { relative, places, namesakes, may_be_suffix }) =
            (self.deleted.past, self.missing);
        let is_eligible = self.term.stance == Stance::Asserted
            && *may_be_suffix
            && namesakes.is_empty()
            && has_extension(relative)
            && !is_common(relative)
            && pattern(relative).is_none();
        let (top, _) = relative.split_once('/').filter(|_| is_eligible)?;
        let name = file_name(relative);
        places.iter().filter(|place| ends_with(&place.path, relative)).find_map(
            |Place { from, path: place }| {
                let top = join(from, top)?;
                let below = |path: &&str| is_within(path, &top);
                let mut found: Vec<_> = past.project.ending_with(name).filter(below).collect();
                if found.is_empty() {
                    found.extend(self.deleted.named(name).filter(below));
                }
                let [at] = found[..] else { return None };
                // The note has left out some folders, or has mistaken one for the one beside it.
                let mut folders = at.split('/');
                let is_shortened =
                    place.split('/').all(|part| folders.any(|folder| folder == part));
                let is_beside = parent(parent(place)) == parent(parent(at))
                    && past.project.has(parent(place))
                    && past.project.has(at);
                if !(is_shortened || is_beside) || self.deleted.deleted_at(place).is_some() {
                    return None;
                }
                let spelled = self.spell(place, at).filter(|_| past.project.has(at));
                let fate = Fate::Misplaced { at: at.to_owned(), spelled };
                Some(past.proof(mention(place)?, fate, None))
            },
        )
    }

    /// `new`, written the way that the note writes `old`.
    fn spell(&self, old: &str, new: &str) -> Option<String> {
        let start = &self.term.as_path()?.start;
        let folder = self.missing.places.first().map(|place| place.from.as_str());
        respell(&self.term.text, start, folder, [old, new])
    }
}

/// Whether the note says where the path starts, as a link and a drawn tree do.
fn is_placed(term: &Term) -> bool {
    term.as_path().is_some_and(|path| matches!(path.start, Start::Link | Start::Drawn(_)))
}

fn is_drawn(term: &Term) -> bool {
    term.as_path().is_some_and(|path| matches!(path.start, Start::Drawn(_)))
}

/// Whether a glob is more than a kind of file, as `*.test.ts` is.
fn has_folder_in_it(glob: &str) -> bool {
    glob.rsplit('/').skip(1).any(|folder| !folder.contains('*'))
}

fn is_source_name(name: &str) -> bool {
    Role::of(name) == Role::Source && !is_common(name) && !name.contains(".config.")
}

fn is_common(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    stem.is_empty() || COMMON_STEMS.iter().any(|common| common.eq_ignore_ascii_case(stem))
}
