//! The status boundary: how one version stands, given what was found of the evidence.

use std::collections::BTreeMap;
use std::iter;

use anyhow::{Context, Result};
use holo_chain::EntryId;
use holo_claims::{Clearance, Event};
use holo_gates::{Assessment, Mismatch};
use holo_receipts::{Arrival, Finding, Status};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::{Boundary, Manifest};

pub(super) struct Statuses;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    ledger: Ledger,
    version: EntryId,
    now: Timestamp,
    /// For each entry, what was found of its citations, in order.
    findings: BTreeMap<EntryId, Vec<Finding>>,
    /// For each entry whose evidence is otherwise here, whether its work has arrived.
    #[serde(default)]
    arrivals: BTreeMap<EntryId, Arrival>,
    /// For each entry that a guard covers, whether it has its permit.
    #[serde(default)]
    permitted: BTreeMap<EntryId, bool>,
}

impl Boundary for Statuses {
    fn answer(&self, input: &Value) -> Result<Value> {
        let input = Input::deserialize(input)?;
        let mut claims = input.ledger.claims()?;
        for claim in &mut claims {
            let events = claim.history().events().iter();
            let clearances: Vec<_> = events.map(|event| input.clearance(event)).collect();
            claim.set_clearances(clearances);
        }
        let examine =
            |events: &[&Event]| events.iter().flat_map(|event| input.found(event)).collect();
        let arrival = |differing: &Mismatch| {
            input.arrivals.get(&differing.entry.id).copied().unwrap_or_default()
        };
        let trace = |batch: &[Mismatch]| batch.iter().map(arrival).collect();
        let assessment = Assessment::with_history(claims, input.now, examine, trace);
        let standing = assessment.standing(input.version).context("no such version")?;
        let (status, offered) = (standing.status, standing.offered.map(|old| old.version));
        Ok(json!({"ok": status.is_usable(), "status": status, "offered": offered}))
    }

    fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let is_shown =
            |status: &&Status| manifest.cases().any(|case| case.expect["status"] == status.name());
        let missing = Status::ALL.iter().filter(|status| !is_shown(status));
        missing.map(|status| format!("no case has the status {status}")).collect()
    }
}

impl Input {
    fn clearance(&self, event: &Event) -> Clearance {
        match self.permitted.get(&event.id) {
            None => Clearance::Unneeded,
            Some(true) => Clearance::Given,
            Some(false) => Clearance::Lacking,
        }
    }

    fn found(&self, event: &Event) -> Vec<Finding> {
        let supplied = self.findings.get(&event.id).into_iter().flatten().cloned();
        let unexamined = iter::repeat(Finding::Unavailable { why: "nobody looked".into() });
        supplied.chain(unexamined).take(event.citations().len()).collect()
    }
}
