//! Examines a batch of citations, looking at each file once and reading it only if it must.

use foldhash::HashMap;
use holo_receipts::{Citation, Finding};

use super::examiner::Examiner;
use super::files::Group;
use super::moves::Whereabouts;
use crate::Workspace;
use crate::citations::{Cited, Verdict};

impl Workspace {
    /// What has become of each citation's evidence, in the order given. It runs no check.
    pub fn examine(&self, batch: &[Cited<'_>]) -> Vec<Finding> {
        let (tree, objects) = (self.work_tree(), self.objects());
        let examiner = self.examiner(&tree, &objects);
        let mut checks = self.checks();
        let mut findings = examiner.examine(batch, |citation| match citation {
            Citation::Env { fact, value } => self.examine_fact(*fact, value),
            _ => checks.examine(citation),
        });
        self.name_renames(batch, &mut findings);
        findings
    }
}

impl Examiner<'_> {
    /// `pathless` examines the citations that are about no file, once for each distinct one.
    pub(crate) fn examine(
        &self,
        batch: &[Cited<'_>],
        mut pathless: impl FnMut(&Citation) -> Finding,
    ) -> Vec<Finding> {
        let unexamined = Finding::Unavailable { why: String::new() };
        let mut findings = vec![unexamined; batch.len()];
        let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
        let mut answered = HashMap::default();
        let mut directories = Vec::new();
        for (at, &cited @ Cited { citation, .. }) in batch.iter().enumerate() {
            if let Citation::Directory { .. } = citation {
                directories.push(at);
            } else if let Some(path) = citation.path() {
                by_path.entry(path).or_default().push((at, cited));
            } else {
                let finding = answered.entry(citation).or_insert_with(|| pathless(citation));
                findings[at] = finding.clone();
            }
        }

        let cited = |places: &[usize]| places.iter().map(|&at| batch[at]).collect::<Vec<_>>();
        for (&at, finding) in directories.iter().zip(self.examine_directories(&cited(&directories)))
        {
            findings[at] = finding;
        }

        let groups = by_path.into_iter().map(|(path, members)| Group { path, members });
        let mut lost = Vec::new();
        for (at, verdict) in self.judge(groups.collect()) {
            findings[at] = match verdict {
                Verdict::Final(finding) => finding,
                Verdict::Lost(finding) => {
                    lost.push(at);
                    finding
                }
            };
        }

        for (&at, whereabouts) in lost.iter().zip(self.search(&cited(&lost))) {
            match whereabouts {
                Whereabouts::Moved { spelled, .. } => findings[at] = Finding::Moved { to: spelled },
                Whereabouts::Nowhere => {}
                Whereabouts::Unknown(why) => {
                    let why = format!("it is no longer there, and {why}");
                    findings[at] = Finding::Unavailable { why };
                }
            }
        }
        findings
    }
}
