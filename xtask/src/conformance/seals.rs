//! The seals boundary: does this ledger still hold all that a trusted key sealed?

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::permits::keys;
use super::refused;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    ledger: Ledger,
    seal: Value,
    trusted: Vec<String>,
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    let Input { ledger, seal, trusted } = Input::deserialize(input)?;
    let (seal, trusted) = (serde_json::to_vec(&seal)?, keys(&trusted)?);
    Ok(match holo_verify::sealed(ledger.files(), &seal, &trusted) {
        Ok(sealed) => json!({"ok": true, "signer": sealed.signer.id()}),
        Err(error) => refused(error.code().as_str()),
    })
}
