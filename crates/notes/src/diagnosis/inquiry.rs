//! Asks the files and their history what became of each stale citation.

use foldhash::HashMap;
use holo_evidence::Cited;
use holo_git::{History, Objects};
use holo_receipts::{Citation, Finding};
use rayon::prelude::*;

use super::case::{Case, Sequel};
use super::change::Change;
use super::citation::{declarations, name, redirected};
use super::difference::Comparison;
use super::file_history::FileHistory;
use super::timeline::Timeline;
use super::{lost_name, lost_path};
use crate::Resolver;
use crate::project::MAX_READ;
use crate::proof::Past;
use crate::rewording::Replacement;

/// A stale citation, and what was found of it.
pub(super) type Stale<'a> = (Cited<'a>, &'a Finding);

/// The inquiry into one file or folder.
struct Inquiry<'a> {
    file: FileHistory<'a>,
    /// `None` outside git.
    timeline: Option<&'a Timeline<'a>>,
}

/// The case of each citation. The history is read once, and each version of a file once.
pub(super) fn cases<'a>(
    resolver: &Resolver<'_>,
    mut stale: Vec<Stale<'a>>,
) -> HashMap<Cited<'a>, Case> {
    let path = |(cited, _): &Stale<'a>| cited.citation.path();
    let git = resolver.workspace.git().filter(|_| stale.iter().any(|one| path(one).is_some()));
    let history = git.and_then(|git| History::read(git).ok());
    let objects = &Objects::new(git, MAX_READ as u64);
    let past =
        history.as_ref().map(|history| Past { project: resolver.project(), history, objects });
    let timeline = past.map(Timeline::new);

    stale.sort_by_key(path);
    let files = stale.par_chunk_by(|one, other| path(one) == path(other));
    let cases = files.flat_map_iter(|stale| {
        let file = path(&stale[0]).map(|path| FileHistory::new(resolver.workspace, past, path));
        let inquiry = file.map(|file| Inquiry { file, timeline: timeline.as_ref() });
        let case = |&(cited, finding): &Stale<'a>| {
            let plain = Case::unexplained(Change::of(cited.citation, finding)?);
            let case = inquiry.as_ref().and_then(|inquiry| inquiry.case((cited, finding), &plain));
            Some((cited, case.filter(|case| !case.change.has_secret()).unwrap_or(plain)))
        };
        stale.iter().filter_map(case).collect::<Vec<_>>()
    });
    cases.collect::<Vec<_>>().into_iter().collect()
}

impl Inquiry<'_> {
    /// `plain` is as much as the finding tells.
    fn case(&self, (cited, finding): Stale<'_>, plain: &Case) -> Option<Case> {
        let Self { file, timeline } = self;
        let old = file.cited.as_str();
        let Some(path) = &file.path else { return lost_path::removed((*timeline)?, old, cited) };
        let (citation, today) = (redirected(cited.citation, path, None), file.today());
        let rename =
            file.new_path().map(|new| Replacement::Path([old.to_owned(), new.to_string()]));
        if let Some(rename) = &rename
            && (citation.is_about_all_below() || today.as_ref()?.holds(&citation))
        {
            let case = lost_path::renamed((*timeline)?, [old, path.as_str()]);
            // A bare name is the root's file, and any other of that name as well.
            let has_namesake =
                (*timeline)?.past.project.ending_with(old).any(|other| other != path.as_str());
            let is_meant = old.contains('/') || !has_namesake;
            return Some(case.followed_by(is_meant.then_some(citation), rename.clone()));
        }
        let Some(today) = today else {
            return Some(plain.clone().made_by((*timeline)?.first_change(old, cited)));
        };

        let ending = file.ending(&citation);
        let before = ending.as_ref().map(|ending| &*ending.before);
        let comparison = Comparison { citation: &citation, path, before, today: &today };
        let is_gone = name(&citation).is_some()
            && declarations(&citation, &today).is_empty()
            && today.recapture(&citation).is_none();
        let case = match timeline.zip(ending.as_ref()) {
            Some((timeline, ending)) if is_gone => {
                lost_name::case(timeline, &comparison, ending, cited)
            }
            _ => comparison.case(finding),
        };
        let mut case = case.unwrap_or_else(|| plain.clone());
        if let Sequel::Successor(successor) = &mut case.sequel {
            successor.replacements.extend(rename);
        }
        Some(match ending {
            Some(ending) => case.made_by((*timeline)?.commit(Some(ending.change.age))),
            None => self.never_committed(case, cited),
        })
    }

    /// No commit here has the cited evidence, so the note may be true of another branch, or be
    /// ahead of a file that has not changed at all.
    fn never_committed(&self, case: Case, cited: Cited<'_>) -> Case {
        let (Some(timeline), Some(commit), Sequel::Successor(successor)) =
            (self.timeline, cited.commit, &case.sequel)
        else {
            return case;
        };
        if !timeline.has(commit) {
            return Case::unexplained(case.change);
        }
        let is_ahead =
            self.file.at_commit(commit).is_some_and(|then| then.holds(&successor.citation));
        // A value that is only stated need never have been in the file, nor be meant of it.
        let is_only_stated = matches!(cited.citation, Citation::Mention(mention)
            if mention.declared.as_ref().is_some_and(|declared| declared.context.is_none()));
        if is_ahead && is_only_stated {
            return Case::unexplained(case.change);
        }
        case.doubted_if(is_ahead)
    }
}
