//! `holo adapter`: commands that other frameworks call to ask whether they may go on.

mod gate;
mod langgraph;
mod letta;
mod temporal;

use clap::Subcommand;
use holo_codes::ErrorCode;
use holo_interop::adapters::AdapterError;

use crate::context::{Context, Outcome};
use crate::failure::Failure;

#[derive(Subcommand)]
#[command(about = "Make LangGraph, Temporal or Letta wait for a permit")]
pub(crate) enum Adapter {
    /// Certify a finished run, and require a permit for each fork of it
    #[command(subcommand)]
    Langgraph(langgraph::LanggraphStep),
    /// Require a permit for an activity of a workflow
    #[command(subcommand)]
    Temporal(temporal::TemporalStep),
    /// Turn edits of memory blocks into proposals
    #[command(subcommand)]
    Letta(letta::LettaStep),
}

impl Adapter {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Langgraph(step) => step.run(context),
            Self::Temporal(step) => step.run(context),
            Self::Letta(step) => step.run(context),
        }
    }
}

impl From<AdapterError> for Failure {
    fn from(error: AdapterError) -> Self {
        let hint = advice(&error);
        let failure = match error {
            AdapterError::Ledger(error) => error.into(),
            error => Self::classified(error.classify(), error.to_string()),
        };
        hint.into_iter().fold(failure, Self::with_hint)
    }
}

fn advice(error: &AdapterError) -> Option<&'static str> {
    Some(match error.classify().0 {
        ErrorCode::NoPermit if matches!(error, AdapterError::Unapproved) => {
            "`propose` it, and have a person run `holo proposal approve`"
        }
        ErrorCode::NoPermit
        | ErrorCode::Expired
        | ErrorCode::Used
        | ErrorCode::Revoked
        | ErrorCode::WrongAction
        | ErrorCode::WrongTarget => "a person can sign for exactly this with `approve`",
        ErrorCode::BrokenHistory => {
            "save all that `get_state_history` yields, with no limit or filter"
        }
        ErrorCode::UnknownCheckpoint | ErrorCode::NotFinished | ErrorCode::BoundaryMismatch => {
            "`holo adapter langgraph history` lists the branches; name a checkpoint with --at"
        }
        ErrorCode::UnknownChannel | ErrorCode::InvalidContract => {
            "a channel is a key of the state's `values`"
        }
        ErrorCode::OtherHistory => "save the history again; if it has changed, make new receipts",
        ErrorCode::NotComplete | ErrorCode::ConditionUnknown => {
            "certify it again, with other --channel or --stable"
        }
        ErrorCode::ConditionNotSatisfied => {
            "that checkpoint changes nothing that the certificate watches"
        }
        ErrorCode::AlreadyReopened => "fork again, and make a receipt for the new checkpoint",
        ErrorCode::UnknownTool => "`holo adapter letta propose --help` lists the tools",
        ErrorCode::UnknownBlock
        | ErrorCode::ReadOnly
        | ErrorCode::OverLimit
        | ErrorCode::NoSuchLine
        | ErrorCode::NoMatch
        | ErrorCode::SeveralMatches
        | ErrorCode::NoChange => "deny the call, and give the agent this message",
        ErrorCode::PriorMismatch => {
            "list the blocks again; if this one was changed on purpose, `holo correct` the claim"
        }
        ErrorCode::SeveralClaims => "`holo list --scope` shows them; retract or settle all but one",
        ErrorCode::SimilarProposal => "decide that proposal first; `holo proposal show` has it",
        ErrorCode::AlreadyApproved => "go on with `admit`",
        ErrorCode::Credential => "say where the secret is kept instead",
        ErrorCode::Inconsistent | ErrorCode::Altered | ErrorCode::NotPassed => "do not rely on it",
        ErrorCode::BadSignature | ErrorCode::WrongType => "use the file exactly as holo wrote it",
        _ => return None,
    })
}
