//! `holo proposal`: changes that wait for a person, and the checks behind a verified correction.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_identity::Digest;
use holo_ledger::authority::Statement;
use holo_ledger::proposal::{
    Applied, Approval, Consensus, CorrectionStatus, Intent, Observers, Reobservation, Stage,
};
use holo_ledger::{EntryId, Ledger};
use jiff::SignedDuration;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ApprovalArgs, CorrectionArgs, CredentialArgs, ReviewArgs, one_of};
use crate::out_file::{check_out, write_signed};
use crate::output::print;
use crate::render::{self, describe, hint, notes, proposal_in_full, proposal_row};
use crate::replies::Listing;
use crate::signing::{Signer, untrusted};

/// Propose, check and approve changes that wait for a person
///
/// A write that a guard covers becomes a proposal. An open proposal changes no claim.
#[derive(Subcommand)]
pub(crate) enum Proposal {
    /// Propose a correction that applies only once its checks pass and a person signs for them
    New(Box<New>),
    /// List the open proposals, latest first
    List {
        /// List those with this status instead
        #[arg(long, value_parser = one_of(&STAGES))]
        status: Option<Stage>,
        /// List them all
        #[arg(long, conflicts_with = "status")]
        all: bool,
    },
    /// Show everything that a proposal would write
    Show(Named),
    /// Check a correction before and after, and record what was found; exit 1 unless verified
    ///
    /// The old version's evidence must fail, the new one's must hold, and so must every claim to
    /// keep. Commands run only after `holo allow`.
    Verify(Named),
    /// Compare what two copies of the ledger found; exit 1 unless both justify the correction
    Compare(Named),
    /// Show, sign and apply proposals, or accept claims that are unapproved
    ///
    /// A correction is verified first, and the signature covers what was found.
    Approve(Box<Approve>),
    /// Apply a proposal; that takes a permit if it is guarded or must be verified
    Apply {
        #[command(flatten)]
        named: Named,
        #[command(flatten)]
        credential: CredentialArgs,
        #[command(flatten)]
        backing: ApprovalArgs,
    },
    /// Reject a proposal; proposing the same change again will not reopen it
    Reject {
        #[command(flatten)]
        named: Named,
        /// Why
        #[arg(long, allow_hyphen_values = true, required_unless_present = "undo")]
        reason: Option<String>,
        /// Take the rejection back
        #[arg(long, conflicts_with = "reason")]
        undo: bool,
    },
    /// Check an applied, verified correction again; exit 1 if anything differs
    Reobserve(Named),
}

#[derive(Args)]
pub(crate) struct Named {
    /// The proposal
    id: String,
}

#[derive(Args)]
pub(crate) struct New {
    /// Another claim that must hold both before and after
    #[arg(long, value_name = "ID")]
    keep: Vec<String>,
    /// File an ordinary proposal, which needs no checks, and a permit only under a guard
    #[arg(long, conflicts_with = "keep")]
    unverified: bool,
    #[command(flatten)]
    correction: CorrectionArgs,
    #[command(flatten)]
    review: ReviewArgs,
}

#[derive(Args, Default)]
pub(crate) struct Approve {
    /// Proposals, or claims or handoffs that are unapproved
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    signer: Signer,
    /// Also require that another copy of the ledger found the same
    #[arg(long)]
    two_observers: bool,
    /// Only sign: write the permit to this file, for --permit
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long that permit lasts, such as 90s or 2h
    #[arg(long, default_value = "10m", value_name = "DURATION")]
    ttl: SignedDuration,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    review: ReviewArgs,
}

const STAGES: [Stage; 5] =
    [Stage::Open, Stage::Outdated, Stage::Rejected, Stage::Applied, Stage::Erased];

#[derive(Serialize)]
struct ProposalPermit<'a> {
    permit: Digest,
    proposal: EntryId,
    statement: Statement,
    warnings: &'a [String],
}

impl Proposal {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::New(new) => new.run(context),
            Self::List { status, all } => {
                let stage = (!all).then(|| status.unwrap_or(Stage::Open));
                let proposals = context.ledger()?.proposals().list(stage)?;
                context.reply(&Listing::Proposals(&proposals), |_| {
                    render::list(&proposals, proposal_row, "no proposals")
                })
            }
            Self::Show(Named { id }) => {
                context.reply(&context.ledger()?.proposals().get(&id)?, proposal_in_full)
            }
            Self::Verify(Named { id }) => {
                let checked = context.ledger()?.proposals().verify(&id)?;
                context.verdict(
                    checked.status == CorrectionStatus::Verified,
                    &checked,
                    text::verified,
                )
            }
            Self::Compare(Named { id }) => {
                let compared = context.ledger()?.proposals().compare_observers(&id)?;
                let agree = compared.status == Consensus::Justified;
                context.verdict(agree, &compared, text::compared)
            }
            Self::Approve(approve) => approve.run(context),
            Self::Apply { named, credential, backing } => {
                let ledger = credential.ledger(context)?;
                let applied = backing.behind(&ledger)?.apply_proposal(&named.id);
                context.reply(&applied?, text::applied)
            }
            Self::Reject { named, reason, .. } => {
                let ledger = context.ledger()?;
                let view = match reason {
                    Some(reason) => ledger.proposals().reject(&named.id, &reason)?,
                    None => ledger.proposals().restore(&named.id)?,
                };
                context.reply(&view, proposal_row)
            }
            Self::Reobserve(Named { id }) => {
                let found = context.ledger()?.proposals().reobserve(&id)?;
                context.verdict(found.status == Reobservation::Confirmed, &found, text::reobserved)
            }
        }
    }
}

