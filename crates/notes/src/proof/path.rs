//! Whether the project had a path, and where it went.

use foldhash::{HashMap, HashSet};
use holo_evidence::Purpose;
use holo_git::Age;

use super::{Answer, Fate, Past, Proof, Question, Written};
use crate::project::{Project, Role, ancestors, ends_with, file_name, is_within, join, parent};
use crate::resolve::Lead;
use crate::resolve::path::{MissingPath, mention, pattern, spellings};
use crate::terms::spelling::has_extension;
use crate::terms::{Form, Reading, Stance, Start, Term};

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

/// For each question, the answer that its path gives, if any.
pub(super) fn prove(
    past: Past<'_>,
    questions: &[Question<'_>],
    written: &[Written],
) -> Vec<Option<Answer>> {
    let former = Former::new(past);
    let missing = |question: &Question<'_>| {
        let mut leads = question.resolved.leads.iter();
        leads.position(|lead| matches!(lead, Lead::Path(_)))
    };
    let cases = questions.iter().zip(written).map(|(question, &written)| {
        let Lead::Path(missing) = &question.resolved.leads[missing(question)?] else { return None };
        let case = Case { former: &former, term: &question.resolved.term, missing, written };
        Some((missing, case.proof()))
    });
    let cases: Vec<_> = cases.collect();

    // Build output and local settings come and go, even if they were committed once.
    let asked =
        cases.iter().flatten().filter_map(|(missing, proof)| subject(missing, proof.as_ref()));
    let ignored = past.project.workspace.git().map(|git| git.ignored(asked)).unwrap_or_default();
    let answer = |(missing, proof): (&MissingPath, Option<Proof>)| {
        let is_misplaced = matches!(proof, Some(Proof { fate: Fate::Misplaced { .. }, .. }));
        if subject(missing, proof.as_ref()).is_some_and(|it| ignored.contains(it)) && !is_misplaced
        {
            return Some(Answer::Nothing);
        }
        proof.map(|proof| Answer::Outdated(proof.into()))
    };
    cases.into_iter().map(|case| case.and_then(answer)).collect()
}

/// The path that a case is about.
fn subject<'a>(missing: &'a MissingPath, proof: Option<&'a Proof>) -> Option<&'a str> {
    let first = || missing.places.first().map(|(_, place)| place.as_str());
    proof.map(|proof| proof.mention.path.as_str()).or_else(first)
}

/// Whether a path that nothing is known of looks like the project's: it starts in a folder that
/// the project has, or is a link or in a drawn tree.
pub(super) fn is_doubtful(project: &Project<'_>, term: &Term, missing: &MissingPath) -> bool {
    let starts_here = missing
        .relative
        .split_once('/')
        .is_some_and(|(top, _)| project.ending_with(top).next().is_some());
    let is_placed = matches!(start(term), Some(Start::Link | Start::Drawn(_)));
    let is_file =
        has_extension(&missing.relative) || term.text.ends_with('/') || term.form == Form::Marked;
    missing.namesakes.is_empty() && missing.may_be_suffix && is_file && (starts_here || is_placed)
        || matches!(start(term), Some(Start::Link))
            && missing.namesakes.is_empty()
            && has_extension(&missing.relative)
}

/// The files and folders that the project had and no longer has, by the last part of their paths.
struct Former<'a> {
    past: Past<'a>,
    by_name: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Former<'a> {
    fn new(past: Past<'a>) -> Self {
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

    fn named(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    /// When `path` went. A merge can delete a file without showing as a change to it.
    fn departure(&self, path: &str) -> Option<Age> {
        let changes = self.past.history.within(path).flat_map(|(_, changes)| changes);
        self.past.history.deletion(path).or(changes.map(|change| change.age).min())
    }
}

struct Case<'a> {
    former: &'a Former<'a>,
    term: &'a Term,
    missing: &'a MissingPath,
    written: Written,
}

