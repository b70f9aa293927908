//! Turns a request into a citation of the workspace as it is now.

use holo_receipts::{Citation, EnvFact, Subject};
use holo_syntax::Format;

use super::target::{Selector, Target};
use crate::citations::{PartKind, passage};
use crate::files::{Content, Entry};
use crate::{Error, Workspace};

/// Evidence as a person asks for it. Paths start from the directory the workspace was found from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Request {
    /// A file or a directory, `path:10-14`, `path::Type.method` or `path#a.b[0]`.
    Cite(String),
    /// `path::Type.method`, its body aside.
    Signature(String),
    /// Words in a file.
    Quote {
        /// The file.
        path: String,
        /// The words, spaced in any way.
        text: String,
    },
    /// A path, `path::symbol` or `path#value` that exists.
    Exists(String),
    /// A path, `path::symbol` or `path#value` that does not exist.
    Absent(String),
    /// A fact about the environment.
    Env(EnvFact),
    /// A command that exits 0. Capturing it does not run it.
    Check {
        /// The program and its arguments, quoted as for a POSIX shell.
        command: String,
        /// Globs of the files that its result depends on; none means all of them.
        watch: Vec<String>,
    },
}

impl Workspace {
    /// Cites what `request` names, or says why it cannot, with near matches.
    pub fn capture(&self, request: &Request) -> Result<Citation, Error> {
        match request {
            Request::Cite(typed) => self.cite(&self.existing(typed)?),
            Request::Signature(typed) => {
                let target = self.existing(typed)?;
                let Selector::Symbol(name) = target.selector else {
                    return Err(Error::invalid(typed, "a signature is named as path::symbol"));
                };
                let content = self.content(&target.path, target.entry)?;
                Ok(PartKind::Signature.cite(&content, PartKind::Signature.resolve(&content, name)?))
            }
            Request::Quote { path, text } => {
                let path = self.path(path)?;
                let content = self.content(&path, self.entry(&path)?)?;
                passage::quote(&content, text).map(Citation::Quote)
            }
            Request::Exists(typed) => self.exists(typed).map(Citation::Exists),
            Request::Absent(typed) => self.absent(typed).map(Citation::Absent),
            Request::Env(fact) => Ok(Citation::Env { fact: *fact, value: self.fact(*fact)? }),
            Request::Check { command, watch } => self.capture_check(command, watch),
        }
    }

    /// Cites a target that exists.
    pub(crate) fn cite(&self, target: &Target<'_>) -> Result<Citation, Error> {
        let Target { path, entry, selector } = target;
        if (*entry, *selector) == (Entry::Directory, Selector::Whole) {
            return self.cite_directory(path);
        }
        let content = self.content(path, *entry)?;
        let part = |kind: PartKind, name| Ok(kind.cite(&content, kind.resolve(&content, name)?));
        match *selector {
            Selector::Whole => Ok(Citation::File { file: content.digest, path: path.clone() }),
            Selector::Lines(first, last) => {
                passage::lines(&content, first, last).map(Citation::Lines)
            }
            Selector::Symbol(name) => part(PartKind::Symbol, name),
            Selector::Value(name) if let Some(line) = line_that_sets(&content, name) => {
                passage::lines(&content, line, line).map(Citation::Lines)
            }
            Selector::Value(name) => part(PartKind::Value, name),
        }
    }

    fn existing<'a>(&self, typed: &'a str) -> Result<Target<'a>, Error> {
        let target = self.target(&self.dir, typed)?;
        if target.entry == Entry::Missing { Err(self.missing(&target.path)) } else { Ok(target) }
    }

    fn exists(&self, typed: &str) -> Result<Subject, Error> {
        let Target { path, entry, selector } = self.existing(typed)?;
        let full = |kind: PartKind, name| kind.resolve(&*self.content(&path, entry)?, name);
        match selector {
            Selector::Whole => Ok(Subject::Path(path)),
            Selector::Lines(..) => Err(Error::invalid(typed, NOT_A_SUBJECT)),
            Selector::Symbol(name) => {
                Ok(Subject::Symbol { name: full(PartKind::Symbol, name)?.name, path })
            }
            Selector::Value(name) => {
                Ok(Subject::Value { name: full(PartKind::Value, name)?.name, path })
            }
        }
    }

    fn absent(&self, typed: &str) -> Result<Subject, Error> {
        let Target { path, entry, selector } = self.target(&self.dir, typed)?;
        // The file must exist, or a typo in its name would make a citation that always holds.
        let has = |kind: PartKind, name: &str| {
            if name.is_empty() {
                return Err(Error::invalid(typed, "the name is empty"));
            }
            Ok(!kind.matches(&*self.content(&path, entry)?, name)?.is_empty())
        };
        let (present, subject) = match selector {
            Selector::Whole => (entry != Entry::Missing, Subject::Path(path)),
            Selector::Lines(..) => return Err(Error::invalid(typed, NOT_A_SUBJECT)),
            Selector::Symbol(name) => {
                (has(PartKind::Symbol, name)?, Subject::Symbol { name: name.to_owned(), path })
            }
            Selector::Value(name) => {
                (has(PartKind::Value, name)?, Subject::Value { name: name.to_owned(), path })
            }
        };
        if present { Err(Error::Present { what: subject.to_string() }) } else { Ok(subject) }
    }
}

/// In a file of `key = value` lines, such as `.env.example`, the number of the last one for `key`.
fn line_that_sets(content: &Content, key: &str) -> Option<u32> {
    let text = content.text().ok().filter(|_| Format::of(content.path.as_str()).is_none())?;
    let sets_it = |line: &str| {
        let name = line.split_once('=').map(|(name, _)| name.trim().trim_start_matches("export "));
        name == Some(key)
    };
    (1..).zip(text.lines()).filter(|(_, line)| sets_it(line)).map(|(number, _)| number).last()
}

const NOT_A_SUBJECT: &str = "only a path, a symbol or a value exists or is absent";
