//! `holo adapter`: the gates that other frameworks call before they go on.

mod langgraph;
mod letta;
mod temporal;

use std::io::Read;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_interop::adapters::AdapterError;
use holo_ledger::Error;
use holo_ledger::authority::{Permit, Redeemed, Terms};
use holo_text::plain::line;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{GREEN, YELLOW, notes};
use crate::signing::{Signer, advised, check_writable, read_permit, untrusted, write_signed};

/// A history repeats the whole state at each checkpoint, so it is far larger than other documents.
const MAX_INPUT_BYTES: u64 = 64 << 20;

#[derive(Args)]
#[command(about = "Make LangGraph, Temporal or Letta wait for a permit")]
pub(crate) struct Adapter {
    #[command(subcommand)]
    framework: Framework,
}

#[derive(Subcommand)]
enum Framework {
    /// Certify a finished run, and gate the forks of it
    #[command(subcommand)]
    Langgraph(langgraph::Step),
    /// Gate an activity of a workflow
    #[command(subcommand)]
    Temporal(temporal::Step),
    /// Turn edits of memory blocks into proposals
    #[command(subcommand)]
    Letta(letta::Step),
}

/// How a person signs for a gate.
#[derive(Args)]
struct Approval {
    #[command(flatten)]
    signer: Signer,
    /// How long the permit lasts, such as 90s or 2h
    #[arg(long, default_value = "10m", value_name = "DURATION")]
    ttl: SignedDuration,
    /// Only while this claim stands on the evidence it has now
    #[arg(long, value_name = "ID")]
    given: Vec<String>,
    /// Write the permit here [default: keep it for `admit`]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The permit that a gate spends.
#[derive(Args)]
struct Admission {
    /// The permit [default: one that `approve` kept]
    #[arg(long, value_name = "FILE")]
    permit: Option<PathBuf>,
}

impl Adapter {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.framework {
            Framework::Langgraph(step) => step.run(context),
            Framework::Temporal(step) => step.run(context),
            Framework::Letta(step) => step.run(context),
        }
    }
}

impl Approval {
    /// `shown` tells the person what the target is, a line each.
    fn sign(
        self,
        context: &Context,
        mut terms: Terms,
        uses: NonZeroU32,
        shown: &[String],
    ) -> Outcome {
        self.out.as_deref().map(check_writable).transpose()?;
        let ledger = context.ledger()?;
        (terms.ttl, terms.given, terms.uses) = (self.ttl, self.given, uses);
        let description: String = shown.iter().map(|text| line(text) + "\n").collect();
        let permit = self.signer.permit_on(context, &ledger, &terms, &description)?;
        let warnings = untrusted(&ledger, permit.envelope())?;
        let place = if let Some(path) = &self.out {
            write_signed(path, permit.envelope())?;
            format!("is in {}", line(&path.display().to_string()))
        } else {
            ledger.permits().keep(&permit).map_err(advised)?;
            "is kept for `admit`".to_owned()
        };
        let statement = permit.unverified().map_err(Error::from)?;
        let reply = json!({"id": permit.id(), "statement": statement, "warnings": warnings});
        context.reply(&reply, |_| {
            format!("permit {YELLOW}{:.8}{YELLOW:#} {place}\n{}", permit.id(), notes(&warnings))
        })
    }
}

impl Admission {
    fn permit(&self) -> Result<Option<Permit>, Failure> {
        self.permit.as_deref().map(read_permit).transpose()
    }
}

/// The reply to a gate that spent a permit, as JSON and as text.
fn admitted(Redeemed { authorization, entry, left, .. }: &Redeemed) -> (Value, String) {
    let (permit, target) = (authorization.permit(), authorization.target());
    let reply = json!({
        "status": "admitted", "target": target, "permit": permit, "entry": entry, "uses_left": left,
    });
    (reply, format!("{GREEN}admitted{GREEN:#} on permit {permit:.8}, uses left: {left}\n"))
}

/// What a framework wrote, as UTF-8, however it was saved.
fn document(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = input::open(path)?.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Failure::unreadable(path, &error))? as u64 > MAX_INPUT_BYTES {
        let (path, limit) = (path.display(), MAX_INPUT_BYTES >> 20);
        let message = format!("{path} is larger than the limit of {limit} MiB");
        return Err(
            Failure::bad_input(ErrorCode::TooLarge, message).with_hint("keep bulk data out of it")
        );
    }
    Ok(holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes))
}

impl From<AdapterError> for Failure {
    fn from(error: AdapterError) -> Self {
        let ((code, class), hint) = (error.classify(), advice(&error));
        let failure = match (error, class) {
            (AdapterError::Ledger(error), _) => advised(error),
            (AdapterError::Signature(refusal), _) => advised(refusal.into()),
            (error, class) => Self::new(class, code, error.to_string()),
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
        ErrorCode::NotAUri => "give one such as https://ci.example.com/builder",
        ErrorCode::OtherArtifact
        | ErrorCode::Inconsistent
        | ErrorCode::Altered
        | ErrorCode::NotPassed => "do not rely on it",
        ErrorCode::BadSignature | ErrorCode::WrongType => "use the file exactly as holo wrote it",
        _ => return None,
    })
}
