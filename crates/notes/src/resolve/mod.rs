//! Looks up each term of a note in the project as it is now.
//!
//! A term that is not there leaves a lead, which `proof` follows into the history.

mod clause;
mod command;
mod described;
mod folders;
mod identifier;
mod name;
mod package;
pub(crate) mod path;
mod script;
mod value;

use std::cell::OnceCell;
use std::sync::OnceLock;

use holo_evidence::Workspace;
use holo_receipts::Mention;
use holo_syntax::Declaration;

use crate::project::Project;
use crate::terms::spelling::is_word_char;
use crate::terms::{self, Reading, Sentence, Stance, Term};

/// Finds what notes name in one workspace.
///
/// It remembers what it has read, so make a new one when the files may have changed.
#[derive(Debug)]
pub struct Resolver<'w> {
    pub(crate) workspace: &'w Workspace,
    project: OnceLock<Project<'w>>,
}

/// A text to resolve, and where it stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Text<'a> {
    /// The text, which may be Markdown.
    pub text: &'a str,
    /// The folder that it was written in, from the workspace root.
    pub folder: &'a str,
    /// The headings above it, outermost first.
    pub headings: &'a [String],
}

/// Why terms are being looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// To cite those that are there, which takes the very definition.
    Bind,
    /// To cite those that are gone as well.
    BindOlder,
    /// To find those that are gone, so a name that is plainly in use needs no parsing.
    Check,
}

/// A term, and what came of looking it up.
pub(crate) struct Resolved {
    pub(crate) term: Term,
    /// What it names, if that exists and is one thing.
    pub(crate) found: Option<Mention>,
    /// What it may once have named.
    pub(crate) leads: Vec<Lead>,
}

/// What came of one reading of a term.
enum Lookup {
    /// It exists. There is nothing to cite if it is ambiguous, or is not the project's own.
    Present(Option<Mention>),
    Missing(Vec<Lead>),
}

pub(crate) enum Lead {
    Path(path::MissingPath),
    Declaration(Box<Sought>),
}

/// A declaration to look for in older versions of the files.
pub(crate) struct Sought {
    /// A file that declares it has one of these words, in lower case. Every file has the empty one.
    pub(crate) words: Vec<String>,
    pub(crate) among: Among,
    pub(crate) is_it: Box<Test>,
    /// Whether the name is common, so that it must have been declared while the note had it.
    pub(crate) must_be_contemporary: bool,
    /// What it is now, if only its value differs.
    pub(crate) changed: Option<Changed>,
    /// A test's or an example's definition of the name. It is meant unless the product had one.
    pub(crate) stand_in: Option<Mention>,
    /// What to make of it if the history does not have it either.
    pub(crate) unproved: Unproved,
}

/// Whether a declaration, in the file at a path, is the one.
type Test = dyn Fn(&str, &Declaration) -> bool + Send + Sync;

/// Where a declaration is sought.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Among {
    /// The definitions of this name, in this type or module if one is given.
    Definitions {
        name: String,
        owner: Option<String>,
        /// Whether a test's definition counts too.
        in_tests: bool,
    },
    Variables,
    Subcommands,
    Manifests,
    /// All that one file declares.
    File {
        path: String,
        is_definition: bool,
    },
}

/// A value that is not what the note states.
#[derive(Debug, Clone)]
pub(crate) struct Changed {
    /// The declaration today, with the note's value.
    pub(crate) mention: Mention,
    pub(crate) now: String,
    /// Whether the note says outright that this is its value.
    pub(crate) is_stated_outright: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Unproved {
    /// It is probably not the project's.
    Nothing,
    Doubt,
    /// This manifest plainly lacks the script, which is proof enough.
    Lacking(Mention),
}

/// What a lookup needs to know.
#[derive(Clone, Copy)]
struct Scope<'a> {
    project: &'a Project<'a>,
    note: Text<'a>,
    sentence: &'a Sentence,
    /// See [`Scope::folders`].
    folders: &'a OnceCell<Vec<String>>,
    aim: Aim,
}

