//! A gate for one activity of one run of a Temporal workflow.
//!
//! Temporal may start an activity many times, and an attempt that timed out may have had its effect.
//! So every attempt spends a use of the permit, and the signer says how many there are.

use holo_identity::{Digest, to_canonical};
use holo_ledger::Ledger;
use holo_ledger::authority::{Action, Permit, Redeemed, Terms};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Result, filled, parse, redeem};

/// An activity that a worker is about to execute. It is the same for every attempt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Activity {
    call: Call,
    target: Digest,
}

/// What a worker knows of an activity, under the names that Temporal gives them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Call {
    /// Its id within the run.
    pub activity_id: String,
    /// Its name.
    pub activity_type: String,
    /// Its arguments.
    pub input: Vec<Value>,
    /// The namespace of the workflow.
    pub namespace: String,
    /// The run. A reset, a retry of the workflow and continue-as-new each start another.
    pub run_id: String,
    /// The workflow.
    pub workflow_id: String,
}

impl Activity {
    /// Reads the JSON form of a [`Call`].
    pub fn parse(json: &[u8]) -> Result<Self> {
        let call: Call = parse("an activity", json)?;
        filled([
            ("activity_id", &call.activity_id),
            ("activity_type", &call.activity_type),
            ("namespace", &call.namespace),
            ("run_id", &call.run_id),
            ("workflow_id", &call.workflow_id),
        ])?;
        // target = SHA-256("holo/temporal/activity", 0x00, the call in RFC 8785 form)
        let target = Digest::tagged("holo/temporal/activity", &to_canonical(&call)?);
        Ok(Self { call, target })
    }

    /// All that the target covers.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// The digest that a permit must name.
    pub fn target(&self) -> Digest {
        self.target
    }

    /// The terms for one attempt. Their summary leaves out the input, as it outlives erasure.
    pub fn terms(&self) -> Terms {
        let Call { activity_id, activity_type, workflow_id, .. } = &self.call;
        let mut terms = Terms::new(Action::Activity, self.target);
        terms.summary = Some(format!("{activity_type}, activity {activity_id} of {workflow_id}"));
        terms
    }

    /// Spends a use of `permit`, or of a kept one. Execute the activity only once this returns.
    pub fn admit(&self, ledger: &Ledger, permit: Option<&Permit>) -> Result<Redeemed> {
        redeem(ledger, permit, Action::Activity, self.target)
    }
}
