//! A citation: one piece of a claim's evidence, as it was captured. `holo-evidence` checks it.

use std::fmt;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::{Finding, Mention, Part, Passage, Status, WorkspacePath};

/// One piece of evidence.
///
/// `file` is the digest of the whole file at the time, line endings aside. While it is unchanged
/// there is nothing to parse, and it recognises the file under a new name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Citation {
    /// Holds while the file's content is the same.
    File {
        /// The digest of the content.
        file: Digest,
        /// Where it was.
        path: WorkspacePath,
    },
    /// Holds while these whole lines are still there, on any line, spacing aside.
    Lines(Passage),
    /// Holds while these words are still there, spacing aside.
    Quote(Passage),
    /// Holds while a definition has the same syntax tree.
    Symbol(Part),
    /// Holds while a definition has the same syntax tree, its body aside.
    Signature(Part),
    /// Holds while a value in a JSON, TOML or YAML file is the same.
    Value(Part),
    /// Holds while the subject exists.
    Exists(Subject),
    /// Holds while the subject does not exist.
    Absent(Subject),
    /// Holds while a fact about the environment is the same.
    Env {
        /// Which fact.
        fact: EnvFact,
        /// What it was.
        value: String,
    },
    /// Holds while a command exits 0. It runs only where a person has allowed it.
    Check {
        /// The program and its arguments; no shell reads them.
        argv: Vec<String>,
        /// Globs of the files that the result depends on. Empty means the whole workspace.
        watch: Vec<String>,
    },
    /// Stands while something that the claim's text names exists, with the value that it states.
    Mention(Mention),
    /// Holds while a directory has the same files with the same content, ignored ones aside.
    Directory {
        /// One digest of all the names and contents.
        digest: Digest,
        /// How many files it had, at any depth.
        files: u32,
        /// Where it was.
        path: WorkspacePath,
    },
}

/// Something that can exist or not.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Subject {
    /// A file or directory.
    Path(WorkspacePath),
    /// A definition in a source file.
    Symbol {
        /// `Type.method`.
        name: String,
        /// The source file.
        path: WorkspacePath,
    },
    /// A value in a JSON, TOML or YAML file.
    Value {
        /// `a.b[0]`.
        name: String,
        /// The data file.
        path: WorkspacePath,
    },
}

/// A fact about where holo is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EnvFact {
    /// The operating system.
    Os,
    /// The processor architecture.
    Arch,
    /// The host's name.
    Host,
    /// The git branch that is checked out.
    Branch,
}

/// The kinds of [`Citation`], as replies name them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is the variant of that name")]
pub enum CitationKind {
    File,
    Directory,
    Lines,
    Quote,
    Symbol,
    Signature,
    Value,
    Exists,
    Absent,
    Env,
    Check,
}

impl Citation {
    /// The file or directory it is about, if any.
    pub fn path(&self) -> Option<&WorkspacePath> {
        match self {
            Self::File { path, .. } | Self::Directory { path, .. } => Some(path),
            Self::Lines(passage) | Self::Quote(passage) => Some(&passage.path),
            Self::Symbol(part) | Self::Signature(part) | Self::Value(part) => Some(&part.path),
            Self::Exists(subject) | Self::Absent(subject) => Some(subject.path()),
            Self::Mention(mention) => Some(&mention.path),
            Self::Env { .. } | Self::Check { .. } => None,
        }
    }

    /// What it alone makes of a claim, given what was found. That a thing which the text names
    /// exists says nothing of the rest of the text, so the claim is then only `anchored`.
    pub fn status(&self, finding: &Finding) -> Status {
        let is_bare_name = matches!(self, Self::Mention(mention) if mention.value().is_none());
        match finding.status() {
            Status::Holds if is_bare_name => Status::Anchored,
            status => status,
        }
    }

    /// The text it copied out of the workspace, if any.
    pub fn captured(&self) -> Option<&str> {
        match self {
            Self::Lines(passage) | Self::Quote(passage) => Some(&passage.text),
            Self::Symbol(part) | Self::Signature(part) | Self::Value(part) => Some(&part.excerpt),
            Self::Env { value, .. } => Some(value),
            Self::Mention(mention) => mention.value(),
            Self::File { .. }
            | Self::Directory { .. }
            | Self::Exists(_)
            | Self::Absent(_)
            | Self::Check { .. } => None,
        }
    }

