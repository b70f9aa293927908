//! The result of checking one citation against a workspace. This is computed, never read from the
//! ledger.

use serde::{Deserialize, Serialize};

use crate::Status;

/// The state of one citation's evidence in one workspace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Finding {
    /// The evidence is as it was cited.
    Same,
    /// The evidence is unchanged, in another file.
    Moved {
        /// Its new place, spelled like a citation.
        to: String,
    },
    /// The evidence is there, and differs.
    Changed {
        /// The part that differs, as it was cited.
        was: String,
        /// The same part today.
        now: String,
    },
    /// The evidence is no longer there.
    Gone {
        /// What was cited.
        was: String,
        /// What is missing, as a clause: "the file no longer exists".
        why: String,
    },
    /// The evidence cannot be examined here, though nothing is known to be wrong with it: it is
    /// not checked out, history is missing, or a command has not run. This is never a pass.
    Unavailable {
        /// What stood in the way, as a clause: "api/a.py is left out of this sparse checkout".
        why: String,
    },
    /// The evidence is here in a state that cannot be read, which someone has to fix. This is
    /// never a pass.
    Unreadable {
        /// What is wrong, as a clause: "the file does not parse at line 7".
        why: String,
    },
}

impl Finding {
    /// What this alone makes of a claim: `holds`, `stale` or `unknown`.
    pub fn status(&self) -> Status {
        match self {
            Self::Same | Self::Moved { .. } => Status::Holds,
            Self::Changed { .. } | Self::Gone { .. } => Status::Stale,
            Self::Unavailable { .. } | Self::Unreadable { .. } => Status::Unknown,
        }
    }
}
