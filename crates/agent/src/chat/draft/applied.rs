//! What came of applying a draft.

use holo_codes::ErrorCode;
use holo_ledger::proposal::{self, ProposalView};
use holo_ledger::review::Settled;
use holo_ledger::{Closed, QuestionView, Remembered, Written};
use serde::Serialize;

use super::error::DraftError;

/// What applying a draft wrote. For one change, it is the reply of the ledger's own write.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Applied {
    /// A new claim, unless it was there already.
    Note(Remembered),
    /// A claim that was corrected, confirmed or retracted.
    Claim(Written),
    /// Claims that left the review queue.
    Settlement(Settled),
    /// A question, with its answer.
    Answer(QuestionView),
    /// A proposal that was carried out.
    Approval(Box<proposal::Applied>),
    /// A proposal that was turned down.
    Rejection(Box<ProposalView>),
    /// A handoff that was closed.
    Closing(Box<Closed>),
    /// The draft had several changes. Each stands or falls by itself.
    Several {
        /// What was written.
        applied: Vec<Applied>,
        /// What was not.
        refused: Vec<Refusal>,
    },
}

/// Why one of several changes was not applied.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Its place in the draft, counted from 1.
    pub change: usize,
    /// A stable name for the cause.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
}

impl Applied {
    /// Whether all that the draft asked for was done.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Settlement(settled) => settled.refused.is_empty(),
            Self::Several { applied, refused } => {
                refused.is_empty() && applied.iter().all(Self::is_complete)
            }
            _ => true,
        }
    }

    pub(super) fn several(outcomes: impl IntoIterator<Item = Result<Self, DraftError>>) -> Self {
        let (mut applied, mut refused) = (Vec::new(), Vec::new());
        for (change, outcome) in (1..).zip(outcomes) {
            match outcome {
                Ok(written) => applied.push(written),
                Err(error) => {
                    refused.push(Refusal {
                        change,
                        code: error.code(),
                        message: error.to_string(),
                    });
                }
            }
        }
        Self::Several { applied, refused }
    }
}
