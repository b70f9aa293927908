//! `holo episode`: takes snapshots of some evidence until it is stable, and notices later changes.

mod text;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_gates::receipt::Receipt;
use holo_identity::Digest;
use holo_ledger::authority::{self, Action};
use holo_ledger::episode::{Compared, Contract, EpisodePlan, EpisodeStatus};
use holo_ledger::{EntryId, Error, Ledger};
use holo_receipts::receipt as body;
use holo_receipts::receipt::{Condition, Settled};
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{CredentialArgs, EvidenceArgs, duration};
use crate::input::{not_a_flag, read_permit, read_receipt};
use crate::out_file::{check_writable, save};
use crate::render::{self, notes};
use crate::replies::Listing;
use crate::signing::Signer;

/// Watch some evidence until it is stable, and notice when it changes again
#[derive(Subcommand)]
pub(crate) enum Episode {
    Open(Box<Open>),
    /// Take another snapshot, running the checks that are allowed
    Observe {
        /// The episode
        id: String,
        #[command(flatten)]
        credential: CredentialArgs,
    },
    Complete(Complete),
    Compare(Compare),
    Reopen(Reopen),
    /// Stop watching a complete episode, so that it is never listed as disturbed
    ///
    /// Its certificate stands, and it can still be compared and reopened.
    Dismiss {
        /// The episode
        id: String,
    },
    /// Show an episode's terms and snapshots
    Show {
        /// The episode, or any entry of it
        id: String,
    },
    /// List episodes, latest first, with what has disturbed the complete ones
    List {
        /// Only those that are open
        #[arg(long)]
        open: bool,
    },
}

/// Start watching some evidence, and take the first snapshot
///
/// Each citation becomes a signal, which every snapshot reads. The terms say when the episode is
/// complete, and cannot be changed later.
#[derive(Args)]
#[command(
    mut_arg("depends", |arg| arg.hide(true)),
    mut_arg("expires", |arg| arg.hide(true)),
    mut_arg("no_cite", |arg| arg.hide(true))
)]
pub(crate) struct Open {
    /// What to call it
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    name: String,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: EvidenceArgs,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Args)]
#[command(next_help_heading = "Terms")]
struct Terms {
    /// The fewest snapshots that can complete it
    #[arg(long, value_name = "N", default_value_t = Contract::default().min_snapshots)]
    min_snapshots: u64,
    /// The most signals that may differ from one snapshot to the next
    #[arg(long, value_name = "N", default_value_t = Contract::default().max_distance)]
    max_distance: u64,
    /// How many comparisons at the end must find no difference at all
    #[arg(long, value_name = "N", default_value_t = Contract::default().min_stable)]
    min_stable: u64,
    /// The least share of the signals that each snapshot must read
    #[arg(long, value_name = "PERCENT", default_value_t = Contract::default().min_coverage)]
    min_coverage: u64,
    /// A signal that each snapshot must read, whatever the coverage
    #[arg(long, value_name = "SIGNAL")]
    require: Vec<String>,
    /// The least time from the first snapshot to the last: 30s, 10m, 2d
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    min_window: Option<u64>,
    /// The most time from one snapshot to the next
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    max_gap: Option<u64>,
    /// A signal whose change allows reopening [default: any]
    #[arg(long, value_name = "SIGNAL")]
    reopen_on: Vec<String>,
    /// How many of those must have changed
    #[arg(long, value_name = "N", default_value_t = Contract::default().reopen_at)]
    reopen_at: u64,
}

