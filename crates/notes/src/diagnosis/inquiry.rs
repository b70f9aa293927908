//! Asks the files and their history what became of each stale citation.

use foldhash::HashMap;
use holo_evidence::{Cited, FileVersion};
use holo_git::{Age, History, Objects};
use holo_receipts::{Citation, Finding, WorkspacePath};
use holo_syntax::{Declaration, Kind};
use rayon::prelude::*;

use super::case::{Case, Sequel};
use super::change::{Change, ChangeKind, Commit};
use super::citation::{declarations, name, place, redirected};
use super::difference::Comparison;
use super::file_history::{Ending, FileHistory};
use super::removal;
use crate::Resolver;
use crate::paths::ancestors;
use crate::project::{MAX_READ, own_key};
use crate::proof::{self, Fate, Parses, Past, Proof};
use crate::rewording::{Replacement, substitutions};
use crate::terms::surroundings::shared_words;

/// A stale citation, and what was found of it.
pub(super) type Stale<'a> = (Cited<'a>, &'a Finding);

struct Inquiry<'a> {
    /// `None` outside git.
    past: Option<Past<'a>>,
    ages: HashMap<&'a str, Age>,
    parses: Parses,
}

/// The case of each citation. The history is read once, and each version of a file once.
pub(super) fn cases<'a>(
    resolver: &Resolver<'_>,
    mut stale: Vec<Stale<'a>>,
) -> HashMap<Cited<'a>, Case> {
    let (workspace, git) = (resolver.workspace, resolver.workspace.git());
    let has_files = stale.iter().any(|(cited, _)| cited.citation.path().is_some());
    let history = git.filter(|_| has_files).and_then(|git| History::read(git).ok());
    let objects = Objects::new(git, MAX_READ as u64);
    let inquiry = Inquiry {
        past: history.as_ref().map(|history| Past {
            project: resolver.project(),
            history,
            objects: &objects,
        }),
        ages: history.iter().flat_map(History::ages).collect(),
        parses: Parses::default(),
    };
    stale.sort_by_key(|(cited, _)| cited.citation.path());
    let files: Vec<_> = stale
        .chunk_by(|(one, _), (other, _)| one.citation.path() == other.citation.path())
        .collect();
    let cases = files.into_par_iter().flat_map_iter(|stale| {
        let path = stale[0].0.citation.path();
        let file = path.map(|path| FileHistory::new(workspace, inquiry.past, path));
        let case = |&(cited, finding): &Stale<'a>| {
            let plain = Change::of(cited.citation, finding)?;
            let case = file.as_ref().map(|file| inquiry.case(file, (cited, finding), &plain));
            let shown = case.filter(|case| !case.change.has_secret());
            Some((cited, shown.unwrap_or_else(|| Case::unexplained(plain))))
        };
        stale.iter().filter_map(case).collect::<Vec<_>>()
    });
    cases.collect::<Vec<_>>().into_iter().collect()
}

