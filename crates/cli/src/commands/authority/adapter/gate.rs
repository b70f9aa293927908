//! The `approve` and `admit` steps that the adapters share.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;
use holo_identity::Digest;
use holo_ledger::EntryId;
use holo_ledger::authority::{Permit, Redeemed, Statement, Terms};
use jiff::SignedDuration;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::read_permit;
use crate::out_file::check_writable;
use crate::render::{GREEN, indented};
use crate::signing::{Signer, hand_over};

/// How a person signs for a gate.
#[derive(Args)]
pub(crate) struct Approval {
    #[command(flatten)]
    signer: Signer,
    /// How long the permit lasts, such as 90s or 2h
    #[arg(long, default_value = "10m", value_name = "DURATION")]
    ttl: SignedDuration,
    /// Valid only while this claim and its evidence are unchanged
    #[arg(long, value_name = "ID")]
    given: Vec<String>,
    /// Write the permit here [default: keep it for `admit`]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The permit that a gate spends.
#[derive(Args)]
pub(crate) struct Admission {
    /// The permit [default: one that `approve` kept]
    #[arg(long, value_name = "FILE")]
    permit: Option<PathBuf>,
}

#[derive(Serialize)]
struct SignedPermit {
    id: Digest,
    statement: Statement,
    warnings: Vec<String>,
}

/// The reply of a gate that spent a permit.
#[derive(Serialize)]
#[serde(tag = "status", rename = "admitted")]
pub(super) struct Admitted {
    entry: EntryId,
    permit: Digest,
    target: Digest,
    uses_left: u32,
}

impl Approval {
    /// `shown` tells the person what the target is, a line each.
    pub(super) fn sign(
        self,
        context: &Context,
        mut terms: Terms,
        uses: NonZeroU32,
        shown: &[String],
    ) -> Outcome {
        self.out.as_deref().map(check_writable).transpose()?;
        let ledger = context.ledger()?;
        (terms.ttl, terms.given, terms.uses) = (self.ttl, self.given, uses);
        let permit = self.signer.permit(context, &ledger, &terms, &indented("", shown))?;
        let (text, warnings) = hand_over(&ledger, &permit, self.out.as_deref(), "`admit`")?;
        context.reply(
            &SignedPermit { id: permit.id(), statement: permit.unverified()?, warnings },
            |_| text,
        )
    }
}

impl Admission {
    pub(super) fn permit(&self) -> Result<Option<Permit>, Failure> {
        self.permit.as_deref().map(read_permit).transpose()
    }
}

impl Admitted {
    pub(super) fn on(Redeemed { authorization, entry, left, .. }: &Redeemed) -> Self {
        let (permit, target) = (authorization.permit(), authorization.target());
        Self { entry: *entry, permit, target, uses_left: *left }
    }

    pub(super) fn text(&self) -> String {
        let Self { permit, uses_left, .. } = self;
        format!("{GREEN}admitted{GREEN:#} on permit {permit:.8}, uses left: {uses_left}\n")
    }
}
