//! The episodes boundary: had the evidence settled, and has it been disturbed since?

use anyhow::Result;
use holo_gates::episode::{bind, certify, compare, reopen};
use holo_gates::receipt::{Receipt, ReceiptError};
use holo_receipts::episode::{Contract, Snapshot};
use holo_receipts::receipt::{Completion, Condition, Settled, Unchecked};
use serde::Deserialize;
use serde_json::{Value, json};

use super::refused;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Step {
    Compare { from: Snapshot, to: Snapshot },
    Certify { contract: Contract, snapshots: Vec<Snapshot> },
    Bind(Box<Later>),
    Reopen { later: Box<Later>, reasons: Vec<String> },
}

/// A certificate, and a comparison that is said to start where it ended.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Later {
    certificate: Unchecked<Completion>,
    from: Snapshot,
    trigger: Snapshot,
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    Ok(Step::deserialize(input)?.run().unwrap_or_else(|error| refused(error.code().as_str())))
}

impl Step {
    fn run(self) -> Result<Value, ReceiptError> {
        Ok(match self {
            Self::Compare { from, to } => json!({"ok": true, "comparison": compare(&from, &to)?}),
            Self::Certify { contract, snapshots } => {
                let certificate = certify(contract, snapshots)?;
                let Completion { status, measures, shortfalls, doubts, .. } = &*certificate;
                json!({
                    "ok": *status == Settled::Complete,
                    "status": status,
                    "measures": measures,
                    "shortfalls": shortfalls,
                    "doubts": doubts,
                })
            }
            Self::Bind(later) => {
                let certificate = Receipt::check(&later.certificate)?;
                let condition = bind(&certificate, &later.from, &later.trigger)?.condition();
                json!({"ok": condition == Condition::Satisfied, "condition": condition})
            }
            Self::Reopen { later, reasons } => {
                let certificate = Receipt::check(&later.certificate)?;
                let receipt = reopen(bind(&certificate, &later.from, &later.trigger)?, reasons)?;
                json!({"ok": true, "id": receipt.id()})
            }
        })
    }
}
