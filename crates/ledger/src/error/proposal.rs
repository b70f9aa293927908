//! Why a change was not made, or a proposal not acted on.

use holo_chain::EntryId;
use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::correction::{Consensus, CorrectionStatus, Refusal};
use holo_permits::Action;
use holo_text::plain::quote;

use crate::view::{ProposalView, Stage};

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum ProposalError {
    /// The one refusal that writes something: these proposals, unless they were there already.
    #[error("a guard demands a permit to {action}, so {}", filed(.proposals))]
    Proposed { action: Action, proposals: Vec<ProposalView> },
    #[error("it needs a permit for {0}")]
    PermitRequired(Action),
    #[error("the permit is not for this change")]
    OtherChange,
    #[error("proposal {id:.8} is {stage}{}", .why.iter().flat_map(|why| [": ", why]).collect::<String>())]
    NotOpen { id: EntryId, stage: Stage, why: Option<String> },
    #[error("the checks of proposal {id:.8} do not verify it: {}", unverified(*.verdict))]
    Unverified { id: EntryId, verdict: CorrectionStatus },
    #[error("proposal {0:.8} must be verified, and the permit covers no checks")]
    Unchecked(EntryId),
    #[error("the checks of proposal {0:.8} no longer come out as they did when it was signed")]
    EvidenceChanged(EntryId),
    #[error("proposal {0:.8} has not been verified by two copies of the ledger")]
    OneObserver(EntryId),
    #[error("the two observers' findings are {0}")]
    NoConsensus(Consensus),
    #[error("proposal {0:.8} was not applied as a verified correction")]
    NotVerified(EntryId),
    #[error("{0:.8} is neither a proposal nor unapproved")]
    NothingToApprove(EntryId),
    #[error("proposal {id:.8} is part of the history of {root:.8}, and is erased only with it")]
    PartOfClaim { id: EntryId, root: EntryId },
    #[error(transparent)]
    Stage(#[from] Refusal),
}

impl ProposalError {
    pub(crate) fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Refused};
        match self {
            Self::Proposed { .. } => (ErrorCode::Proposed, Refused),
            Self::PermitRequired(_) => (ErrorCode::PermitRequired, Refused),
            Self::OtherChange => (ErrorCode::WrongTarget, Refused),
            Self::NotOpen { .. } => (ErrorCode::NotOpen, Refused),
            Self::Unverified { .. } | Self::Unchecked(_) => (ErrorCode::Unverified, Refused),
            Self::EvidenceChanged(_) => (ErrorCode::EvidenceChanged, Refused),
            Self::OneObserver(_) => (ErrorCode::OneObserver, Refused),
            Self::NoConsensus(_) => (ErrorCode::NoConsensus, Refused),
            Self::NotVerified(_) => (ErrorCode::NotVerified, Refused),
            Self::NothingToApprove(_) => (ErrorCode::NothingToApprove, BadInput),
            Self::PartOfClaim { .. } => (ErrorCode::PartOfClaim, BadInput),
            Self::Stage(refusal) => (refusal.code(), Refused),
        }
    }
}

fn filed(proposals: &[ProposalView]) -> String {
    let one = |view: &ProposalView| match (view.status, &view.why) {
        (Stage::Rejected, Some(why)) => {
            format!("this is proposal {:.8}, which was rejected: {}", view.id, quote(why))
        }
        _ => format!("this waits as proposal {:.8}", view.id),
    };
    proposals.iter().map(one).collect::<Vec<_>>().join("; ")
}

fn unverified(verdict: CorrectionStatus) -> &'static str {
    match verdict {
        CorrectionStatus::Unresolved => "something could not be checked",
        CorrectionStatus::Regression => "something that holds would no longer hold",
        _ => "the old version's evidence still holds, or something fails after",
    }
}
