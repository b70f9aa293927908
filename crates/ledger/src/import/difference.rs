//! How a document differs from the claims that were imported from it before.

use holo_chain::EntryId;
use holo_claims::Claim;
use holo_receipts::Scope;
use serde::Serialize;

use super::excerpt::Excerpt;

/// A claim from an earlier import, whose note no longer stands in the document as it did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The version that was live before this import.
    pub id: EntryId,
    /// What it says.
    pub text: String,
    /// Where it is filed.
    pub scope: Option<Scope>,
    /// What became of its note.
    pub change: Divergence,
    /// What the import did about that, or in a dry run would do.
    pub action: Remedy,
    /// What the document says instead, unless the note has left it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_text: Option<String>,
    /// Where that is filed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_scope: Option<Scope>,
}

/// What became of a note in its document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Divergence {
    /// It is gone.
    Left,
    /// Its own words are the same, and what governs them is not.
    Moved,
    /// It was reworded.
    Edited,
    /// It went back to words that it had before.
    Reverted,
}

/// What an import did about a [`Difference`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    /// Nothing: the claim still stands.
    Kept,
    /// The claim now says what the document says.
    Corrected,
    /// The claim is withdrawn.
    Retracted,
    /// A guard covers the change, so the claim stands until the proposal is applied.
    Proposed,
}

impl Difference {
    pub(crate) fn new(claim: &Claim, change: Divergence, action: Remedy) -> Self {
        let version = claim.current();
        Self {
            id: version.id,
            text: version.text().unwrap_or_default().to_owned(),
            scope: version.scope().cloned(),
            change,
            action,
            new_text: None,
            new_scope: None,
        }
    }

    pub(crate) fn now(self, excerpt: &Excerpt) -> Self {
        Self {
            new_text: Some(excerpt.text().to_owned()),
            new_scope: excerpt.item.scope.clone(),
            ..self
        }
    }
}
