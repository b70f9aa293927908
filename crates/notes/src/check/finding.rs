//! The report of a check, and the wording of each outdated or doubtful term in it.

use std::ops::Range;
use std::sync::Arc;

use holo_receipts::{DeclaredKind, Mention, WorkspacePath};
use holo_text::credential;
use serde::Serialize;

use super::document::Document;
use crate::proof::{Doubt, Fate, Proof, When};
use crate::terms::Term;

/// A term in a document, and what is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The document, from the workspace root.
    pub file: WorkspacePath,
    /// The term's own line, counted from 1.
    pub line: usize,
    /// Where it starts there, in characters counted from 1.
    pub column: usize,
    /// The term as it is written.
    pub term: String,
    /// What sort of thing it names.
    pub kind: FindingKind,
    /// What it was and is now, as a sentence.
    pub message: String,
    /// The full id of the commit that changed it, unless that is unknown or not committed yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// When it changed, for a person: that commit's short id, day and subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// What to write in the term's place, where there is one clear answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// The file or folder that it was about, if that is known.
    #[serde(skip)]
    pub subject: Option<WorkspacePath>,
    /// The whole line.
    #[serde(skip)]
    pub source_line: Arc<str>,
    /// The term's bytes in the document's text.
    #[serde(skip)]
    pub(super) span: Range<usize>,
    /// Whether the suggestion is sure enough to be applied unread.
    #[serde(rename = "fixable")]
    pub is_fixable: bool,
}

/// What sort of thing a term names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FindingKind {
    /// A file or a folder.
    Path,
    /// A definition in source code.
    Symbol,
    /// A script, a program or a subcommand.
    Command,
    /// An environment variable.
    Variable,
    /// A dependency.
    Dependency,
    /// The version of a dependency or a toolchain.
    Version,
    /// The value of a constant or a setting.
    Value,
}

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
    /// Whether some of the history was missing, so that a doubt may well be outdated.
    #[serde(rename = "partial_history")]
    pub is_partial: bool,
    /// What limited the check.
    pub warnings: Vec<String>,
}

impl FindingKind {
    /// Its name, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Symbol => "symbol",
            Self::Command => "command",
            Self::Variable => "variable",
            Self::Dependency => "dependency",
            Self::Version => "version",
            Self::Value => "value",
        }
    }

    fn of(mention: &Mention) -> Self {
        let Some(declared) = &mention.declared else { return Self::Path };
        match (&declared.kind, &declared.value) {
            (DeclaredKind::Dependency | DeclaredKind::Toolchain, Some(_)) => Self::Version,
            (DeclaredKind::Dependency | DeclaredKind::Toolchain, None) => Self::Dependency,
            (DeclaredKind::Setting, _) | (_, Some(_)) => Self::Value,
            (DeclaredKind::Definition, None) => Self::Symbol,
            (DeclaredKind::Variable, None) => Self::Variable,
            (DeclaredKind::Script(_) | DeclaredKind::Program | DeclaredKind::Subcommand, None) => {
                Self::Command
            }
        }
    }
}

impl Finding {
    pub(super) fn outdated(document: &Document, term: &Term, proof: Proof) -> Self {
        let Proof { mention, fate, changed } = proof;
        let (path, thing) = (&mention.path, describe(&mention));
        let within = |preposition| {
            mention.declared.as_ref().map_or(String::new(), |_| format!(" {preposition} {path}"))
        };
        let is_guess = matches!(fate, Fate::Misplaced { .. } | Fate::Diverged(_));
        let (message, suggestion) = match fate {
            Fate::Removed => (format!("{thing} was removed{}", within("from")), None),
            Fate::Renamed { to, spelled } => {
                (format!("{thing}{} was renamed to `{to}`", within("in")), spelled)
            }
            Fate::Changed(now) | Fate::Diverged(now) => match shown(&mention, now) {
                Some(now) => {
                    (format!("{thing} in {path} was {}, and is now {now}", term.text), Some(now))
                }
                None => (format!("{thing} in {path} is no longer {}", term.text), None),
            },
            Fate::Misplaced { at, spelled: None } => {
                (format!("there is no {thing}; the repository has had that file as `{at}`"), None)
            }
            Fate::Misplaced { at, spelled } => {
                (format!("there is no {thing}; that file is `{at}`"), spelled)
            }
            Fate::Lacking => (format!("{path} has no script `{}`", term.text), None),
        };
        let (commit, change) = match changed {
            When::Unknown => (None, None),
            When::Uncommitted => (None, Some("an edit that is not committed yet".to_owned())),
            When::Unfetched => (None, Some("a commit that this shallow clone lacks".to_owned())),
            When::In(commit) => (
                Some(commit.id.clone()),
                Some(format!("{:.8} ({}, {})", commit.id, commit.date, commit.subject)),
            ),
        };
        let is_fixable = suggestion.is_some() && !is_guess;
        let finding = Self::new(document, term, FindingKind::of(&mention), message);
        Self { commit, change, suggestion, subject: Some(mention.path), is_fixable, ..finding }
    }

    pub(super) fn doubted(document: &Document, term: &Term, doubt: &Doubt) -> Self {
        let text = &term.text;
        let (kind, message) = match doubt {
            Doubt::Path => (FindingKind::Path, format!("there is no `{text}`")),
            Doubt::Definition => (FindingKind::Symbol, format!("nothing here defines `{text}`")),
            Doubt::Script => (FindingKind::Command, format!("no script `{text}` was found")),
            Doubt::Value(changed) => {
                let (thing, path) = (describe(&changed.mention), &changed.mention.path);
                let now = shown(&changed.mention, changed.now.clone())
                    .map_or(String::new(), |now| format!("{now}, "));
                (FindingKind::of(&changed.mention), format!("{thing} in {path} is {now}not {text}"))
            }
        };
        Self::new(document, term, kind, message)
    }

    fn new(document: &Document, term: &Term, kind: FindingKind, message: String) -> Self {
        let (line, start) = document.line_at(term.span.start);
        Self {
            file: document.path.clone(),
            line,
            column: document.text[start..term.span.start].chars().count() + 1,
            term: term.text.clone(),
            kind,
            message,
            commit: None,
            change: None,
            suggestion: None,
            subject: None,
            source_line: Arc::clone(document.line(line)),
            span: term.span.clone(),
            is_fixable: false,
        }
    }
}

fn describe(mention: &Mention) -> String {
    match &mention.declared {
        None => format!("`{}`", mention.path),
        Some(declared) if declared.value.is_some() || declared.kind == DeclaredKind::Definition => {
            format!("`{}`", declared.name)
        }
        Some(declared) => format!("the {} `{}`", declared.kind.noun(), declared.name),
    }
}

/// A value, unless it looks like a credential or would not fit in a line.
fn shown(mention: &Mention, value: String) -> Option<String> {
    let name = &mention.declared.as_ref()?.name;
    (credential::find(&format!("{name} = {value}")).is_none() && !value.contains('\n'))
        .then_some(value)
}
