//! `holo adapter langgraph`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_gates::receipt::{Receipt, Recompute};
use holo_interop::adapters::langgraph::{Checkpoint, History, Watch};
use holo_receipts::Observational;
use holo_receipts::receipt::Settled;
use holo_text::plain::line;
use serde::Serialize;
use serde_json::{Value, json};

use super::gate::{Admission, Admitted, Approval};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::{self, read_receipt};
use crate::out_file::save;
use crate::render::{YELLOW, counted, describe_certificate, describe_reopen, details, indented};

#[derive(Subcommand)]
pub(crate) enum LanggraphStep {
    /// List a thread's forks, and where each branch ends
    History(HistoryFile),
    /// Certify a branch on which the graph finished; exit 1 if it does not meet the terms
    Complete(Certify),
    /// Make the reopen receipt for a fork of a certified branch, or for any later checkpoint
    Fork(Fork),
    /// Show a fork, and sign a permit to run the graph from it
    Approve {
        #[command(flatten)]
        grounds: ForkFiles,
        #[command(flatten)]
        approval: Approval,
    },
    /// Spend a permit on a fork; invoke the graph, with the `config` printed, only if this exits 0
    Admit {
        #[command(flatten)]
        grounds: ForkFiles,
        #[command(flatten)]
        admission: Admission,
    },
}

#[derive(Args)]
pub(crate) struct HistoryFile {
    /// All that `get_state_history` yields, as a JSON list; `-` reads standard input
    history: PathBuf,
}

#[derive(Args)]
pub(crate) struct Certify {
    #[command(flatten)]
    file: HistoryFile,
    /// Where the graph finished [default: the latest checkpoint]
    #[arg(long, value_name = "CHECKPOINT")]
    at: Option<String>,
    /// A channel to watch [default: all]
    #[arg(long, value_name = "NAME")]
    channel: Vec<String>,
    /// For how many steps at the end those channels must not have changed
    #[arg(long, default_value = "0", value_name = "N")]
    stable: u32,
    /// A channel whose change allows reopening [default: any that is watched]
    #[arg(long, value_name = "NAME")]
    reopen_on: Vec<String>,
    /// Write the certificate here, whatever it says
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Fork {
    #[command(flatten)]
    file: HistoryFile,
    /// The certificate from `complete`
    #[arg(long, value_name = "FILE")]
    certificate: PathBuf,
    /// The fork [default: the latest checkpoint]
    #[arg(long, value_name = "CHECKPOINT")]
    at: Option<String>,
    /// Why the graph should run again
    #[arg(long, required = true, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Vec<String>,
    /// Write the receipt here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ForkFiles {
    #[command(flatten)]
    file: HistoryFile,
    /// The receipt from `fork`
    #[arg(long, value_name = "FILE")]
    receipt: PathBuf,
}

#[derive(Serialize)]
struct AdmittedFork {
    #[serde(flatten)]
    admitted: Admitted,
    /// What to invoke the graph with, in the graph library's own form.
    config: Value,
}

#[derive(Serialize)]
struct Branches<'a> {
    checkpoints: &'a [Checkpoint],
    forks: Vec<&'a str>,
    thread: &'a str,
    tips: Vec<&'a str>,
    #[serde(flatten)]
    marks: Observational,
}

impl LanggraphStep {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::History(file) => list(context, &file.read()?),
            Self::Complete(step) => step.run(context),
            Self::Fork(step) => step.run(context),
            Self::Approve { grounds, approval } => {
                let (history, receipt) = (grounds.file.read()?, read_receipt(&grounds.receipt)?);
                let fork = history.fork(&receipt)?;
                let shown = [describe(&history, fork.checkpoint()), describe_reopen(&receipt)];
                approval.sign(context, fork.terms(), NonZeroU32::MIN, &shown.concat())
            }
            Self::Admit { grounds, admission } => {
                let (history, permit) = (grounds.file.read()?, admission.permit()?);
                let fork = history.fork(&read_receipt(&grounds.receipt)?)?;
                let config = json!({"configurable": {
                    "thread_id": history.thread(),
                    "checkpoint_ns": history.namespace(),
                    "checkpoint_id": fork.checkpoint().id,
                }});
                let admitted = Admitted::on(&fork.admit(&context.ledger()?, permit.as_ref())?);
                let text = format!("{}config {}\n", admitted.text(), line(&config.to_string()));
                context.reply(&AdmittedFork { admitted, config }, |_| text)
            }
        }
    }
}

impl Certify {
    fn run(self, context: &Context) -> Outcome {
        let history = self.file.read()?;
        let mut watch = Watch::default();
        (watch.channels, watch.stable, watch.reopen_on) =
            (self.channel, self.stable, self.reopen_on);
        let end = history.find(self.at.as_deref())?;
        let certificate = history.certify(end, watch)?;
        self.out.map(|out| save(&out, certificate.bytes())).transpose()?;
        context.verdict(certificate.status == Settled::Complete, &certificate, |certificate| {
            heading(certificate, end) + &details(describe_certificate(certificate))
        })
    }
}

impl Fork {
    fn run(self, context: &Context) -> Outcome {
        let history = self.file.read()?;
        let later = history.find(self.at.as_deref())?;
        let receipt = history.reopen(&read_receipt(&self.certificate)?, later, self.reason)?;
        self.out.map(|out| save(&out, receipt.bytes())).transpose()?;
        context
            .reply(&receipt, |receipt| heading(receipt, later) + &details(describe_reopen(receipt)))
    }
}

impl HistoryFile {
    fn read(&self) -> Result<History, Failure> {
        Ok(History::parse(&holo_text::as_utf8(input::large_document(&self.history)?))?)
    }
}

fn list(context: &Context, history: &History) -> Outcome {
    let checkpoints = history.checkpoints();
    let tips = || checkpoints.iter().filter(|checkpoint| checkpoint.children.is_empty());
    let reply = Branches {
        checkpoints,
        forks: history.forks().map(|fork| fork.id.as_str()).collect(),
        thread: history.thread(),
        tips: tips().map(|tip| tip.id.as_str()).collect(),
        marks: Observational::default(),
    };
    context.reply(&reply, |_| {
        let count = counted(checkpoints.len(), "checkpoint", "checkpoints");
        let forks = history.forks().map(|fork| {
            format!("  fork      {}, from {}", fork.id, fork.parent.as_deref().unwrap_or_default())
        });
        let tips = tips().map(|tip| match &tip.next[..] {
            [] => format!("  finished  {}", tip.id),
            next => format!("  waiting   {}, to run {}", tip.id, next.join(", ")),
        });
        let lines = [format!("thread {}: {count}", history.thread())].into_iter();
        indented("", lines.chain(forks).chain(tips))
    })
}

fn heading<B: Recompute>(receipt: &Receipt<B>, checkpoint: &Checkpoint) -> String {
    let (id, kind) = (receipt.id(), B::KIND);
    format!("{YELLOW}{id:.8}{YELLOW:#} {kind} for checkpoint {}\n", line(&checkpoint.id))
}

/// A person signs on this, so what the fork wrote is not cut.
fn describe(history: &History, fork: &Checkpoint) -> Vec<String> {
    let next = if fork.next.is_empty() { "nothing".to_owned() } else { fork.next.join(", ") };
    let heading = format!("Run {next} in thread {}, from checkpoint {}", history.thread(), fork.id);
    let writes = history.writes(fork).into_iter();
    let writes = writes.map(|(name, value)| format!("which sets {name} to {value}"));
    [heading].into_iter().chain(writes).collect()
}
