//! The errors for malformed input to a stage of a correction.

use holo_chain::EntryId;
use holo_codes::ErrorCode;

use super::{Consensus, MAX_CONDITIONS};

/// Why a stage refused its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant is")]
pub enum Refusal {
    #[error("the evidence is about another set of claims")]
    OtherBaseline,
    #[error("both reports come from one copy of the ledger")]
    SameObserver,
    #[error("claim {0:.8} is not in the set")]
    UnknownClaim(EntryId),
    #[error("the comparison is {0}, which justifies no correction")]
    Unjustified(Consensus),
    #[error("claim {0:.8} is extended, not corrected")]
    Extension(EntryId),
    #[error("nothing is corrected")]
    NoCorrection,
    #[error("the replacements are not for exactly the corrected claims")]
    OtherReplacements,
    #[error("the replacement of claim {0:.8} changes nothing")]
    NoOp(EntryId),
    #[error("an observer found another replacement for claim {0:.8}")]
    OtherValue(EntryId),
    #[error("there are more than the limit of {MAX_CONDITIONS} conditions")]
    TooManyConditions,
    #[error("the runs are not over the same conditions")]
    OtherConditions,
    #[error("each corrected claim, and no other, must own a condition that was run")]
    Unowned,
    #[error("two claims own condition {0:.8}")]
    SharedCondition(EntryId),
    #[error("a run is used twice, or is older than the one it follows")]
    ReusedRun,
    #[error("the claims have changed since")]
    NotTheHead,
}

impl Refusal {
    /// A stable name for the broken rule.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::OtherBaseline => ErrorCode::OtherBaseline,
            Self::SameObserver => ErrorCode::SameObserver,
            Self::UnknownClaim(_) => ErrorCode::UnknownClaim,
            Self::Unjustified(_) => ErrorCode::Unjustified,
            Self::Extension(_) => ErrorCode::Extension,
            Self::NoCorrection => ErrorCode::NoCorrection,
            Self::OtherReplacements => ErrorCode::OtherReplacements,
            Self::NoOp(_) => ErrorCode::NoOp,
            Self::OtherValue(_) => ErrorCode::OtherValue,
            Self::TooManyConditions => ErrorCode::TooManyConditions,
            Self::OtherConditions => ErrorCode::OtherConditions,
            Self::Unowned => ErrorCode::Unowned,
            Self::SharedCondition(_) => ErrorCode::SharedCondition,
            Self::ReusedRun => ErrorCode::ReusedRun,
            Self::NotTheHead => ErrorCode::NotTheHead,
        }
    }
}
