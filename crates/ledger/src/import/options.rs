//! A note to import, and the options of an import.

use holo_receipts::Scope;

use crate::claims::Grounds;
use crate::error::Result;

/// One item of a source, on its way to becoming a claim.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Note {
    /// Where in the source it stands, for errors: `line 7`.
    pub place: String,
    /// What it says.
    pub text: String,
    /// Where to file it.
    pub scope: Option<Scope>,
    /// What it rests on.
    pub grounds: Grounds,
}

/// How to import.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of its own")]
pub struct Import {
    /// Check and count, but write nothing.
    pub dry_run: bool,
    /// Do not cite what the notes mention.
    pub no_cite: bool,
    /// File everything under this scope, in front of the source's own.
    pub scope: Option<Scope>,
    /// Write to the private log only, which is never sent.
    pub private: bool,
    /// Take a document for the whole truth, and retract the notes that have left it.
    pub prune: bool,
}

impl Import {
    /// Where something goes that the source files under `own`.
    pub(crate) fn filed(&self, own: Option<Scope>) -> Result<Option<Scope>> {
        let (Some(outer), Some(inner)) = (&self.scope, &own) else {
            return Ok(own.or_else(|| self.scope.clone()));
        };
        let joined = format!("{outer}/{inner}").parse::<Scope>();
        joined.map(Some).map_err(|error| holo_identity::JsonError::Shape(error.to_string()).into())
    }
}
