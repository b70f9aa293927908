//! Checks Markdown files in place, and reports each line that the repository shows to be outdated.

mod discovery;
mod document;
mod edit;
mod finding;
mod fix;

use std::collections::HashSet;

pub use discovery::{may_be_instructions, with_includes};
use document::Document;
pub use document::read_document;
pub use finding::{Finding, FindingKind, Report};
pub use fix::fix;
use holo_receipts::WorkspacePath;

use crate::paths::parent;
use crate::proof::{Answer, Answers, Outcome, Question, When};
use crate::resolve::{LookupMode, Resolved, Text};
use crate::terms::Sentence;
use crate::{Error, Resolver, proof};

const SPARSE: &str = "this is a sparse checkout, so the files that it leaves out, and what notes \
                      say of their content, were not checked";

impl Resolver<'_> {
    /// Checks the Markdown `files`. With `since`, a git revision, it reports only what the changes
    /// after that revision broke. It writes nothing.
    pub fn check(&self, files: &[WorkspacePath], since: Option<&str>) -> Result<Report, Error> {
        let (mut documents, mut warnings) = (Vec::new(), Vec::new());
        if !self.project().left_out().is_empty() {
            warnings.push(SPARSE.to_owned());
        }
        for path in files.iter().filter(|path| !self.project().is_left_out(path.as_str())) {
            match Document::read(self.workspace, path) {
                Ok(document) => documents.push(document),
                // One odd file is no reason to say nothing of the others.
                Err(odd @ (Error::NotText(_) | Error::TooLarge(_))) if files.len() > 1 => {
                    warnings.push(format!("{odd}, and was not checked"));
                }
                Err(error) => return Err(error),
            }
        }
        let open: Vec<_> =
            documents.iter().flat_map(|document| self.open_terms(document, |_| true)).collect();
        let mut report = self.judge(&documents, &open, since)?;
        report.warnings.splice(..0, warnings);
        Ok(report)
    }

    /// Asks the history about the `open` terms of `documents`.
    fn judge(
        &self,
        documents: &[Document],
        open: &[(&Document, Resolved)],
        since: Option<&str>,
    ) -> Result<Report, Error> {
        let later = since
            .map(|revision| self.workspace.at_revision(revision)?.later_commits())
            .transpose()?;
        let is_new = |when: &When| later.as_ref().is_none_or(|later| when.is_among(later));
        let questions = open.iter().map(|(document, resolved)| {
            Question::new(resolved, &document.text, Some(document.path.as_str()))
        });
        let answers = proof::answer(self, &questions.collect::<Vec<_>>());
        let Answers { each, is_partial } = answers.map_err(holo_evidence::Error::from)?;

        let warnings =
            Vec::from_iter(is_partial.then(|| self.missing_history_warning().to_owned()));
        let files = documents.iter().map(|document| document.path.clone()).collect();
        let mut report = Report { files, is_partial, warnings, ..Report::default() };
        for ((document, resolved), Answer { outcome, written }) in open.iter().zip(each) {
            match outcome {
                Outcome::Outdated(proof) if is_new(&proof.changed) || is_new(&written) => {
                    report.findings.push(Finding::outdated(document, &resolved.term, proof));
                }
                // A part of the history cannot tell when a doubt arose.
                Outcome::Doubt(doubt) if is_new(&written) || is_partial => {
                    report.doubts.push(Finding::doubted(document, &resolved.term, &doubt));
                }
                _ => {}
            }
        }
        // `Type.method` is one finding, even if both have gone.
        for list in [&mut report.findings, &mut report.doubts] {
            list.sort_by_key(|finding| {
                (report.files.iter().position(|file| *file == finding.file), finding.span.start)
            });
            list.dedup_by(|finding, earlier| {
                finding.file == earlier.file && finding.span.start == earlier.span.start
            });
        }
        fix::hold_back_partial(&mut report.findings);
        Ok(report)
    }

    /// The terms that the tree does not account for, in the sentences that are `wanted`.
    fn open_terms<'d>(
        &self,
        document: &'d Document,
        wanted: impl Fn(&Sentence) -> bool,
    ) -> Vec<(&'d Document, Resolved)> {
        let folder = parent(document.path.as_str());
        let text = Text { text: &document.text, folder, headings: &[] };
        let resolved = self.resolve_sentences(text, LookupMode::Check, wanted);
        let open = resolved
            .into_iter()
            .filter(|resolved| resolved.is_open() && document.is_checked(resolved.term.span.start));
        open.map(move |resolved| (document, resolved)).collect()
    }

    fn missing_history_warning(&self) -> &'static str {
        match self.workspace.git() {
            None => {
                "this is not a git repository, so nothing shows whether what is missing was ever here"
            }
            Some(git) if git.is_shallow() => {
                "this is a shallow clone, so what went before its first commit cannot be proved \
                 outdated; `git fetch --unshallow` brings the history"
            }
            Some(_) => {
                "only the latest part of the history could be read, so what went earlier cannot be proved outdated"
            }
        }
    }
}

impl When {
    /// Whether it is one of `commits`, or later still.
    fn is_among(&self, commits: &HashSet<String>) -> bool {
        match self {
            Self::Unknown => false,
            Self::Uncommitted => true,
            Self::In(commit) => commits.contains(&commit.id),
        }
    }
}
