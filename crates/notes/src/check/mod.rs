//! Checks Markdown files where they lie, and reports each line that the repository has outgrown.

mod discover;
mod document;
mod finding;
mod fix;

use std::collections::HashSet;

use holo_receipts::WorkspacePath;
use serde::Serialize;

use self::document::Document;
pub(crate) use self::document::MAX_DOCUMENT_BYTES;
pub use self::finding::{Finding, FindingKind};
pub use self::fix::fix;
use crate::project::parent;
use crate::proof::{self, Answer, Proof, Question, When};
use crate::resolve::Aim;
use crate::{Error, Resolver, Text};

/// What a check of some documents found.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The documents that were read.
    pub files: Vec<WorkspacePath>,
    /// What is shown to be outdated, in the order of the files and their lines.
    pub findings: Vec<Finding>,
    /// What is missing, with nothing to show that the repository ever had it.
    pub doubts: Vec<Finding>,
    /// What limited the check.
    pub warnings: Vec<String>,
}

impl Resolver<'_> {
    /// Checks the Markdown `files`. With `since`, a git revision, it reports only what the changes
    /// after that revision broke. It writes nothing.
    pub fn check(&self, files: &[WorkspacePath], since: Option<&str>) -> Result<Report, Error> {
        let later = since.map(|it| self.workspace.at_revision(it)?.later_commits()).transpose()?;
        let documents = files.iter().map(|path| Document::read(self.workspace, path));
        let documents: Vec<_> = documents.collect::<Result<_, _>>()?;
        let mut report = Report { files: files.to_vec(), ..Report::default() };
        let t0 = std::time::Instant::now(); // DBG
        let resolve = |document: &Document| {
            let text = Text {
                text: &document.text,
                folder: parent(document.path.as_str()),
                headings: &[],
            };
            let mut resolved = self.resolve(text, Aim::Check);
            resolved.retain(|it| !it.leads.is_empty() && !document.is_silenced(it.term.span.start));
            resolved
        };
        let resolved: Vec<_> = documents.iter().map(resolve).collect();
        let open = documents
            .iter()
            .zip(&resolved)
            .flat_map(|(it, open)| open.iter().map(move |term| (it, term)));
        let questions: Vec<_> = open
            .clone()
            .map(|(it, resolved)| Question::new(resolved, &it.text, Some(it.path.as_str())))
            .collect();
        eprintln!("T resolve {:?} {}", t0.elapsed(), questions.len()); // DBG
        if questions.is_empty() {
            return Ok(report);
        }

        let (answers, saw_everything) = proof::answer(self.project(), &questions);
        for ((document, resolved), answer) in open.zip(answers) {
            match answer {
                Answer::Outdated(proof)
                    if later.as_ref().is_none_or(|later| proof.is_among(later)) =>
                {
                    report.findings.push(Finding::outdated(document, &resolved.term, *proof));
                }
                Answer::Doubt(doubt, written)
                    if later.as_ref().is_none_or(|later| written.is_among(later)) =>
                {
                    report.doubts.push(Finding::doubted(document, &resolved.term, &doubt));
                }
                _ => {}
            }
        }
        for list in [&mut report.findings, &mut report.doubts] {
            list.dedup_by(|later, earlier| {
                (&later.file, &later.span) == (&earlier.file, &earlier.span)
            });
        }
        if !saw_everything && !report.doubts.is_empty() {
            report.warnings.push(self.blind_spot().to_owned());
        }
        Ok(report)
    }

    fn blind_spot(&self) -> &'static str {
        match self.workspace.git() {
            None => "this is not a git repository, so there is no history to prove the doubts by",
            Some(git) if git.is_shallow() => {
                "this is a shallow clone, so the doubts could not be proved or ruled out; \
                 `git fetch --unshallow` brings the history"
            }
            Some(_) => {
                "only the latest part of the history was read, so some doubts may be outdated"
            }
        }
    }
}

impl Proof {
    /// Whether one of `commits`, or an uncommitted edit, changed the thing or wrote the term.
    fn is_among(&self, commits: &HashSet<String>) -> bool {
        self.changed.is_among(commits) || self.written.is_among(commits)
    }
}

impl When {
    fn is_among(&self, commits: &HashSet<String>) -> bool {
        match self {
            Self::Unknown => false,
            Self::Uncommitted => true,
            Self::In(commit) => commits.contains(&commit.id),
        }
    }
}
