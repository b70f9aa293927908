//! The boundary of each kind of receipt: does all that it derives follow from its own inputs?

use anyhow::{Result, bail};
use holo_gates::receipt::{Currency, Verified};
use holo_receipts::receipt::{Checkout, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Boundary, Manifest, refused};

pub(super) struct ReceiptKinds;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    receipt: Value,
    /// The checkout that a transition receipt is asked to speak for.
    here: Option<Checkout>,
}

impl Boundary for ReceiptKinds {
    fn answer(&self, input: &Value) -> Result<Value> {
        let Input { receipt, here } = Input::deserialize(input)?;
        Ok(match (holo_verify::receipt(&serde_json::to_vec(&receipt)?), here) {
            (Err(error), _) => refused(error.code().as_str()),
            (Ok(receipt), None) => json!({"ok": receipt.passed(), "id": receipt.id()}),
            (Ok(Verified::Transition(receipt)), Some(here)) => {
                let currency = receipt.currency(&here);
                json!({"ok": receipt.passed && currency == Currency::Current, "currency": currency})
            }
            (Ok(receipt), Some(_)) => bail!("a {} is not about a checkout", receipt.kind()),
        })
    }

    fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let has_both_sides = |kind: &Kind| {
            let cases =
                || manifest.cases().filter(|case| case.input["receipt"]["type"] == kind.name());
            cases().any(super::Case::holds) && !cases().all(super::Case::holds)
        };
        let missing = Kind::ALL.iter().filter(|kind| !has_both_sides(kind));
        missing.map(|kind| format!("a {kind} needs a case that holds and one that bites")).collect()
    }
}
