//! holosim's two summaries, of a store.
#![expect(clippy::unused_self, reason = "a command without arguments runs like any other")]

use clap::Args;
use holo_ledger::Health;
use holo_text::plain::line;
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::render;
use crate::render::{GREEN, RED, counted, hint, ids};

/// Verify the store, and sum it up
#[derive(Args)]
pub(crate) struct ServiceStatus;

/// Sum up the store, with its latest entry
#[derive(Args)]
pub(crate) struct OperatorSummary;

#[derive(Serialize)]
struct Identity {
    system: &'static str,
    version: &'static str,
    store: String,
}

impl ServiceStatus {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let verify = ledger.verify()?;
        // A damaged log cannot be summed up.
        let health = verify.is_ok().then(|| ledger.health()).transpose()?;
        let identity = Identity::of(ledger.store().location());
        let reply = json!({"identity": identity, "health": health, "verify": verify});
        context.verdict(verify.is_ok(), &reply, |_| {
            let state = health.as_ref().map_or_else(
                || {
                    let problems = counted(verify.problems.len(), "problem", "problems");
                    format!("{RED}broken{RED:#}: {problems}\n") + &hint("`holo verify` lists them")
                },
                |health| format!("{GREEN}ok{GREEN:#}: {}", summary(health)),
            );
            identity.text() + &state
        })
    }
}

impl OperatorSummary {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let (health, latest) = (ledger.health()?, ledger.replay(Some(1), None)?.pop());
        let identity = Identity::of(ledger.store().location());
        context.reply(&json!({"identity": identity, "health": health, "latest": latest}), |_| {
            let latest = latest.as_ref().map(render::entry).unwrap_or_default();
            [identity.text(), summary(&health), latest].concat()
        })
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
    let claims = health.claims.iter().filter(|&(_, &count)| count > 0);
    let claims: Vec<_> = claims.map(|(status, count)| format!("{count} {status}")).collect();
    let claims = if claims.is_empty() { "none".to_owned() } else { claims.join(", ") };
    let entries = counted(health.entries, "entry", "entries");
    format!("{entries}, head {}; claims: {claims}\n", ids(&health.head))
}
