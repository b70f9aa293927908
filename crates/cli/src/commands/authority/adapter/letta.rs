//! `holo adapter letta`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_identity::Digest;
use holo_interop::adapters::letta::{Approved, Edit};
use holo_ledger::EntryId;
use holo_ledger::proposal::{Proposed, Stage};
use holo_permits::PublicKey;
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::CredentialArgs;
use crate::input;
use crate::out_file::{check_writable, save};
use crate::render::{GREEN, YELLOW, details, hint, notes};

#[derive(Subcommand)]
pub(crate) enum LettaStep {
    /// File a call of a memory tool as a proposal; exit 1 if that edit was rejected before
    ///
    /// The tools are `memory_replace`, `memory_insert`, `memory_rethink`, `core_memory_append` and
    /// `core_memory_replace`. A block that is new to the ledger is first remembered as it stands.
    Propose {
        #[command(flatten)]
        file: CallFile,
        /// Write the receipt here
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        credential: CredentialArgs,
    },
    /// Check that a trusted key approved the edit; let Letta make it only if this exits 0
    Admit(CallFile),
}

#[derive(Args)]
pub(crate) struct CallFile {
    /// JSON with `agent_id`, the agent's `blocks` as they are now, and the `date` and `tool_call` of
    /// its message; `-` reads standard input
    call: PathBuf,
}

#[derive(Serialize)]
struct ProposedEdit<'a> {
    #[serde(flatten)]
    proposed: &'a Proposed,
    receipt: Digest,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "admitted")]
struct AdmittedEdit<'a> {
    block_id: &'a str,
    permit: Option<Digest>,
    proposal: EntryId,
    receipt: Digest,
    signer: &'a PublicKey,
    value: &'a str,
}

impl LettaStep {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Propose { file, out, credential } => {
                let edit = file.read()?;
                out.as_deref().map(check_writable).transpose()?;
                let (proposed, receipt) =
                    (edit.propose(&credential.ledger(context)?)?, edit.receipt());
                out.map(|out| save(&out, receipt.bytes())).transpose()?;
                let reply = ProposedEdit { proposed: &proposed, receipt: receipt.id() };
                let (id, status) = (proposed.proposal.id, proposed.proposal.status.to_string());
                let is_open = proposed.proposal.status == Stage::Open;
                context.verdict(is_open, &reply, |_| {
                    let label = line(&receipt.edit.label);
                    let next = if is_open { "approve" } else { "show" };
                    format!("{YELLOW}{id:.8}{YELLOW:#} {status:<11} edit of the block {label}\n")
                        + &details(receipt.diff.lines().map(str::to_owned))
                        + &notes(&proposed.warnings)
                        + &hint(&format!("a person can run `holo proposal {next} {id:.8}`"))
                })
            }
            Self::Admit(file) => {
                let edit = file.read()?;
                let Approved { proposal, signer, .. } = edit.admit(&context.ledger()?)?;
                let receipt = edit.receipt();
                let reply = AdmittedEdit {
                    block_id: &receipt.edit.block_id,
                    permit: proposal.permit,
                    proposal: proposal.id,
                    receipt: receipt.id(),
                    signer: &signer,
                    value: &receipt.edit.value,
                };
                context.reply(&reply, |_| {
                    let (key, id) = (signer.id(), proposal.id);
                    format!("{GREEN}admitted{GREEN:#}: {key} approved proposal {id:.8}\n")
                })
            }
        }
    }
}

impl CallFile {
    fn read(&self) -> Result<Edit, Failure> {
        Ok(Edit::parse(&holo_text::as_utf8(input::large_document(&self.call)?))?)
    }
}