impl Inquiry<'_> {
    fn case(&self, file: &FileHistory<'_>, (cited, finding): Stale<'_>, plain: &Change) -> Case {
        let Some(path) = &file.path else { return self.of_deleted_path(file, cited, plain) };
        let (citation, today) = (redirected(cited.citation, path, None), file.today());
        let new_path = Replacement::Path([file.cited, path].map(ToString::to_string));
        let is_as_cited = citation.is_about_all_below()
            || today.as_ref().is_some_and(|today| today.holds(&citation));
        if file.new_path().is_some() && is_as_cited {
            return self.of_renamed_path([file.cited, path]).followed_by(Some(citation), new_path);
        }
        let Some(today) = today else {
            let mut case = Case::unexplained(plain.clone());
            case.change.commit = self.first_change_within(path, cited);
            return case;
        };

        let ending = file.ending(&citation);
        let is_gone = name(&citation).is_some()
            && declarations(&citation, &today).is_empty()
            && today.recapture(&citation).is_none();
        let before = ending.as_ref().map(|ending| &*ending.before);
        let comparison = Comparison { citation: &citation, path, before, today: &today };
        let case = match &ending {
            Some(ending) if is_gone => self.of_lost_name(&comparison, ending, cited),
            _ => comparison.case(finding),
        };
        let mut case = case.unwrap_or_else(|| Case::unexplained(plain.clone()));
        case.change.commit = ending.as_ref().and_then(|ending| self.commit(ending.change.age));
        let Sequel::Successor(successor) = &mut case.sequel else { return case };
        successor.replacements.extend(file.new_path().map(|_| new_path));
        if let (None, Some(commit), Some(_)) = (&ending, cited.commit, self.past) {
            // It never held here, so it may be ahead of the file, or be true of another branch.
            successor.is_certain &=
                !file.at_commit(commit).is_some_and(|then| then.holds(&successor.citation));
            if !self.ages.contains_key(commit) {
                case.sequel = Sequel::Unknown;
            }
        }
        case
    }

    /// A definition, a script or a setting that its file no longer has.
    fn of_lost_name(
        &self,
        comparison: &Comparison<'_>,
        ending: &Ending,
        cited: Cited<'_>,
    ) -> Option<Case> {
        let Comparison { citation, path, today, .. } = *comparison;
        let own = *declarations(citation, &ending.before).first()?;
        // A method goes with its type.
        let is_lost_owner = |owner: &&Declaration| {
            owner.kind == Kind::Type
                && own.name.strip_prefix(&owner.name).is_some_and(|rest| rest.starts_with('.'))
                && today.declarations().all(|other| other.name != owner.name)
        };
        let lost = ending.before.declarations().find(is_lost_owner).unwrap_or(own);
        let proof = self.follow(ending, lost)?;
        let Fate::Renamed { spelled: Some(new), .. } = &proof.fate else {
            let (place, was) = (place(path, lost), lost.name.clone());
            let change = Change { kind: ChangeKind::Removed, place, was, now: None, commit: None };
            let is_final = proof.mention.path == ending.path
                && self.is_since(ending.change.age, cited)
                && removal::left_nothing_of(self.past?, ending, lost);
            let sequel = if is_final { Sequel::Nothing(own.name.clone()) } else { Sequel::Unknown };
            return Some(Case { change, sequel });
        };
        let case = Case::new(ChangeKind::Renamed, place(path, lost), [&lost.name, new]);
        let full = [new, &own.name[lost.name.len()..]].concat();
        let renamed = Self::renamed(citation, (path, today), [&own.name, &full]);
        let is_akin =
            lost.kind != Kind::Setting || shared_words(own_key(&lost.name), own_key(new)) > 0;
        Some(
            case.followed_by(renamed, Replacement::Name([own.name.clone(), full]))
                .doubted_if(!is_akin),
        )
    }

    /// The citation under the name `new`, if nothing but the name has changed in what it covers.
    fn renamed(
        citation: &Citation,
        (path, today): (&WorkspacePath, &FileVersion),
        [old, new]: [&str; 2],
    ) -> Option<Citation> {
        // A mention gives as much of a qualified name as its text does.
        let left_out = old.split('.').count().saturating_sub(name(citation)?.split('.').count());
        let renamed = redirected(citation, path, new.splitn(left_out + 1, '.').last());
        let Some(was) = citation.captured() else { return Some(renamed) };
        let fresh = today.recapture(&renamed)?;
        let (found, is_all) = substitutions([was, fresh.captured()?]);
        let is_name = |word: &str, name: &str| {
            word.split('.').any(|part| name.split('.').any(|own| own == part))
        };
        let is_only_renamed =
            found.iter().all(|found| is_name(found.was, old) && is_name(found.now, new));
        (is_all && is_only_renamed).then_some(fresh)
    }

    /// The outermost folder that was renamed with a path, or else the path itself.
    fn of_renamed_path(&self, [old, new]: [&WorkspacePath; 2]) -> Case {
        let (old, new) = (old.as_str(), new.as_str());
        let with_it = |folder| {
            let renamed = new.strip_suffix(old.strip_prefix(folder)?)?;
            (self.past?.new_path(folder)? == renamed).then_some([folder, renamed])
        };
        let [was, now] = self.deleted_folders(old).filter_map(with_it).last().unwrap_or([old, new]);
        let mut case = Case::new(ChangeKind::Renamed, was.to_owned(), [was, now]);
        case.change.commit = self.past.and_then(|past| self.commit(past.history.deletion(old)?));
        case
    }

    fn of_deleted_path(&self, file: &FileHistory<'_>, cited: Cited<'_>, plain: &Change) -> Case {
        let path = file.cited.as_str();
        let Some((past, age)) =
            self.past.and_then(|past| Some((past, past.history.deletion(path)?)))
        else {
            return Case::unexplained(plain.clone());
        };
        let went_with_it = |folder: &&str| {
            past.history.deletion(folder) == Some(age) && past.new_path(folder).is_none()
        };
        let place =
            self.deleted_folders(path).take_while(went_with_it).last().unwrap_or(path).to_owned();
        let change = Change {
            kind: ChangeKind::Removed,
            was: place.clone(),
            place,
            now: None,
            commit: self.commit(age),
        };
        let is_final = self.is_since(age, cited) && removal::left_nothing_at(past, path, age);
        let subject = if cited.citation.is_about_all_below() { None } else { name(cited.citation) };
        let sequel = if is_final {
            Sequel::Nothing(subject.unwrap_or(path).to_owned())
        } else {
            Sequel::Unknown
        };
        Case { change, sequel }
    }

    /// The folders above `path` that are gone too, innermost first.
    fn deleted_folders<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        let is_gone = |folder: &&str| {
            !folder.is_empty() && self.past.is_some_and(|past| !past.project.has(folder))
        };
        ancestors(path).skip(1).take_while(is_gone)
    }

    /// The first commit to change a file in a cited folder.
    fn first_change_within(&self, folder: &WorkspacePath, cited: Cited<'_>) -> Option<Commit> {
        let changes = self.past?.history.within(folder.as_str()).flat_map(|(_, changes)| changes);
        self.commit(
            changes.map(|change| change.age).filter(|&age| self.is_since(age, cited)).max()?,
        )
    }

    fn follow(&self, ending: &Ending, declaration: &Declaration) -> Option<Proof> {
        proof::follow(self.past?, &self.parses, (ending.path.as_str(), ending.change), declaration)
    }

    /// Whether `age` is that of a commit which this branch gained after the citation was made.
    fn is_since(&self, age: Age, cited: Cited<'_>) -> bool {
        let made = cited.commit.and_then(|commit| self.ages.get(commit));
        age != Age::UNCOMMITTED && made.is_some_and(|&made| age < made)
    }

    fn commit(&self, age: Age) -> Option<Commit> {
        self.past?.history.commit(age).map(Commit::from)
    }
}
