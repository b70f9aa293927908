//! The correction boundary: each stage of a verified correction, by itself.

use std::collections::BTreeMap;

use anyhow::Result;
use holo_chain::EntryId;
use holo_gates::correction::{
    Baseline, Consensus, CorrectionStatus, Owners, Refusal, Reobservation, Report, Transition,
    Verified, bind, compare, propose, reobserve, succeed, verify,
};
use holo_receipts::proposal::{Run, Verification};
use serde::Deserialize;
use serde_json::{Value, json};

use super::refused;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Stage {
    Compare { baseline: Baseline, reports: [Report; 2] },
    Propose { baseline: Baseline, reports: [Report; 2], current: Baseline, replacements: Baseline },
    Verify(Evidence),
    Bind { evidence: Evidence, records: Vec<EntryId> },
    Succeed { evidence: Evidence, head: Baseline },
    Reobserve { evidence: Evidence, head: Baseline, fresh: Run },
}

/// A transition, and the runs on either side of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Evidence {
    baseline: Baseline,
    replacements: Baseline,
    owners: Owners,
    runs: Verification,
}

/// Why a stage gave nothing for the next to take.
enum Stop {
    Refused(Refusal),
    Unverified(CorrectionStatus),
}

pub(super) fn answer(input: &Value) -> Result<Value> {
    Ok(Stage::deserialize(input)?.run().unwrap_or_else(|stop| match stop {
        Stop::Refused(refusal) => refused(refusal.code().as_str()),
        Stop::Unverified(verdict) => json!({"ok": false, "status": verdict}),
    }))
}

impl Stage {
    fn run(self) -> Result<Value, Stop> {
        Ok(match self {
            Self::Compare { baseline, reports } => {
                let comparison = compare(&baseline, reports.each_ref())?;
                let claims: BTreeMap<_, _> = comparison.claims().collect();
                let status = comparison.consensus();
                json!({"ok": status == Consensus::Justified, "status": status, "claims": claims})
            }
            Self::Propose { baseline, reports, current, replacements } => {
                let comparison = compare(&baseline, reports.each_ref())?;
                successor(propose(&comparison, &current, &replacements)?.after())
            }
            Self::Verify(evidence) => evidence
                .verified()
                .map(|_| json!({"ok": true, "status": CorrectionStatus::Verified}))?,
            Self::Bind { evidence, records } => {
                json!({"ok": true, "target": bind(&evidence.verified()?, &records)})
            }
            Self::Succeed { evidence, head } => successor(&succeed(&head, &evidence.verified()?)?),
            Self::Reobserve { evidence, head, fresh } => {
                let status = reobserve(&head, &evidence.verified()?, &fresh)?;
                json!({"ok": status == Reobservation::Confirmed, "status": status})
            }
        })
    }
}

impl Evidence {
    fn verified(self) -> Result<Verified, Stop> {
        let transition = Transition::new(self.baseline, &self.replacements)?;
        verify(&transition, &self.owners, &self.runs)?.verified().map_err(Stop::Unverified)
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

fn successor(claims: &Baseline) -> Value {
    json!({"ok": true, "claims": claims, "digest": claims.digest()})
}
