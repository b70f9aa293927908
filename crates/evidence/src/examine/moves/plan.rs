//! Chooses the files to search for each citation. The choice does not depend on the other citations
//! in the batch.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::removal::Removals;
use crate::citations::{Cited, mention};
use crate::examine::examiner::Examiner;
use crate::files::{Role, stamp};
use crate::workspace::Candidate;
use crate::{MAX_FILE_BYTES, files};

/// Together these keep a search to seconds, even with nothing cached and every file parsed.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 2 * MAX_FILE_BYTES;
pub(crate) const CUT_SHORT: &str = "there are too many files to search";

/// Which files are searched for which evidence.
#[derive(Default)]
pub(crate) struct Plan {
    pub(super) areas: Vec<Area>,
    /// For each citation, the place of its area.
    pub(super) area_of: Vec<usize>,
}

/// The files that some evidence is looked for in.
pub(crate) struct Area {
    /// Their places among all the files, in ascending order.
    pub(crate) files: Vec<usize>,
    /// A hash of how they were chosen. Under one rule, an unchanged file stays in or out.
    pub(crate) rule: u128,
    /// Why it is not all that had to be searched, if it is not.
    pub(crate) gap: Option<String>,
}

impl Plan {
    pub(crate) fn new(
        examiner: &Examiner<'_>,
        files: &[Candidate],
        lost: &[Cited<'_>],
        removals: &mut Removals<'_>,
    ) -> Self {
        let played = vec![OnceLock::new(); files.len()];
        let suits = |role: &Role, at: usize| {
            role.is_kept_in(played[at].get_or_init(|| Role::of_file(files[at].path.as_str())))
        };
        let roles: Vec<_> = lost.iter().map(|cited| Role::of_evidence(cited.citation)).collect();
        // For each role, whether all the files that suit it can be searched.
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
            |at: usize| !is_searchable[&roles[at]] && !mention::is_shared(lost[at].citation);
        let narrowed: Vec<_> = (0..lost.len()).filter(|&at| is_narrowed(at)).collect();
        removals.trace(narrowed.iter().map(|&at| lost[at].citation));
        let uncommitted = (!narrowed.is_empty()).then(|| examiner.tree.uncommitted()).flatten();
        let changed_since = |before: &str| -> Option<HashSet<String>> {
            let committed =
                examiner.workspace.git()?.differences(before, &examiner.tree.head()?).ok()?;
            Some(committed.into_iter().map(|file| file.path).chain(uncommitted.clone()?).collect())
        };

        let (mut plan, mut known) = (Self::default(), HashMap::default());
        for (at, cited) in lost.iter().enumerate() {
            let role = &roles[at];
            let before = is_narrowed(at).then(|| removals.before(*cited)).flatten();
            let path = cited.citation.path().filter(|_| !is_searchable[role]);
            let name = path.map(|path| files::split(path).1);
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
            area.retain(|&at| Some(files::split(&files[at].path).1) == name);
            if !fits(files, &area) {
                area.clear();
            }
            gap = Some(CUT_SHORT.to_owned());
        }
        let rule = stamp::key(&(rule, is_cut, area.is_empty()));
        self.areas.push(Area { files: area, rule, gap });
        self.areas.len() - 1
    }
}

fn fits(files: &[Candidate], area: &[usize]) -> bool {
    let sizes = area.iter().filter_map(|&at| files[at].stamp).map(|stamp| stamp.size);
    area.len() <= MAX_FILES && sizes.sum::<u64>() <= MAX_BYTES
}
