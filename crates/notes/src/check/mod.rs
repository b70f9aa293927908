//! Checks Markdown files in place, and reports each line that the repository shows to be outdated.

mod baseline;
mod discovery;
mod document;
mod edit;
mod finding;
mod fix;

use baseline::Before;
pub use discovery::{may_be_instructions, with_includes};
use document::Document;
pub use document::read_document;
pub use finding::{Finding, FindingKind, Report};
pub use fix::fix;
use holo_git::ChangeSet;
use holo_receipts::WorkspacePath;

use crate::paths::parent;
use crate::proof::{Answer, Answers, Outcome, Question, When};
use crate::resolve::{LookupMode, Resolved, Text};
use crate::terms::Sentence;
use crate::{Error, Resolver, proof};

const SPARSE: &str = "this is a sparse checkout, so the files that it leaves out, and what notes \
                      say of their content, were not checked";

const PARTIAL_CLONE: &str = "this partial clone lacks earlier versions of files, so what they had \
                             cannot be proved outdated; `git fetch --refetch --no-filter` brings them";

/// A term that the tree does not account for, and its document.
type OpenTerm<'d> = (&'d Document, Resolved);

impl Resolver<'_> {
    /// Checks the Markdown `files`. With `since`, a git revision, it reports only what the changes
    /// after that revision broke. It writes nothing.
    pub fn check(&self, files: &[WorkspacePath], since: Option<&str>) -> Result<Report, Error> {
        self.check_changes(files, &self.workspace.changes_since(since)?)
    }

    /// Reports what `changes` broke in the Markdown `files`. Make the resolver with
    /// [`Resolver::after`], so that it reads the files that they leave.
    pub fn check_changes(
        &self,
        files: &[WorkspacePath],
        changes: &ChangeSet,
    ) -> Result<Report, Error> {
        let (mut documents, mut warnings) = (Vec::new(), Vec::new());
        if !self.project().left_out().is_empty() {
            warnings.push(SPARSE.to_owned());
        }
        for path in files.iter().filter(|path| !self.project().is_left_out(path.as_str())) {
            match Document::read(&self.source, path) {
                Ok(document) => documents.push(document),
                // One odd file is no reason to say nothing of the others.
                Err(odd @ (Error::NotText(_) | Error::TooLarge(_))) if files.len() > 1 => {
                    warnings.push(format!("{odd}, and was not checked"));
                }
                Err(error) => return Err(error),
            }
        }
        let mut report = self.judge(&documents, changes)?;
        report.warnings.splice(..0, warnings);
        Ok(report)
    }

    /// Asks the history about the terms of `documents` that `changes` may have broken.
    fn judge(&self, documents: &[Document], changes: &ChangeSet) -> Result<Report, Error> {
        let mut open: Vec<_> =
            documents.iter().flat_map(|document| self.open_terms(document, |_| true)).collect();
        let (mut before, mut lacks_content) = (vec![Before::Unwritten; open.len()], false);
        for base in &changes.bases {
            if open.is_empty() {
                break;
            }
            let baseline = self.baseline(&base.fork, documents, &open)?;
            lacks_content |= baseline.lacks_content;
            let least = before.into_iter().zip(baseline.each).map(|(one, other)| one.min(other));
            let terms = open.into_iter().zip(least);
            (open, before) = terms.filter(|&(_, before)| before != Before::Missing).unzip();
        }

        let questions = open.iter().zip(&before);
        let questions =
            questions.map(|(term, before)| question(term).held_in_base(*before == Before::Present));
        let answers = self.ask(questions, changes)?;
        let lacks_content = lacks_content || answers.lacks_content;
        let is_cut_off = changes.bases.iter().any(|base| base.is_cut_off);
        // A new line may name something that went before the base.
        let mut terms = before.iter().zip(&answers.each);
        let is_unsettled = terms.any(|(before, answer)| before.is_sound() && !answer.is_dated());
        let lacks_commits =
            answers.lacks_commits && (changes.bases.is_empty() || is_cut_off || is_unsettled);
        let outcomes = open.iter().zip(before).zip(answers.each);
        let outcomes = outcomes.filter_map(|((open, before), answer)| {
            let is_doubt = lacks_content && matches!(answer.outcome, Outcome::Doubt(_));
            let is_new = before.is_sound() || answer.is_changed_by(changes);
            (is_new || is_doubt).then_some((open, answer.outcome))
        });
        let limits = [
            lacks_commits.then(|| self.missing_history_warning(is_cut_off)),
            lacks_content.then_some(PARTIAL_CLONE),
        ];
        let warnings = limits.into_iter().flatten().map(str::to_owned).collect();
        let is_partial = lacks_commits || lacks_content;
        Ok(Report { is_partial, warnings, ..report(documents, outcomes) })
    }

    fn ask<'q>(
        &self,
        questions: impl Iterator<Item = Question<'q>>,
        changes: &ChangeSet,
    ) -> Result<Answers, Error> {
        let answers = proof::answer(self, &questions.collect::<Vec<_>>(), changes);
        Ok(answers.map_err(holo_evidence::Error::from)?)
    }

    /// The terms that the tree does not account for, in the sentences that are `wanted`.
    fn open_terms<'d>(
        &self,
        document: &'d Document,
        wanted: impl Fn(&Sentence) -> bool,
    ) -> Vec<OpenTerm<'d>> {
        let folder = parent(document.path.as_str());
        let text = Text { text: &document.text, folder, headings: &[] };
        let resolved = self.resolve_sentences(text, LookupMode::Check, wanted);
        let open = resolved
            .into_iter()
            .filter(|resolved| resolved.is_open() && document.is_checked(resolved.term.span.start));
        open.map(move |resolved| (document, resolved)).collect()
    }

    fn missing_history_warning(&self, is_cut_off: bool) -> &'static str {
        match self.workspace.git() {
            None => {
                "this is not a git repository, so nothing shows whether what is missing was ever here"
            }
            Some(_) if is_cut_off => {
                "this shallow clone lacks commits after the base, so only the files were compared, \
                 and the base's own later changes may be blamed; `git fetch --unshallow` brings them"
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

impl Answer {
    /// Whether the term is outdated, and one of `changes` changed what it names.
    fn is_changed_by(&self, changes: &ChangeSet) -> bool {
        matches!(&self.outcome, Outcome::Outdated(proof) if proof.changed.is_among(changes))
    }

    /// Whether the term is outdated, and it is known since when.
    fn is_dated(&self) -> bool {
        matches!(&self.outcome, Outcome::Outdated(proof) if !matches!(proof.changed, When::Unknown))
    }
}

impl When {
    fn is_among(&self, changes: &ChangeSet) -> bool {
        match self {
            Self::Unknown => false,
            Self::Uncommitted | Self::Unfetched => true,
            Self::In(commit) => changes.includes(&commit.id),
        }
    }
}

fn question<'a>((document, resolved): &'a OpenTerm<'_>) -> Question<'a> {
    Question::new(resolved, &document.text, Some(document.path.as_str()))
}

/// The findings and doubts among `outcomes`, in the order of the `documents` and their lines.
fn report<'a>(
    documents: &[Document],
    outcomes: impl Iterator<Item = (&'a OpenTerm<'a>, Outcome)>,
) -> Report {
    let files = documents.iter().map(|document| document.path.clone()).collect();
    let mut report = Report { files, ..Report::default() };
    for ((document, Resolved { term, .. }), outcome) in outcomes {
        match outcome {
            Outcome::Outdated(proof) => {
                report.findings.push(Finding::outdated(document, term, proof));
            }
            Outcome::Doubt(doubt) => report.doubts.push(Finding::doubted(document, term, &doubt)),
            Outcome::Nothing => {}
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
    report
}
