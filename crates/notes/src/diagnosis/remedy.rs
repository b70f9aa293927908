//! Puts the cases of a note's citations together into one piece of advice.

use foldhash::{HashMap, HashSet};
use holo_evidence::Cited;
use holo_receipts::{Citation, Finding, Mention, Status, WorkspacePath};
use holo_syntax::Declaration;

use super::case::{Case, Sequel};
use super::{ChangeKind, Diagnosis, Remedy, StaleNote, inquiry, subject};
use crate::Resolver;
use crate::agreement::{disagreement, scalar};
use crate::paths::{file_name, is_within};
use crate::rewording::{NewValue, Replacement, Rewording, Unchanged, reword};

/// What became of the citations of a batch of notes.
pub(super) struct Cases<'a> {
    stale: HashMap<Cited<'a>, Case>,
    /// Evidence that is unchanged in another file, cited there.
    moved: HashMap<Cited<'a>, Citation>,
}

impl<'a> Cases<'a> {
    pub(super) fn of(resolver: &Resolver<'_>, notes: &[StaleNote<'a>]) -> Self {
        let mut seen = HashSet::default();
        let all = notes.iter().flat_map(|note| note.evidence.iter().copied());
        let (stale, others): (Vec<_>, Vec<_>) = (all.filter(|(cited, _)| seen.insert(*cited)))
            .partition(|(_, finding)| finding.status() == Status::Stale);
        let moved =
            others.into_iter().filter(|(_, finding)| matches!(finding, Finding::Moved { .. }));
        let moved: Vec<_> = moved.map(|(cited, _)| cited).collect();
        let followed = moved.iter().zip(resolver.workspace.follow(&moved));
        let moved = followed.filter_map(|(cited, now)| Some((*cited, now?))).collect();
        let mut cases = Self { stale: inquiry::cases(resolver, stale), moved };
        cases.follow_strays(resolver, notes);
        cases.verify(resolver);
        cases
    }

    pub(super) fn diagnosis(&self, note: &StaleNote<'a>) -> Diagnosis {
        let mut changes = Vec::new();
        for case in note.evidence.iter().filter_map(|(cited, _)| self.stale.get(cited)) {
            if !changes.contains(&case.change) {
                changes.push(case.change.clone());
            }
        }
        let remedy = || self.renewal(note).or_else(|| self.withdrawal(note));
        let remedy = if changes.is_empty() { None } else { remedy() };
        Diagnosis { remedy, changes, is_refuted: self.refutes(note) }
    }

    fn refutes(&self, StaleNote { text, evidence }: &StaleNote<'a>) -> bool {
        evidence.iter().any(|(cited, finding)| match (cited.citation, self.stale.get(cited)) {
            (Citation::Absent(_), _) => matches!(finding, Finding::Changed { .. }),
            (Citation::Mention(_), Some(case)) => case.change.kind == ChangeKind::Value,
            (was, Some(Case { sequel: Sequel::Successor(now), .. })) => {
                disagreement(text, &now.citation, Some((text, was))).is_some()
            }
            _ => false,
        })
    }

    /// Evidence that left a file which is still there, for a note that names that file.
    fn follow_strays(&mut self, resolver: &Resolver<'_>, notes: &[StaleNote<'a>]) {
        let is_stray = |text: &str, cited: &Cited<'a>| {
            let Some((case, path)) = self.stale.get(cited).zip(cited.citation.path()) else {
                return false;
            };
            case.change.kind == ChangeKind::Removed
                && text.contains(file_name(path.as_str()))
                && resolver.project().has(path.as_str())
        };
        let strays = notes.iter().flat_map(|note| {
            note.evidence.iter().map(|(cited, _)| *cited).filter(|cited| is_stray(note.text, cited))
        });
        let strays: Vec<_> = strays.collect();
        for (cited, now) in strays.iter().zip(resolver.workspace.follow(&strays)) {
            let Some(now) = now else { continue };
            let paths = [cited.citation, &now].map(|own| own.path().map(ToString::to_string));
            let [Some(old), Some(new)] = paths else { continue };
            let place = self.stale[cited].change.place.clone();
            let case = Case::new(
                ChangeKind::Renamed,
                place.clone(),
                [&place, &place.replacen(&old, &new, 1)],
            );
            // The text may be about what stayed behind, too.
            let case = case.followed_by(Some(now), Replacement::Path([old, new])).doubted_if(true);
            self.stale.insert(*cited, case);
        }
    }

    /// Forgets each successor that does not hold.
    fn verify(&mut self, resolver: &Resolver<'_>) {
        let successors = self.stale.iter().filter_map(|(cited, case)| match &case.sequel {
            Sequel::Successor(successor) => Some((*cited, Cited::from(&successor.citation))),
            Sequel::Unknown | Sequel::Nothing(_) => None,
        });
        let (stale, successors): (Vec<_>, Vec<_>) = successors.unzip();
        for (cited, finding) in stale.iter().zip(resolver.workspace.examine(&successors)) {
            if let Some(case) = self.stale.get_mut(cited).filter(|_| finding != Finding::Same) {
                case.sequel = Sequel::Unknown;
            }
        }
    }

    fn renewal(&self, note: &StaleNote<'a>) -> Option<Remedy> {
        let (mut citations, mut replacements, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let (mut unchanged, mut is_certain) = (Unchanged::default(), true);
        for (cited, finding) in &note.evidence {
            let citation = match (self.stale.get(cited).map(|case| &case.sequel), finding) {
                (Some(Sequel::Successor(successor)), _) => {
                    replacements.extend(&successor.replacements);
                    is_certain &= successor.is_certain;
                    &successor.citation
                }
                (None, Finding::Same) => {
                    unchanged.values.extend(stated_value(cited.citation));
                    unchanged.paths.extend(cited.citation.path().map(WorkspacePath::as_str));
                    cited.citation
                }
                (None, Finding::Moved { .. }) => {
                    let moved = self.moved.get(cited)?;
                    unchanged.values.extend(stated_value(moved));
                    moves.push([cited.citation.path()?, moved.path()?].map(WorkspacePath::as_str));
                    moved
                }
                _ => return None,
            };
            if !citations.contains(citation) {
                citations.push(citation.clone());
            }
        }
        if moves.iter().any(|&paths| has_strayed(note.text, paths, &replacements)) {
            return None;
        }
        let Rewording { text, is_certain: is_clear } =
            reword(note.text, &replacements, &unchanged)?;
        if has_unchecked_lines(&text, &citations) {
            return None;
        }
        let is_certain = is_certain && is_clear;
        if text == note.text {
            return is_certain.then_some(Remedy::Rebind(citations));
        }
        Some(Remedy::Reword(Rewording { text, is_certain }, citations))
    }

    fn withdrawal(&self, note: &StaleNote<'a>) -> Option<Remedy> {
        let names = note.evidence.iter().map(|(cited, _)| match &self.stale.get(cited)?.sequel {
            Sequel::Nothing(name) => Some(name.as_str()),
            Sequel::Unknown | Sequel::Successor(_) => None,
        });
        subject::is_only_about(note.text, &names.collect::<Option<Vec<_>>>()?)
            .then_some(Remedy::Withdraw)
    }
}

