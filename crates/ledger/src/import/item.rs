//! One memory of another system, with its versions and that system's checks of them.

use holo_claims::{Claim, Event};
use holo_identity::Digest;
use holo_receipts::proposal::Review;
use holo_receipts::{Origin, Scope, Status};
use holo_store::Snapshot;
use jiff::Timestamp;

use super::origin::{OriginKey, claims_from};
use crate::error::Result;

pub(crate) const UNFIT_REASON: &str = "the source's reason cannot be imported";

/// One memory of another system.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// How to know it again.
    pub identity: Identity,
    /// Where the source files it.
    pub scope: Option<Scope>,
    /// For a Markdown note: the headings above it as they are written, outermost first.
    pub headings: Vec<String>,
    /// What the source has said of it, oldest first.
    pub steps: Vec<Step>,
    /// When the source stops believing it.
    pub expires: Option<Timestamp>,
    /// Whether it was written about this workspace, so that a path it names ought to exist.
    pub is_local: bool,
}

/// What makes an item the same one in a later import.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Identity {
    /// An id that no other item anywhere has, such as a UUID.
    Id(String),
    /// A key that is unique in one source. In another scope it names another item.
    Key(String),
    /// Only its text. This says where it stood.
    Text(String),
    /// Its text, in a document of this workspace. See [`crate::Ledger::adopt_document`].
    Note {
        /// The document's path in the workspace.
        document: String,
        /// Where the note starts.
        line: usize,
    },
}

/// One event in the life of an item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// What happened.
    pub act: Act,
    /// When the source recorded it.
    pub time: Option<Timestamp>,
    /// What the source calls this very step. Such a step is imported once, whatever it says.
    pub id: Option<String>,
    /// Why the source changed the text.
    pub reason: Option<String>,
    /// Who is said to have approved it.
    pub review: Review,
    /// The source's checks of this version, oldest first. They need the step to have an `id`.
    pub checks: Vec<SourceCheck>,
}

/// What a source did to an item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    /// It gave it this text.
    Say(String),
    /// It withdrew it, for this reason.
    Withdraw(String),
}

/// A look that the source took at one version.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceCheck {
    /// What the source calls it. It is imported once.
    pub id: String,
    /// When the source recorded it.
    pub time: Option<Timestamp>,
    /// `Holds` if it passed, `Stale` if it failed, and otherwise `Unknown`.
    pub found: Status,
    /// What was done and seen, in the source's words.
    pub account: String,
}

impl Item {
    pub(crate) fn origin(&self, format: &str, key: &OriginKey) -> Digest {
        match &self.identity {
            Identity::Id(id) | Identity::Key(id) => super::origin::of_item(format, id),
            // Without its scope, so that renaming a heading brings back nothing that was erased.
            Identity::Text(_) | Identity::Note { .. } => key.digest(None, self.first_text()),
        }
    }

    /// Whether the source has a name for it, so that it is known by more than its text.
    pub(crate) fn is_named(&self) -> bool {
        matches!(self.identity, Identity::Id(_) | Identity::Key(_))
    }

    pub(crate) fn first_text(&self) -> &str {
        self.steps.first().and_then(Step::text).unwrap_or_default()
    }

    /// The claims that came from it in any scope, or were found to say the same.
    pub(crate) fn claims(
        &self,
        snapshot: &Snapshot,
        format: &str,
        key: &OriginKey,
    ) -> Result<Vec<Claim>> {
        if self.is_named() {
            claims_from(snapshot, self.origin(format, key))
        } else {
            key.claims_saying(snapshot, None, self.first_text())
        }
    }

    pub(crate) fn name(&self) -> String {
        match &self.identity {
            Identity::Id(name) | Identity::Key(name) | Identity::Text(name) => name.clone(),
            Identity::Note { document, line } => format!("{document}:{line}"),
        }
    }

    /// Whether `claim` is this very item, imported earlier.
    pub(crate) fn became(&self, claim: &Claim, origin: Digest) -> bool {
        let is_anywhere = matches!(self.identity, Identity::Id(_));
        // Its digest may have been made with another copy's key, or with none.
        let says_it = |event: &Event| {
            !self.is_named()
                && event.refs.origin.is_some()
                && event.text() == Some(self.first_text())
        };
        claim.history().events().iter().any(|event| {
            event.is_version()
                && (event.refs.origin == Some(origin) || says_it(event))
                && (is_anywhere || claim.wording(event).scope() == self.scope.as_ref())
        })
    }
}

impl Step {
    /// A step of which the source tells no more than this.
    pub fn new(act: Act, time: Option<Timestamp>) -> Self {
        Self { act, time, id: None, reason: None, review: Review::default(), checks: Vec::new() }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.act {
            Act::Say(text) => Some(text),
            Act::Withdraw(_) => None,
        }
    }
}

impl SourceCheck {
    pub(crate) fn origin(&self, format: &str) -> Origin {
        Origin { format: format.to_owned(), id: Some(self.id.clone()), time: self.time }
    }
}

/// What the source called the step, or else the item, that `event` came from.
pub(crate) fn source_id(event: &Event) -> Option<&String> {
    event.record()?.origin()?.id.as_ref()
}