impl<'w> Resolver<'w> {
    /// A resolver that has read nothing yet.
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace, project: OnceLock::new() }
    }

    pub(crate) fn project(&self) -> &Project<'w> {
        self.project.get_or_init(|| Project::list(self.workspace))
    }

    /// Each term that the note does not deny, in order.
    pub(crate) fn resolve(&self, note: Text<'_>, aim: Aim) -> Vec<Resolved> {
        let mut resolved = Vec::new();
        for sentence in &terms::sentences(note.text, note.headings) {
            let folders = &OnceCell::new();
            let scope = Scope { project: self.project(), note, sentence, folders, aim };
            let terms = sentence.terms.iter().filter(|term| term.stance != Stance::Denied);
            resolved.extend(terms.map(|term| scope.resolve(term)));
        }
        resolved
    }
}

impl<'a> Scope<'a> {
    fn resolve(self, term: &'a Term) -> Resolved {
        let (mut leads, mut is_present) = (Vec::new(), false);
        for reading in &term.readings {
            match self.look_up(term, reading) {
                // Another reading may yet give something to cite.
                Lookup::Present(None) if self.aim != Aim::Check => is_present = true,
                Lookup::Present(found) => {
                    return Resolved { term: term.clone(), found, leads: Vec::new() };
                }
                Lookup::Missing(more) => leads.extend(more),
            }
        }
        if is_present || term.stance == Stance::Placeholder {
            leads.clear();
        }
        let found = leads.iter().find_map(|lead| match lead {
            Lead::Path(path) => path.stand_in(),
            Lead::Declaration(sought) => sought.stand_in.clone(),
        });
        Resolved { term: term.clone(), found, leads }
    }

    fn look_up(self, term: &'a Term, reading: &Reading) -> Lookup {
        match reading {
            Reading::Path(path) => self.path(term, &path.start),
            Reading::Name { is_called } => self.name(term, *is_called),
            Reading::Selected { file } => self.selected(term, file),
            Reading::Script(script) => self.script(term, script),
            Reading::Program => self.program(term),
            Reading::Subcommand { after } => self.subcommand(term, after),
            Reading::Package => self.package(term),
            Reading::Version { of } => self.version(term, of),
            Reading::Value => self.value(term),
        }
    }
}

impl Resolved {
    /// Whether the history may have more to say about it.
    pub(crate) fn is_open(&self) -> bool {
        !self.leads.is_empty()
    }
}

impl Lead {
    pub(crate) fn sought(&self) -> Option<&Sought> {
        match self {
            Self::Declaration(sought) => Some(sought),
            Self::Path(_) => None,
        }
    }

    pub(crate) fn path(&self) -> Option<&path::MissingPath> {
        match self {
            Self::Path(missing) => Some(missing),
            Self::Declaration(_) => None,
        }
    }
}

impl Lookup {
    /// This reading comes to nothing.
    const NOTHING: Self = Self::Missing(Vec::new());

    fn seek(sought: Sought) -> Self {
        Self::Missing(vec![Lead::Declaration(sought.into())])
    }
}

impl Sought {
    /// A search for something that the project declared while the note named it.
    fn new(
        name: &str,
        among: Among,
        is_it: impl Fn(&str, &Declaration) -> bool + Send + Sync + 'static,
    ) -> Self {
        let longest = name.split(|c| !is_word_char(c)).max_by_key(|word| word.len());
        Self {
            words: vec![longest.unwrap_or_default().to_ascii_lowercase()],
            among,
            is_it: Box::new(is_it),
            must_be_contemporary: true,
            changed: None,
            stand_in: None,
            unproved: Unproved::Nothing,
        }
    }

    /// The same, as a search for the time when it had the value that the note states.
    fn before(self, changed: Changed) -> Self {
        let is_outright = changed.is_stated_outright;
        let unproved = if is_outright { Unproved::Doubt } else { Unproved::Nothing };
        Self { must_be_contemporary: !is_outright, unproved, changed: Some(changed), ..self }
    }
}