/// Whether `text` names the file that some evidence left, and would not come to name its new one.
fn has_strayed(text: &str, [from, to]: [&str; 2], replacements: &[&Replacement]) -> bool {
    let goes_along = |replacement: &&Replacement| match replacement {
        Replacement::Path([old, new]) => {
            is_within(from, old) && from.strip_prefix(old) == to.strip_prefix(new)
        }
        Replacement::Values(_) | Replacement::Name(_) => false,
    };
    text.contains(file_name(from)) && !replacements.iter().any(goes_along)
}

/// Whether `text` gives lines of a file of which no more is cited than that it exists.
fn has_unchecked_lines(text: &str, citations: &[Citation]) -> bool {
    citations.iter().any(|citation| {
        let Citation::Mention(Mention { path, declared: None }) = citation else { return false };
        let mut rests = text.split(file_name(path.as_str())).skip(1);
        rests.any(|rest| {
            rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_numeric))
        })
    })
}

/// The single value that a citation has, under its key.
fn stated_value(citation: &Citation) -> Option<Declaration> {
    let value = citation.captured()?;
    let assigned = || value.rsplit_once('=').filter(|_| !value.contains('\n'));
    let (key, value) = citation.key().map(|key| (key, value)).or_else(assigned)?;
    let value = scalar(value)?;
    Some(NewValue::of(key, [value, value]).was)
}
