//! `holo service-status` and `holo operator-summary`: holosim's two summaries, made of a store.
#![expect(clippy::unused_self, reason = "a command without arguments runs like any other")]

use clap::Args;
use holo_ledger::{EntryView, Health, Verified};
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::render::{self, GREEN, RED, counted, hint, ids};

/// Verify the store, and print a summary of it
#[derive(Args)]
pub(crate) struct ServiceStatus;

/// Print a summary of the store, with its latest entry
#[derive(Args)]
pub(crate) struct OperatorSummary;

#[derive(Serialize)]
struct Identity {
    system: &'static str,
    version: &'static str,
    store: String,
}

#[derive(Serialize)]
struct VerifiedStore<'a> {
    health: Option<&'a Health>,
    identity: &'a Identity,
    verify: &'a Verified,
}

#[derive(Serialize)]
struct StoreSummary<'a> {
    health: &'a Health,
    identity: &'a Identity,
    latest: Option<&'a EntryView>,
}

impl ServiceStatus {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let verify = ledger.verify()?;
        // A damaged log cannot be summed up.
        let health = verify.is_ok().then(|| ledger.health()).transpose()?;
        let identity = Identity::of(ledger.store().location());
        let reply = VerifiedStore { health: health.as_ref(), identity: &identity, verify: &verify };
        context.verdict(verify.is_ok(), &reply, |_| {
            let state = if let Some(health) = &health {
                format!("{GREEN}ok{GREEN:#}: {}", summary(health))
            } else {
                let problems = counted(verify.problems.len(), "problem", "problems");
                format!("{RED}broken{RED:#}: {problems}\n") + &hint("`holo verify` lists them")
            };
            identity.text() + &state
        })
    }
}

impl OperatorSummary {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let (health, latest) = (ledger.health()?, ledger.replay(Some(1), None)?.pop());
        let identity = Identity::of(ledger.store().location());
        context.reply(
            &StoreSummary { health: &health, identity: &identity, latest: latest.as_ref() },
            |_| {
                let latest = latest.as_ref().map(render::entry).unwrap_or_default();
                [identity.text(), summary(&health), latest].concat()
            },
        )
    }
}

impl Identity {
    fn of(store: String) -> Self {
        Self { system: "holo", version: env!("CARGO_PKG_VERSION"), store }
    }

    fn text(&self) -> String {
        format!("{} {}, store {}\n", self.system, self.version, line(&self.store))
    }
}

fn summary(health: &Health) -> String {
    let claims = render::claim_counts(health);
    let entries = counted(health.entries, "entry", "entries");
    format!("{entries}, head {}; claims: {claims}\n", ids(&health.head))
}