/// Close an episode if its snapshots meet its terms; exit 1 if they do not
#[derive(Args)]
pub(crate) struct Complete {
    /// The episode
    id: String,
    /// Judge only this many of the latest snapshots [default: all]
    #[arg(long, value_name = "N")]
    last: Option<NonZeroUsize>,
    /// Write the certificate here, whatever it says
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Compare the workspace with where a complete episode ended
///
/// Exits 0 if the comparison could be made, whatever it found. The ledger is not changed.
#[derive(Args)]
pub(crate) struct Compare {
    /// The episode
    id: String,
    /// The observation to start from; refused unless it is the episode's last
    #[arg(long, value_name = "ID")]
    from: Option<String>,
    /// Write a reopen receipt here; refused unless the episode's condition is satisfied
    #[arg(long, value_name = "FILE", requires = "reason")]
    out: Option<PathBuf>,
    /// Why it should be reopened, for that receipt
    #[arg(long, value_name = "TEXT", requires = "out", allow_hyphen_values = true)]
    reason: Vec<String>,
    #[command(flatten)]
    credential: CredentialArgs,
}

/// Start the successor of a complete episode whose evidence has changed
///
/// It takes a permit: one is signed now unless --permit names one. The parent is left as it was.
#[derive(Args, Default)]
pub(crate) struct Reopen {
    /// The episode
    #[arg(required_unless_present = "receipt", requires = "reason")]
    id: Option<String>,
    /// Why
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Vec<String>,
    /// Act on a receipt from `holo episode compare --out` instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["id", "reason"])]
    receipt: Option<PathBuf>,
    /// A permit that was signed for that receipt
    #[arg(long, value_name = "FILE", conflicts_with_all = ["id", "key", "passphrase_file"])]
    permit: Option<PathBuf>,
    /// Only authorize: check everything, and spend and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Keep the permit that a dry run signs, for a later --permit
    #[arg(long, value_name = "FILE", requires = "dry_run", conflicts_with_all = ["id", "permit"])]
    out: Option<PathBuf>,
    #[command(flatten)]
    signer: Signer,
    #[command(flatten)]
    credential: CredentialArgs,
}

#[derive(Serialize)]
struct Comparison<'a> {
    #[serde(flatten)]
    compared: &'a Compared,
    #[serde(skip_serializing_if = "Option::is_none")]
    receipt: Option<Digest>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "authorized")]
struct AuthorizedReopen {
    episode: EntryId,
    permit: Digest,
    receipt: Digest,
}

impl Episode {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Open(step) => step.run(context),
            Self::Observe { id, credential } => {
                let observed =
                    credential.ledger(context)?.observe_episode(&id).map_err(with_advice)?;
                context.reply(&observed, text::observed)
            }
            Self::Complete(step) => step.run(context),
            Self::Compare(step) => step.run(context),
            Self::Reopen(step) => step.run(context),
            Self::Dismiss { id } => {
                let episode = context.ledger()?.dismiss_episode(&id).map_err(with_advice)?;
                context.reply(&episode, render::dismissed)
            }
            Self::Show { id } => {
                context.reply(&context.ledger()?.episode(&id).map_err(with_advice)?, text::history)
            }
            Self::List { open } => {
                let mut episodes = context.ledger()?.episodes()?;
                episodes.retain(|episode| !open || episode.status == EpisodeStatus::Open);
                context.reply(&Listing::Episodes(&episodes), |_| {
                    render::list(&episodes, render::episode_row, "no episodes")
                        + &render::episode_hint(&episodes)
                })
            }
        }
    }
}

impl Open {
    fn run(self, context: &Context) -> Outcome {
        let grounds = self.grounds.into_grounds()?;
        if grounds.cite.is_empty() || !grounds.depends.is_empty() || grounds.expires.is_some() {
            return Err(Failure::usage("an episode watches citations, and only those")
                .with_hint("name them with --cite, --exists, --absent, --env or --check"));
        }
        let plan = EpisodePlan { name: self.name, cite: grounds.cite, contract: self.terms.into() };
        let episode = self.credential.ledger(context)?.open_episode(&plan).map_err(with_advice)?;
        context.reply(&episode, text::opened)
    }
}

impl Complete {
    fn run(self, context: &Context) -> Outcome {
        self.out.as_deref().map(check_writable).transpose()?;
        let completed =
            context.ledger()?.complete_episode(&self.id, self.last).map_err(with_advice)?;
        let certificate = &completed.certificate;
        self.out.map(|out| save(&out, certificate.bytes())).transpose()?;
        context.verdict(certificate.status == Settled::Complete, certificate, |certificate| {
            text::certificate(certificate) + &notes(&completed.warnings)
        })
    }
}

impl Compare {
    fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let compared =
            ledger.compare_episode(&self.id, self.from.as_deref()).map_err(with_advice)?;
        let mut reply = Comparison { compared: &compared, receipt: None };
        let mut advice = None;
        if let Some(out) = &self.out {
            let receipt = ledger.reopen_receipt(&compared, &self.reason).map_err(with_advice)?;
            save(out, receipt.bytes())?;
            reply.receipt = Some(receipt.id());
            advice = Some(format!("--receipt {}", out.display()));
        } else if compared.condition == Condition::Satisfied
            && ledger.episode(&self.id)?.episode.successor.is_none()
        {
            advice = Some(format!("{:.8} --reason WHY", compared.episode));
        }
        context.reply(&reply, |_| text::compared(&compared, advice.as_deref()))
    }
}

