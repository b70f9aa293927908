//! Decides where lost evidence went: to another file, nowhere, or it cannot be told.
//!
//! Each citation has its own area to be sought in, whatever else is in the batch.

mod plan;
mod removal;
mod scan;

use holo_receipts::{Citation, WorkspacePath};
use plan::{CUT_SHORT, Plan};
use removal::{Departures, Relation};
use scan::{Sighting, Sightings};

use super::examiner::Examiner;
use crate::citations::{Cited, mention, relocation};
use crate::workspace::Candidates;
use crate::{MAX_FILE_BYTES, Workspace, files};

/// Where evidence is, now that it is not in its file.
pub(crate) enum Whereabouts {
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
    /// Evidence that is lost from its file, cited where it has moved to.
    pub(crate) fn follow(&self, cited: Cited<'_>) -> Option<Citation> {
        let (tree, objects) = (self.work_tree(), self.objects());
        let Whereabouts::Moved { path, .. } =
            self.examiner(&tree, &objects).search(&[cited]).pop()?
        else {
            return None;
        };
        relocation::found_in(cited.citation, &*self.content(&path, self.entry(&path).ok()?).ok()?)
    }
}

impl Examiner<'_> {
    pub(crate) fn search(&self, lost: &[Cited<'_>]) -> Vec<Whereabouts> {
        if lost.is_empty() {
            return Vec::new();
        }
        let Candidates { mut files, cut_short } = self.tree.candidates();
        files.retain(|file| file.stamp.is_none_or(|stamp| stamp.size <= MAX_FILE_BYTES));
        let mut departures = Departures::new(self);
        let plan = Plan::new(self, &files, lost, &mut departures);
        let sightings = self.scan(&files, lost, &plan.areas, &plan.area_of);

        // Where any file that declares a thing will do, it does not matter since when.
        let needs_history = |cited: &Cited<'_>| !mention::is_shared(cited.citation);
        let sighted = lost.iter().zip(&sightings).filter(|(_, seen)| !seen.found.is_empty());
        departures.trace(
            sighted
                .map(|(cited, _)| cited)
                .filter(|cited| needs_history(cited))
                .map(|cited| cited.citation),
        );

        let decide = |((cited, sightings), &area): ((&Cited<'_>, Sightings<'_>), &usize)| {
            let Sightings { mut found, unreadable } = sightings;
            let name = cited.citation.path().map(|path| files::split(path).1);
            found.sort_by_key(|seen| {
                (Some(files::split(&seen.file.path).1) != name, &seen.file.path)
            });
            let mut doubt = None;
            for Sighting { file, spelled } in found {
                let relation = if needs_history(cited) {
                    departures.relation(*cited, file)
                } else {
                    Relation::Successor
                };
                match relation {
                    Relation::Successor => {
                        return Whereabouts::Moved { path: file.path.clone(), spelled };
                    }
                    Relation::Unrelated => {}
                    Relation::Unknown(why) => {
                        doubt.get_or_insert(format!(
                            "{spelled} may be where it went or an old copy: {why}"
                        ));
                    }
                }
            }
            let gap = (plan.gaps[area].clone())
                .or_else(|| unreadable.map(|file| format!("{} cannot be read", file.path)))
                .or_else(|| cut_short.then(|| CUT_SHORT.to_owned()));
            let gap = gap.map(|why| format!("it may have moved: {why}"));
            doubt.or(gap).map_or(Whereabouts::Nowhere, Whereabouts::Unknown)
        };
        lost.iter().zip(sightings).zip(&plan.area_of).map(decide).collect()
    }
}