impl Case<'_> {
    fn proof(&self) -> Option<Proof> {
        let past = self.former.past;
        let Some((path, age)) = self.former_path() else { return self.misplaced() };
        let fate = match past.history.renamed(path).filter(|new| past.project.has(new)) {
            Some(to) => Fate::Renamed { spelled: self.spell(path, &to), to },
            None => Fate::Removed,
        };
        Some(past.proof(
            mention(path)?,
            fate,
            past.history.deletion(path).map(|_| age),
            self.written,
        ))
    }

    /// The path that the note meant, and when it went.
    fn former_path(&self) -> Option<(&str, Age)> {
        let MissingPath { relative, places, namesakes, may_be_suffix } = self.missing;
        let dated = |path| Some((path, self.former.departure(path)?));
        let is_asserted = self.term.stance == Stance::Asserted;
        let is_contemporary =
            |age| self.written.precedes(age) && (is_asserted || self.written.first.is_some());
        let is_distinctive =
            relative.contains('/') || self.term.text.ends_with('/') || is_source_name(relative);
        let is_plainly_a_path =
            is_asserted && *may_be_suffix && namesakes.is_empty() && is_distinctive;

        let exact = places
            .iter()
            .flat_map(|(_, place)| spellings(place))
            .filter_map(|place| self.former.named(file_name(&place)).find(|path| *path == place));
        // A bare name means the file wherever it is now.
        let is_placed = relative.contains('/')
            || matches!(start(self.term), Some(Start::Link | Start::Drawn(_)));
        let mut exact = exact.filter(|_| namesakes.is_empty() || is_placed).filter_map(dated);
        if let Some(found) = exact.find(|&(_, age)| is_contemporary(age) || is_plainly_a_path) {
            return Some(found);
        }
        if !(*may_be_suffix && namesakes.is_empty()) {
            return None;
        }
        if !relative.contains('/') && is_common(relative) && self.term.form == Form::Plain {
            return None;
        }
        let elsewhere: Vec<_> = match pattern(relative) {
            Some(_) if !has_folder_in_it(relative) => return None,
            Some(glob) => self
                .former
                .by_name
                .values()
                .flatten()
                .copied()
                .filter(|it| glob.is_match(it))
                .collect(),
            None => self
                .former
                .named(file_name(relative))
                .filter(|it| ends_with(it, relative))
                .collect(),
        };
        let own = elsewhere.into_iter().filter(|path| Purpose::of(path) != Purpose::Unused);
        let (path, age) = own.filter_map(dated).min_by_key(|&(path, age)| (age, path))?;
        (is_contemporary(age) || is_plainly_a_path && has_extension(relative))
            .then_some((path, age))
    }

    /// The one file of that name under the same top folder, if the note's path never existed.
    fn misplaced(&self) -> Option<Proof> {
        let (past, MissingPath { relative, places, namesakes, may_be_suffix }) =
            (self.former.past, self.missing);
        let is_eligible = self.term.stance == Stance::Asserted
            && *may_be_suffix
            && namesakes.is_empty()
            && has_extension(relative)
            && !is_common(relative)
            && pattern(relative).is_none();
        let (top, _) = relative.split_once('/').filter(|_| is_eligible)?;
        let name = file_name(relative);
        places.iter().filter(|(_, place)| ends_with(place, relative)).find_map(|(start, place)| {
            let top = join(start, top)?;
            let below = |path: &&str| is_within(path, &top);
            let now: Vec<_> = past.project.ending_with(name).filter(below).collect();
            let at =
                if now.is_empty() { self.former.named(name).filter(below).collect() } else { now };
            let [at] = at[..] else { return None };
            // The note has left out some folders, or has mistaken one for the one beside it.
            let mut folders = at.split('/');
            let is_shortened = place.split('/').all(|part| folders.any(|it| it == part));
            let is_beside = parent(parent(place)) == parent(parent(at))
                && past.project.has(parent(place))
                && past.project.has(at);
            if !(is_shortened || is_beside) || self.former.departure(place).is_some() {
                return None;
            }
            let spelled = self.spell(place, at).filter(|_| past.project.has(at));
            let fate = Fate::Misplaced { at: at.to_owned(), spelled };
            Some(past.proof(mention(place)?, fate, None, self.written))
        })
    }

    /// `new`, written the way that the note writes `old`.
    fn spell(&self, old: &str, new: &str) -> Option<String> {
        let text = self.term.text.as_str();
        let bare = text.trim_start_matches(['.', '/']).trim_end_matches('/');
        let own = if ends_with(old, bare) {
            bare
        } else {
            text.trim_start_matches("./").trim_end_matches('/')
        };
        let left_out = old.strip_suffix(own)?;
        let (prefix, suffix) = text.split_once(own)?;
        let spelled = match (new.strip_prefix(left_out), start(self.term)) {
            (Some(rest), Some(Start::Drawn(_)))
                if rest.matches('/').count() > own.matches('/').count() =>
            {
                return None;
            }
            (Some(rest), _) => [prefix, rest, suffix].concat(),
            (None, Some(Start::Anywhere)) if prefix.is_empty() => [new, suffix].concat(),
            (None, Some(Start::Link)) => {
                let (folder, _) = self.missing.places.first()?;
                let shared = ancestors(folder).position(|above| is_within(new, above))?;
                let rest =
                    new.strip_prefix(ancestors(folder).nth(shared)?)?.trim_start_matches('/');
                [&"../".repeat(shared), rest, suffix].concat()
            }
            (None, _) => return None,
        };
        (!spelled.contains(' ')).then_some(spelled)
    }
}

fn start(term: &Term) -> Option<&Start> {
    term.readings.iter().find_map(|reading| match reading {
        Reading::Path(path) => Some(&path.start),
        _ => None,
    })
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
