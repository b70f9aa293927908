//! What can be said to a group of claims.

use std::fmt;

use holo_chain::EntryId;
use serde::Serialize;

use crate::claims::Grounds;

/// What a person says to a group.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Answer {
    /// What to do.
    pub choice: Choice,
    /// The wording, for [`Choice::Correct`].
    pub text: Option<String>,
    /// Why, if there is more to say than what changed.
    pub reason: Option<String>,
    /// New evidence, for [`Choice::Confirm`] and [`Choice::Correct`].
    pub grounds: Grounds,
}

/// What an answer does. It is displayed as the name that chooses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "choice")]
#[non_exhaustive]
pub enum Choice {
    /// Takes the drafts, and of the dependents' drafts those that are certain.
    Adopt,
    /// Takes every draft, and marks the dependents that have none as still true.
    AdoptAll,
    /// Marks the claims as still true. Their dependents then hold again.
    Confirm,
    /// Replaces the text of one claim with the answer's own.
    Correct,
    /// Withdraws the claims.
    Retract,
    /// Withdraws their dependents too.
    RetractAll,
    /// Settles a conflict.
    Keep {
        /// The side that stands.
        version: EntryId,
    },
    /// Changes nothing.
    Dismiss,
}

/// One answer on offer.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AnswerOption {
    /// What to answer.
    pub name: String,
    /// What that does.
    pub label: String,
    /// The same, for programs.
    #[serde(flatten)]
    pub choice: Choice,
}

impl Answer {
    /// An answer with no text, reason or evidence of its own.
    pub fn new(choice: Choice) -> Self {
        Self { choice, text: None, reason: None, grounds: Grounds::default() }
    }
}

impl Choice {
    /// It as an option that is described by `label`.
    pub fn offered(self, label: impl Into<String>) -> AnswerOption {
        AnswerOption { name: self.to_string(), label: label.into(), choice: self }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adopt => f.write_str("adopt"),
            Self::AdoptAll => f.write_str("adopt-all"),
            Self::Confirm => f.write_str("confirm"),
            Self::Correct => f.write_str("correct"),
            Self::Retract => f.write_str("retract"),
            Self::RetractAll => f.write_str("retract-all"),
            Self::Keep { version } => write!(f, "keep-{version:.8}"),
            Self::Dismiss => f.write_str("dismiss"),
        }
    }
}