impl Reopen {
    fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let receipt = self.receipt(&ledger)?;
        let permit = if let Some(path) = &self.permit {
            read_permit(path)?
        } else {
            self.out.as_deref().map(check_writable).transpose()?;
            let parent = ledger.examine_reopen(&receipt).map_err(with_advice)?;
            let description = text::to_sign(&parent, &receipt);
            let terms = authority::Terms::new(Action::ReopenEpisode, receipt.id());
            self.signer.permit(context, &ledger, &terms, &description)?
        };
        let envelope = json!(permit.envelope()).to_string();
        let authorized = ledger.authorize_reopen(receipt, permit).map_err(with_advice)?;
        if !self.dry_run {
            return context
                .reply(&ledger.reopen_episode(authorized).map_err(with_advice)?, text::opened);
        }
        self.out.map(|out| save(&out, envelope.as_bytes())).transpose()?;
        let (receipt, permit) = (authorized.receipt(), authorized.permit());
        let episode = receipt.certificate.body.episode;
        let reply = AuthorizedReopen { episode, permit, receipt: receipt.id() };
        context.reply(&reply, |_| {
            format!("permit {permit:.8} allows reopening {episode:.8}; nothing has been changed\n")
        })
    }

    fn receipt(&self, ledger: &Ledger) -> Result<Receipt<body::Reopen>, Failure> {
        if let Some(path) = &self.receipt {
            return read_receipt(path);
        }
        let compared = ledger.compare_episode(self.id.as_deref().unwrap_or_default(), None);
        compared
            .and_then(|compared| ledger.reopen_receipt(&compared, &self.reason))
            .map_err(with_advice)
    }
}

impl From<Terms> for Contract {
    fn from(terms: Terms) -> Self {
        Self {
            max_distance: terms.max_distance,
            max_gap: terms.max_gap,
            min_coverage: terms.min_coverage,
            min_snapshots: terms.min_snapshots,
            min_stable: terms.min_stable,
            min_window: terms.min_window.unwrap_or_default(),
            reopen_at: terms.reopen_at,
            reopen_on: terms.reopen_on,
            required: terms.require,
            signals: Vec::new(),
        }
    }
}

/// Shows, signs and reopens, as `holo episode reopen ID --reason WHY` does.
pub(crate) fn reopen_episode(context: &Context, id: EntryId, reason: &str) -> Outcome {
    let (id, reason) = (Some(id.to_string()), vec![reason.to_owned()]);
    Reopen { id, reason, ..Reopen::default() }.run(context)
}

fn seconds(text: &str) -> Result<u64, &'static str> {
    let whole = duration(text).ok().filter(|time| time.subsec_nanos() == 0);
    whole
        .and_then(|time| time.as_secs().try_into().ok())
        .ok_or("expected a time such as 30s, 10m or 2d")
}

fn with_advice(error: Error) -> Failure {
    let hint = match error.code() {
        ErrorCode::UnknownId | ErrorCode::WrongKind => {
            "`holo episode list` and `holo episode show` give ids"
        }
        ErrorCode::InvalidContract => "`holo episode open --help` describes the terms",
        ErrorCode::EpisodeClosed => "`holo episode compare` says what has changed since",
        ErrorCode::NotComplete => "close it first, with `holo episode complete`",
        ErrorCode::OtherEnvironment => "run this where it was opened, or open another episode here",
        ErrorCode::ClockWentBack | ErrorCode::OutOfOrder => {
            "check the clocks of the machines that observed it"
        }
        ErrorCode::BoundaryMismatch => "leave out --from to start at the last snapshot",
        ErrorCode::ConditionNotSatisfied | ErrorCode::ConditionUnknown | ErrorCode::TriggerGone => {
            "`holo episode compare` shows each signal's value"
        }
        ErrorCode::AlreadyReopened => "go on with the successor; `holo episode show` has it",
        ErrorCode::EpisodeUnreadable | ErrorCode::OtherCertificate => {
            "`holo episode open` starts a new episode"
        }
        ErrorCode::RepeatedReason => "give each --reason once",
        ErrorCode::TooLarge if matches!(error, Error::Episode(_)) => {
            "judge fewer snapshots, with --last"
        }
        ErrorCode::WrongAction
        | ErrorCode::WrongTarget
        | ErrorCode::Expired
        | ErrorCode::Used
        | ErrorCode::Revoked => "a person can sign for this receipt by leaving out --permit",
        _ => return error.into(),
    };
    Failure::from(error).with_hint(hint)
}