/// Shows, signs and applies `ids`, as `holo proposal approve` does with no flags.
pub(crate) fn approve(context: &Context, ids: &[EntryId]) -> Outcome {
    let approve = Approve {
        ids: ids.iter().map(ToString::to_string).collect(),
        ttl: SignedDuration::from_mins(10),
        ..Approve::default()
    };
    approve.run(context)
}

impl New {
    fn run(self, context: &Context) -> Outcome {
        let (ledger, id, request) = self.correction.prepare(context)?;
        let intent = if self.unverified {
            Intent::Correct(&id, &request)
        } else {
            Intent::VerifiedCorrection(&id, &request, &self.keep)
        };
        context.reply(&ledger.backed(self.review.into()).propose(intent)?, |reply| {
            let id = reply.proposal.id;
            let known =
                reply.duplicate.then(|| "it was proposed before; nothing was written".into());
            let next = match reply.proposal.status {
                Stage::Rejected => format!("`holo proposal reject {id:.8} --undo` opens it again"),
                _ => format!("`holo proposal approve {id:.8}` checks, signs and applies it"),
            };
            proposal_in_full(&reply.proposal)
                + &notes(known.as_slice())
                + &notes(&reply.warnings)
                + &hint(&next)
        })
    }
}

impl Approve {
    fn run(self, context: &Context) -> Outcome {
        if self.out.is_some() && self.ids.len() > 1 {
            return Err(Failure::usage("a permit file is for one proposal")
                .with_hint("name one ID with --out"));
        }
        self.out.as_deref().map(check_out).transpose()?;
        let ledger = self.credential.ledger(context)?;
        let (mut shown, mut statements) = (String::new(), Vec::new());
        for Approval { proposal, checked, mut terms, .. } in self.approvals(&ledger)? {
            terms.ttl = self.ttl;
            let statement = ledger.permits().prepare(&terms)?;
            shown += &proposal_in_full(&proposal);
            shown.extend(checked.iter().map(text::checked));
            shown += &describe(&statement);
            statements.push((proposal.id, statement));
        }
        let key = self.signer.unlock(context, &shown)?;

        let mut applied = Vec::new();
        for (id, statement) in statements {
            let permit = key.issue(&statement)?;
            if let Some(path) = &self.out {
                write_signed(path, permit.envelope())?;
                let warnings = untrusted(&ledger, permit.envelope())?;
                let reply = ProposalPermit {
                    permit: permit.id(),
                    proposal: id,
                    statement,
                    warnings: &warnings,
                };
                let next = format!("`holo proposal apply {id:.8} --permit {}`", path.display());
                return context.reply(&reply, |_| {
                    format!("signed permit {:.8}\n", permit.id()) + &notes(&warnings) + &hint(&next)
                });
            }
            let mut backing = holo_ledger::proposal::Backing::from(self.review.clone());
            backing.permit = Some(permit);
            let done = ledger.backed(backing).apply_proposal(&id.to_string())?;
            // A later one may yet be refused, and this one is done.
            if !context.json {
                print(&text::applied(&done))?;
            }
            applied.push(done);
        }
        context.reply(&AppliedProposals { first: applied.first(), proposals: &applied }, |_| {
            String::new()
        })
    }

    fn approvals(&self, ledger: &Ledger) -> Result<Vec<Approval>, Failure> {
        let observers = if self.two_observers { Observers::Two } else { Observers::One };
        let mut approvals: Vec<Approval> = Vec::new();
        for id in &self.ids {
            let approval = ledger.approval(id, observers)?;
            if approvals.iter().all(|known| known.proposal.id != approval.proposal.id) {
                approvals.push(approval);
            }
        }
        Ok(approvals)
    }
}

/// Scripts get the first proposal as usual, and all of them under `proposals`.
#[derive(Serialize)]
struct AppliedProposals<'a> {
    #[serde(flatten)]
    first: Option<&'a Applied>,
    proposals: &'a [Applied],
}
