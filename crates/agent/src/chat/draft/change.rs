//! The changes that a draft can hold, as they are spelled in its file.

use std::ops::Not;

use holo_ledger::{EntryId, Scope};
use serde::{Deserialize, Serialize};

use super::target::Target;

/// One thing that a draft would write.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the arguments of the ledger's writes")]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Change {
    /// A new claim.
    Note {
        text: String,
        scope: Option<Scope>,
        #[serde(default)]
        cite: Vec<String>,
        #[serde(default, skip_serializing_if = "Not::not")]
        private: bool,
    },
    /// A new version. If it has the same text, the old one is marked as still true instead.
    Correction {
        target: Target,
        text: String,
        reason: String,
        #[serde(default)]
        wrong: bool,
        #[serde(default)]
        cite: Vec<String>,
    },
    /// A claim that is not in the review queue is still true.
    Confirmation { target: Target },
    /// A claim that is not in the review queue is withdrawn.
    Retraction { target: Target, reason: String },
    /// One of the options of a group in the review queue, or of one claim there.
    Settlement {
        key: String,
        option: String,
        text: Option<String>,
        reason: Option<String>,
        #[serde(default)]
        cite: Vec<String>,
    },
    /// The answer to an open question.
    Answer { question: EntryId, text: String },
    /// A proposal that needs no permit is carried out.
    Approval { proposal: EntryId },
    /// A proposal is turned down.
    Rejection { proposal: EntryId, reason: String },
    /// A handoff's work is finished.
    Closing { handoff: EntryId },
}

impl Change {
    pub(super) fn is_in_first_format(&self) -> bool {
        matches!(self, Self::Note { private: false, .. } | Self::Correction { .. })
    }
}
