//! Looks up each term of a note in the project as it is now.
//!
//! A term that is not there leaves a lead, which `proof` follows into the history.

mod clause;
mod command;
mod identifier;
mod lookup;
mod name;
mod package;
pub(crate) mod path;
mod scope;
mod script;
mod value;
mod value_by_words;

use std::cell::OnceCell;
use std::sync::OnceLock;

use holo_evidence::Workspace;
use holo_git::ChangeSet;
use lookup::Lookup;
pub(crate) use lookup::{
    Changed, IfUnproved, Lead, LookupMode, MissingPath, Place, Resolved, SearchArea,
    SoughtDeclaration, mention,
};
use scope::Scope;
pub use scope::Text;

use crate::Error;
use crate::project::{Project, Source};
use crate::terms::{self, Reading, Sentence, Stance, Term};

/// Finds what notes name in one workspace.
///
/// It remembers what it has read, so make a new one when the files may have changed.
#[derive(Debug)]
pub struct Resolver<'w> {
    pub(crate) workspace: &'w Workspace,
    pub(crate) source: Source<'w>,
    project: OnceLock<Project<'w>>,
}

impl<'w> Resolver<'w> {
    /// A resolver that has read nothing yet.
    pub fn new(workspace: &'w Workspace) -> Self {
        Self::reading(workspace, Source::Disk(workspace))
    }

    /// A resolver for the files as `changes` leave them: on disk, or staged.
    pub fn after(workspace: &'w Workspace, changes: &ChangeSet) -> Result<Self, Error> {
        let Some(staged) = &changes.staged else { return Ok(Self::new(workspace)) };
        Ok(Self::reading(workspace, Source::stored(workspace, &staged.tree)?))
    }

    /// A resolver for the files of `commit`, which shares what this one knows of them.
    pub(crate) fn at(&self, commit: &str) -> Result<Self, Error> {
        let source = Source::stored(self.workspace, commit)?;
        let project = self.project().as_in(source.clone()).into();
        Ok(Self { workspace: self.workspace, source, project })
    }

    fn reading(workspace: &'w Workspace, source: Source<'w>) -> Self {
        Self { workspace, source, project: OnceLock::new() }
    }

    pub(crate) fn project(&self) -> &Project<'w> {
        self.project.get_or_init(|| Project::list(self.workspace, self.source.clone()))
    }

    /// Each term that the note does not deny, in order.
    pub(crate) fn resolve(&self, note: Text<'_>, mode: LookupMode) -> Vec<Resolved> {
        self.resolve_sentences(note, mode, |_| true)
    }

    /// The same for the sentences that are `wanted`.
    pub(crate) fn resolve_sentences(
        &self,
        note: Text<'_>,
        mode: LookupMode,
        wanted: impl Fn(&Sentence) -> bool,
    ) -> Vec<Resolved> {
        let mut resolved = Vec::new();
        for sentence in
            terms::sentences(note.text, note.headings).iter().filter(|&sentence| wanted(sentence))
        {
            let folders = &OnceCell::new();
            let scope = Scope { project: self.project(), note, sentence, folders, mode };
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
                Lookup::Present(None) if self.mode != LookupMode::Check => is_present = true,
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
            Lead::Path(path) => path.fallback(),
            Lead::Declaration(sought) => sought.fallback.clone(),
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
