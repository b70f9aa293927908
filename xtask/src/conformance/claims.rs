//! The claims boundary: what the entries alone say of each claim.

use anyhow::Result;
use holo_claims::{Claim, Doubt, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Ledger;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    ledger: Ledger,
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    let claims = Input::deserialize(input)?.ledger.claims()?;
    let ok = claims.iter().all(|claim| claim.state() == State::Settled && claim.doubt().is_none());
    Ok(json!({"ok": ok, "claims": claims.iter().map(describe).collect::<Vec<_>>()}))
}

fn describe(claim: &Claim) -> Value {
    let state = match claim.state() {
        State::Erased(_) => "erased",
        State::Retracted(_) => "retracted",
        State::Conflicted => "conflicted",
        State::Settled => "settled",
    };
    let side = |version: &holo_claims::Event| {
        let binding = claim.bindings(version).next().map(|event| event.id);
        json!({"version": version.id, "binding": binding, "text": version.text()})
    };
    let sides: Vec<_> = claim.sides().filter(|_| claim.stands()).map(side).collect();
    let doubt = claim.doubt().filter(|_| claim.stands()).map(|doubt| match doubt {
        Doubt::Newer(_) => "newer",
        Doubt::Lost => "lost",
    });
    json!({"root": claim.root(), "state": state, "sides": sides, "doubt": doubt})
}
