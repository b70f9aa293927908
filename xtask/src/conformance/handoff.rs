//! The handoff boundary: may work continue from this file, in this ledger and workspace?

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use holo_ledger::{Change, Focus, GateStatus, HandoffRef, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::{Ledger, lay_out};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    ledger: Ledger,
    /// The portable file: the handoff's own ledger line.
    handoff: Value,
    /// The text of each file in the workspace.
    files: BTreeMap<String, String>,
    strict: bool,
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    let Input { ledger, handoff, files, strict } = Input::deserialize(input)?;
    let (store, workspace) = (tempfile::tempdir()?, tempfile::tempdir()?);
    lay_out(workspace.path(), files.iter().map(|(name, text)| (&**name, text.as_bytes())))?;
    let ledger =
        holo_ledger::Ledger::on(Workspace::at(workspace.path())?, ledger.open_in(store.path())?);
    let file = serde_json::to_vec(&handoff)?;
    let packet = ledger.resume_handoff(HandoffRef::File(&file), strict, &Focus::default())?;
    let gate = packet.gate.context("the packet has no gate")?;
    Ok(json!({
        "ok": gate.status == GateStatus::Current,
        "status": gate.status,
        "changes": gate.changes.iter().map(change).collect::<Vec<_>>(),
        "later_entries": gate.later_entries,
    }))
}

fn change(Change { claim, version, now, .. }: &Change) -> Value {
    json!({"claim": claim, "version": version, "now": now})
}
