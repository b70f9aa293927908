//! Decides where lost evidence went: to another file, nowhere, or it cannot be told.
//!
//! Each citation has its own area to be sought in, whatever else is in the batch.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use holo_receipts::{Citation, WorkspacePath};
use rayon::prelude::*;

use crate::departure::{Departures, Relation};
use crate::examine::Examiner;
use crate::role::Role;
use crate::scan::{Area, Sighting, Sightings};
use crate::tree::{self, Candidate, Candidates};
use crate::{Cited, MAX_FILE_BYTES, Workspace, declared, lost, stamp};

/// Together these keep a search to seconds, even with nothing cached and every file parsed.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 2 * MAX_FILE_BYTES;
const CUT_SHORT: &str = "there are too many files to search";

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
        lost::found_in(cited.citation, &*self.content(&path, self.entry(&path).ok()?).ok()?)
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
        let needs_history = |cited: &Cited<'_>| !declared::is_shared(cited.citation);
        let sighted = lost.iter().zip(&sightings).filter(|(_, seen)| !seen.found.is_empty());
        departures.trace(
            sighted
                .map(|(cited, _)| cited)
                .filter(|cited| needs_history(cited))
                .map(|cited| cited.citation),
        );

        let decide = |((cited, sightings), &area): ((&Cited<'_>, Sightings<'_>), &usize)| {
            let Sightings { mut found, unreadable } = sightings;
            let name = cited.citation.path().map(|path| tree::split(path).1);
            found.sort_by_key(|seen| {
                (Some(tree::split(&seen.file.path).1) != name, &seen.file.path)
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

/// Which files are searched for which evidence.
#[derive(Default)]
struct Plan {
    areas: Vec<Area>,
    /// For each area, why it is not all that had to be searched, if it is not.
    gaps: Vec<Option<String>>,
    /// For each citation, the place of its area.
    area_of: Vec<usize>,
}

impl Plan {
    fn new(
        examiner: &Examiner<'_>,
        files: &[Candidate],
        lost: &[Cited<'_>],
        departures: &mut Departures<'_>,
    ) -> Self {
        let played = vec![OnceLock::new(); files.len()];
        let suits = |role: &Role, at: usize| {
            role.is_kept_in(played[at].get_or_init(|| Role::of_file(files[at].path.as_str())))
        };
        let roles: Vec<_> = lost.iter().map(|cited| Role::of_evidence(cited.citation)).collect();
        // For each role, whether all the files that could play it can be searched.
        let mut is_searchable = HashMap::default();
        for role in &roles {
            is_searchable.entry(role).or_insert_with(|| {
                let all = (0..files.len()).into_par_iter().filter(|&at| suits(role, at));
                let all: Vec<_> = all.take_any(MAX_FILES + 1).collect();
                fits(files, &all) && all.iter().all(|&at| files[at].stamp.is_some())
            });
        }

        // Evidence can only have moved to a file that changed when it left, or later.
        let is_narrowed =
            |at: usize| !is_searchable[&roles[at]] && !declared::is_shared(lost[at].citation);
        let narrowed: Vec<_> = (0..lost.len()).filter(|&at| is_narrowed(at)).collect();
        departures.trace(narrowed.iter().map(|&at| lost[at].citation));
        let uncommitted = (!narrowed.is_empty()).then(|| examiner.tree.uncommitted()).flatten();
        let changed_since = |before: &str| -> Option<HashSet<String>> {
            let committed = examiner.git?.differences(before, &examiner.tree.head()?).ok()?;
            Some(committed.into_iter().map(|file| file.path).chain(uncommitted.clone()?).collect())
        };

        let (mut plan, mut known) = (Self::default(), HashMap::default());
        for (at, cited) in lost.iter().enumerate() {
            let role = &roles[at];
            let before = is_narrowed(at).then(|| departures.before(*cited)).flatten();
            let path = cited.citation.path().filter(|_| !is_searchable[role]);
            let name = path.map(|path| tree::split(path).1);
            let area = known.entry((role, before, name)).or_insert_with_key(|(_, before, _)| {
                let changed = before.as_deref().and_then(changed_since);
                let has_changed = |file: &Candidate| {
                    changed.as_ref().is_none_or(|changed| changed.contains(file.path.as_str()))
                };
                let area =
                    (0..files.len()).filter(|&at| has_changed(&files[at]) && suits(role, at));
                let narrowing = stamp::key(&changed.as_ref().and(before.as_ref()));
                plan.add(files, area.collect(), narrowing, name)
            });
            plan.area_of.push(*area);
        }
        plan
    }

    /// Adds as much of `area` as can be searched. If it is too large, that is the files called `name`.
    fn add(
        &mut self,
        files: &[Candidate],
        mut area: Vec<usize>,
        rule: u128,
        name: Option<&str>,
    ) -> usize {
        let left_out = area.iter().map(|&at| &files[at]).find(|file| file.stamp.is_none());
        let mut gap =
            left_out.map(|file| format!("{} is left out of this sparse checkout", file.path));
        area.retain(|&at| files[at].stamp.is_some());
        let is_cut = !fits(files, &area);
        if is_cut {
            area.retain(|&at| Some(tree::split(&files[at].path).1) == name);
            if !fits(files, &area) {
                area.clear();
            }
            gap = Some(CUT_SHORT.to_owned());
        }
        self.areas.push(Area { rule: stamp::key(&(rule, is_cut, area.is_empty())), files: area });
        self.gaps.push(gap);
        self.areas.len() - 1
    }
}

fn fits(files: &[Candidate], area: &[usize]) -> bool {
    let sizes = area.iter().filter_map(|&at| files[at].stamp).map(|stamp| stamp.size);
    area.len() <= MAX_FILES && sizes.sum::<u64>() <= MAX_BYTES
}