    /// The name that the captured value stands under, which can show it to be a credential.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Value(part) => Some(&part.name),
            Self::Mention(mention) => Some(&mention.declared.as_ref()?.name),
            Self::File { .. }
            | Self::Directory { .. }
            | Self::Lines(_)
            | Self::Quote(_)
            | Self::Symbol(_)
            | Self::Signature(_)
            | Self::Exists(_)
            | Self::Absent(_)
            | Self::Env { .. }
            | Self::Check { .. } => None,
        }
    }

    /// The path that it cites, and the name of the definition or value there.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let name = match self {
            Self::Symbol(part) | Self::Signature(part) | Self::Value(part) => Some(&part.name),
            Self::Exists(subject) | Self::Absent(subject) => subject.name(),
            Self::Mention(mention) => mention.declared.as_ref().map(|declared| &declared.name),
            Self::File { .. }
            | Self::Directory { .. }
            | Self::Lines(_)
            | Self::Quote(_)
            | Self::Env { .. }
            | Self::Check { .. } => None,
        };
        self.path().map(WorkspacePath::as_str).into_iter().chain(name.map(String::as_str))
    }

    /// Whether it is about a whole path, and so about any file below that.
    pub fn is_about_all_below(&self) -> bool {
        matches!(self, Self::Directory { .. } | Self::Exists(Subject::Path(_)))
            || matches!(self, Self::Mention(mention) if mention.declared.is_none())
    }

    /// The definition or value that it cites, if it cites one.
    pub fn part(&self) -> Option<&Part> {
        let (Self::Symbol(part) | Self::Signature(part) | Self::Value(part)) = self else {
            return None;
        };
        Some(part)
    }

    /// Its kind. A mention is called by what it checks: `value` or `exists`.
    pub fn kind(&self) -> CitationKind {
        match self {
            Self::File { .. } => CitationKind::File,
            Self::Directory { .. } => CitationKind::Directory,
            Self::Lines(_) => CitationKind::Lines,
            Self::Quote(_) => CitationKind::Quote,
            Self::Symbol(_) => CitationKind::Symbol,
            Self::Signature(_) => CitationKind::Signature,
            Self::Value(_) => CitationKind::Value,
            Self::Mention(mention) if mention.value().is_some() => CitationKind::Value,
            Self::Exists(_) | Self::Mention(_) => CitationKind::Exists,
            Self::Absent(_) => CitationKind::Absent,
            Self::Env { .. } => CitationKind::Env,
            Self::Check { .. } => CitationKind::Check,
        }
    }
}

impl Subject {
    /// The path itself, or the file that holds the symbol or value.
    pub fn path(&self) -> &WorkspacePath {
        match self {
            Self::Path(path) | Self::Symbol { path, .. } | Self::Value { path, .. } => path,
        }
    }

    fn name(&self) -> Option<&String> {
        match self {
            Self::Path(_) => None,
            Self::Symbol { name, .. } | Self::Value { name, .. } => Some(name),
        }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, .. } => write!(f, "{path}"),
            Self::Directory { path, .. } => write!(f, "{path}/"),
            Self::Lines(Passage { path, first, last, .. }) if first == last => {
                write!(f, "{path}:{first}")
            }
            Self::Lines(Passage { path, first, last, .. }) => write!(f, "{path}:{first}-{last}"),
            Self::Quote(Passage { path, first, .. }) => write!(f, "quote in {path}:{first}"),
            Self::Symbol(Part { path, name, .. }) => write!(f, "{path}::{name}"),
            Self::Signature(Part { path, name, .. }) => write!(f, "signature of {path}::{name}"),
            Self::Value(Part { path, name, .. }) => write!(f, "{path}#{name}"),
            Self::Exists(subject) => write!(f, "{subject} exists"),
            Self::Absent(subject) => write!(f, "{subject} is absent"),
            Self::Env { fact, .. } => write!(f, "env {fact}"),
            Self::Check { argv, .. } => write!(f, "check `{}`", argv.join(" ")),
            Self::Mention(mention) => mention.fmt(f),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "{path}"),
            Self::Symbol { path, name } => write!(f, "{path}::{name}"),
            Self::Value { path, name } => write!(f, "{path}#{name}"),
        }
    }
}

impl fmt::Display for EnvFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
