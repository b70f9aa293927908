//! `holo receipt`: make receipts, and verify them.

mod text;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_gates::receipt::{Currency, Receipt as Checked, Recompute, Verified, verify};
use holo_identity::Digest;
use holo_ledger::receipt::{RecordError, Recorder};
use holo_receipts::Observational;
use holo_receipts::receipt::{Checkout, Kind, Transformation};
use serde::Serialize;
use text::{describe, state, summary, terminal_safe};

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::{self, read_receipt, receipt_bytes};
use crate::out_file::{check_writable, refuse_to_overwrite, save};
use crate::output::{print, tell};
use crate::render::{DIM, hint};
use crate::replies::CheckStatus;

/// Record a run or an edit in a receipt that anyone can recompute
#[derive(Subcommand)]
pub(crate) enum Receipt {
    Record(Record),
    Transform(Transform),
    Validate(Validate),
    Verify(Verify),
}

/// Run a command, and record its outcome with the commit and the files it saw
///
/// The command's output goes to standard error. Exits 1, and still writes the receipt, if the
/// command fails, the commit or a file changes while it runs, or the ledger is broken.
#[derive(Args)]
pub(crate) struct Record {
    #[command(flatten)]
    delivery: Delivery,
    /// A name to record with the run; it permits nothing
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// The program and its arguments; no shell reads them
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

/// Record one exact edit of a file, which is left as it is
#[derive(Args)]
pub(crate) struct Transform {
    /// The source; `-` reads standard input
    file: PathBuf,
    /// The text to replace, which must be there exactly once
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: String,
    /// What takes its place
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    replace: String,
    #[command(flatten)]
    delivery: Delivery,
}

/// Have a command judge the result of an edit, and record that it accepted it
#[derive(Args)]
pub(crate) struct Validate {
    /// A receipt from `holo receipt transform`; `-` reads standard input
    file: PathBuf,
    #[command(flatten)]
    delivery: Delivery,
    /// The validator. It gets the result on standard input, and as a file in place of `{}`
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

/// Recompute a receipt of any kind
///
/// Exits 0 only if it is intact, records no failure and, if it records a run, that run was made on
/// the commit and the files that are here now.
#[derive(Args)]
pub(crate) struct Verify {
    /// The receipt; `-` reads standard input
    file: PathBuf,
    /// Judge a run for its own commit, without comparing it to this checkout
    #[arg(long)]
    historical: bool,
}

#[derive(Args)]
struct Delivery {
    /// Write the receipt here [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Record it even if it looks like a credential
    #[arg(long)]
    allow_credential: bool,
}

#[derive(Serialize)]
struct ReceiptCheck {
    status: CheckStatus,
    id: Digest,
    r#type: Kind,
    passed: bool,
    currency: Option<Currency>,
    ran_on: Option<Checkout>,
    here: Option<Checkout>,
    unverified: &'static [&'static str],
    #[serde(flatten)]
    marks: Observational,
}

impl Receipt {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Record(step) => step.run(context),
            Self::Transform(step) => step.run(context),
            Self::Validate(step) => step.run(context),
            Self::Verify(step) => step.run(context),
        }
    }
}

impl Record {
    fn run(self, context: &Context) -> Outcome {
        let ledger = if context.store_dir().is_some() {
            Some(context.ledger()?)
        } else {
            context.optional_ledger()?
        };
        let recorder = ledger.into_iter().fold(self.delivery.recorder()?, Recorder::verifying);
        let receipt =
            recorder.record(&self.command, self.reviewer.as_deref(), &mut io::stderr())?;
        self.delivery.deliver(context, receipt)
    }
}

impl Transform {
    fn run(self, context: &Context) -> Outcome {
        if let Some(out) = &self.delivery.out {
            refuse_to_overwrite(out, &self.file, "the source")?;
        }
        let source = String::from_utf8(input::document(&self.file)?).map_err(|_| {
            let message = format!("{} is not UTF-8", self.file.display());
            Failure::bad_input(ErrorCode::InvalidUtf8, message)
                .with_hint("a receipt binds exact bytes, so convert the file to UTF-8 first")
        })?;
        let path = self.file.to_str().filter(|&path| path != "-");
        let edit = self.delivery.recorder()?.transform(&source, &self.find, &self.replace, path)?;
        self.delivery.deliver(context, edit)
    }
}

