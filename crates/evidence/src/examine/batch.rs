//! Examines a batch of citations: hands each to the code for its kind, and collects the findings.

use foldhash::HashMap;
use holo_receipts::Finding;

use super::examiner::Examiner;
use super::files::Group;
use super::moves::SearchResult;
use crate::Workspace;
use crate::citations::{Check, Cited, Judgement, Source};

impl Workspace {
    /// What has become of each citation's evidence, in the order given. It runs no check.
    pub fn examine(&self, batch: &[Cited<'_>]) -> Vec<Finding> {
        let (tree, objects) = (self.work_tree(), self.objects());
        let mut checks = self.checks();
        let mut findings =
            self.examiner(&tree, &objects).examine(batch, |check| checks.examine(check));
        self.name_renames(batch, &mut findings);
        findings
    }
}

impl Examiner<'_> {
    /// `last_result` gives the finding of a command check. It is called once for each distinct one.
    pub(crate) fn examine(
        &self,
        batch: &[Cited<'_>],
        mut last_result: impl FnMut(Check<'_>) -> Finding,
    ) -> Vec<Finding> {
        let unexamined = Finding::Unavailable { why: String::new() };
        let mut findings = vec![unexamined; batch.len()];
        let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
        let (mut facts, mut results) = (HashMap::default(), HashMap::default());
        let mut directories = Vec::new();
        for (at, &cited) in batch.iter().enumerate() {
            match Source::of(cited.citation) {
                Source::Path(path) => by_path.entry(path).or_default().push((at, cited)),
                Source::Directory(_) => directories.push(at),
                Source::Environment(fact, was) => {
                    findings[at] = facts
                        .entry((fact, was))
                        .or_insert_with(|| self.workspace.examine_fact(fact, was))
                        .clone();
                }
                Source::Command(check) => {
                    findings[at] =
                        results.entry(check).or_insert_with(|| last_result(check)).clone();
                }
            }
        }

        let cited = |places: &[usize]| places.iter().map(|&at| batch[at]).collect::<Vec<_>>();
        for (&at, finding) in directories.iter().zip(self.examine_directories(&cited(&directories)))
        {
            findings[at] = finding;
        }

        let groups = by_path.into_iter().map(|(path, members)| Group { path, members });
        let mut lost = Vec::new();
        for (at, judgement) in self.judge(groups.collect()) {
            if matches!(judgement, Judgement::Lost(_)) {
                lost.push(at);
            }
            let (Judgement::Final(finding) | Judgement::Lost(finding)) = judgement;
            findings[at] = finding;
        }

        for (&at, result) in lost.iter().zip(self.search(&cited(&lost))) {
            match result {
                SearchResult::Moved { spelled, .. } => {
                    findings[at] = Finding::Moved { to: spelled }
                }
                SearchResult::Nowhere => {}
                SearchResult::Unknown(why) => {
                    let why = format!("it is no longer there, and {why}");
                    findings[at] = Finding::Unavailable { why };
                }
            }
        }
        findings
    }
}
