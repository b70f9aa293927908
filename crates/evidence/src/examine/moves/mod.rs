//! Searches other files for evidence that is no longer in its own, and decides whether it moved.
//!
//! `plan` chooses the files, `scan` reads them, and `removal` asks the history whether a match is a
//! move or an old copy.

mod plan;
mod removal;
mod scan;

use holo_receipts::{Citation, WorkspacePath};
use plan::{CUT_SHORT, Plan};
use removal::{Relation, Removals};
use scan::{Match, Matches};

use super::examiner::Examiner;
use crate::citations::{Cited, mention, relocation};
use crate::workspace::Candidates;
use crate::{MAX_FILE_BYTES, Workspace, files};

/// Where evidence is, now that it is not in its file.
pub(crate) enum SearchResult {
    Moved {
        path: WorkspacePath,
        /// The new place, spelled like a citation.
        spelled: String,
    },
    Nowhere,
    /// The reason, as a clause.
    Unknown(String),
}

impl Workspace {
    /// Each piece of evidence that is lost from its file, cited where it has moved to.
    pub fn follow(&self, lost: &[Cited<'_>]) -> Vec<Option<Citation>> {
        let (tree, objects) = (self.work_tree(), self.objects());
        let cite = |(cited, result): (&Cited<'_>, SearchResult)| {
            let SearchResult::Moved { path, .. } = result else { return None };
            let content = self.content(&path, self.entry(&path).ok()?).ok()?;
            relocation::found_in(cited.citation, &content)
        };
        lost.iter().zip(self.examiner(&tree, &objects).search(lost)).map(cite).collect()
    }
}

impl Examiner<'_> {
    pub(crate) fn search(&self, lost: &[Cited<'_>]) -> Vec<SearchResult> {
        if lost.is_empty() {
            return Vec::new();
        }
        let Candidates { mut files, cut_short } = self.tree.candidates();
        files.retain(|file| file.stamp.is_none_or(|stamp| stamp.size <= MAX_FILE_BYTES));
        let mut removals = Removals::new(self);
        let plan = Plan::new(self, &files, lost, &mut removals);
        let matches = self.scan(&files, lost, &plan);

        // Where any file that declares a thing will do, it does not matter since when.
        let matched = lost.iter().zip(&matches).filter(|(_, seen)| !seen.found.is_empty());
        let matched = matched.map(|(cited, _)| cited.citation);
        removals.trace(matched.filter(|citation| !mention::is_shared(citation)));

        let decide = |((cited, matches), &area): ((&Cited<'_>, Matches<'_>), &usize)| {
            let Matches { mut found, unreadable } = matches;
            let name = cited.citation.path().map(|path| files::split(path).1);
            found.sort_by_key(|seen| {
                (Some(files::split(&seen.file.path).1) != name, &seen.file.path)
            });
            let mut doubt = None;
            for Match { file, spelled } in found {
                let relation = if mention::is_shared(cited.citation) {
                    Relation::Successor
                } else {
                    removals.relation(*cited, file).unwrap_or_else(Relation::Unknown)
                };
                match relation {
                    Relation::Successor => {
                        return SearchResult::Moved { path: file.path.clone(), spelled };
                    }
                    Relation::Unrelated => {}
                    Relation::Unknown(why) => {
                        doubt.get_or_insert(format!(
                            "{spelled} may be where it went or an old copy: {why}"
                        ));
                    }
                }
            }
            let gap = (plan.areas[area].gap.clone())
                .or_else(|| unreadable.map(|file| format!("{} cannot be read", file.path)))
                .or_else(|| cut_short.then(|| CUT_SHORT.to_owned()));
            let gap = gap.map(|why| format!("it may have moved: {why}"));
            doubt.or(gap).map_or(SearchResult::Nowhere, SearchResult::Unknown)
        };
        lost.iter().zip(matches).zip(&plan.area_of).map(decide).collect()
    }
}
