//! The chain boundary: is this ledger whole, and if not, where does it break?

use anyhow::{Result, bail};
use holo_chain::{Anchor, Notice, Problem};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Ledger;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    ledger: Ledger,
    #[serde(default)]
    anchors: Vec<Anchor>,
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    let Input { ledger, anchors } = Input::deserialize(input)?;
    let report = ledger.verify(&anchors);
    if !report.is_ok() {
        let problems: Vec<_> = report.problems.iter().map(problem).collect();
        return Ok(json!({"ok": false, "problems": problems}));
    }
    let notices = report.notices.iter().map(notice).collect::<Result<Vec<_>>>()?;
    Ok(json!({"ok": true, "entries": report.entries, "head": report.head, "notices": notices}))
}

fn problem(Problem { file, line, fault }: &Problem) -> Value {
    json!({"code": fault.code(), "file": file, "line": line})
}

fn notice(notice: &Notice) -> Result<Value> {
    Ok(match notice {
        Notice::Torn { file, line } => json!({"code": "torn", "file": file, "line": line}),
        Notice::Fork { strand, seq } => json!({"code": "fork", "strand": strand, "seq": seq}),
        Notice::Lost(count) => json!({"code": "lost", "count": count}),
        Notice::Unerased(count) => json!({"code": "unerased", "count": count}),
        other => bail!("the manifest format has no spelling for this notice: {other}"),
    })
}