impl Validate {
    fn run(self, context: &Context) -> Outcome {
        let edit = read_receipt::<Transformation>(&self.file)?;
        let receipt =
            self.delivery.recorder()?.validate(&edit, &self.command, &mut io::stderr())?;
        self.delivery.deliver(context, receipt)
    }
}

impl Verify {
    fn run(self, context: &Context) -> Outcome {
        let receipt = verify(&receipt_bytes(&self.file)?)?;
        let run = match &receipt {
            Verified::Transition(run) => Some((**run).clone()),
            Verified::Provenance(provenance) => Some(provenance.transition()?),
            _ => None,
        };
        let must_be_current = run.is_some() && !self.historical;
        let here = must_be_current.then(|| self.checkout()).transpose()?.flatten();
        let currency = run.as_ref().zip(here.as_ref()).map(|(run, here)| run.currency(here));
        let report = ReceiptCheck {
            status: match currency {
                _ if !receipt.passed() => CheckStatus::Failed,
                None if must_be_current => CheckStatus::Unknown,
                None | Some(Currency::Current) => CheckStatus::Ok,
                Some(_) => CheckStatus::Stale,
            },
            id: receipt.id(),
            r#type: receipt.kind(),
            passed: receipt.passed(),
            currency,
            ran_on: run.map(|run| run.before.clone()),
            here,
            unverified: receipt.unverified(),
            marks: Observational::default(),
        };
        context.verdict(report.status == CheckStatus::Ok, &report, |report| report.text(&receipt))
    }

    fn checkout(&self) -> Result<Option<Checkout>, RecordError> {
        match recorder(Some(&self.file))?.checkout() {
            Err(RecordError::NotInGit) => Ok(None),
            other => other.map(Some),
        }
    }
}

impl ReceiptCheck {
    fn text(&self, receipt: &Verified) -> String {
        let mut lines = describe(receipt);
        lines.extend(self.here.iter().zip(self.currency).map(|(here, currency)| match currency {
            Currency::Current => "that is what is checked out here".to_owned(),
            Currency::OtherCommit => {
                format!("it says nothing about {}, which is here", state(here))
            }
            Currency::OtherFiles => format!("the files differ now: here is {}", state(here)),
        }));
        let unverified = self.unverified.join("; ");
        let advice = match self.status {
            CheckStatus::Stale => {
                hint("record the run again, or add --historical to judge it as it was")
            }
            CheckStatus::Unknown => {
                hint("this is no git work tree; run it in one, or add --historical")
            }
            _ => String::new(),
        };
        summary(self.status, receipt, &lines)
            + &format!("  {DIM}not verified: {unverified}{DIM:#}\n{advice}")
    }
}

impl Delivery {
    /// Refuses an `--out` that cannot be written now, rather than after a long run.
    fn recorder(&self) -> Result<Recorder, Failure> {
        self.out.as_deref().map(check_writable).transpose()?;
        let recorder = recorder(self.out.as_deref())?;
        Ok(if self.allow_credential { recorder.allowing_credentials() } else { recorder })
    }

    fn deliver<B: Recompute>(&self, context: &Context, receipt: Checked<B>) -> Outcome
    where
        Verified: From<Checked<B>>,
    {
        let json = String::from_utf8_lossy(receipt.bytes()).into_owned();
        self.out.as_deref().map(|out| save(out, json.as_bytes())).transpose()?;
        let receipt = Verified::from(receipt);
        let passed = receipt.passed();
        let text = summary(CheckStatus::of(passed), &receipt, &describe(&receipt));
        if self.out.is_some() || context.json {
            return context.verdict(passed, &receipt, |_| text);
        }
        tell(&text);
        print(&format!("{}\n", terminal_safe(&json)))?;
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A shell's `>` makes its file before holo starts, so that one is set aside too.
fn recorder(receipt: Option<&Path>) -> Result<Recorder, RecordError> {
    let files = receipt.into_iter().chain([Path::new("/dev/stdout")]);
    Ok(files.fold(Recorder::new(Path::new("."))?, Recorder::setting_aside))
}
