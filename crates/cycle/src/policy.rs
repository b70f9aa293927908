//! The standing policy, which limits what the agent may do unasked, and what is left of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Code, Refusal};

/// What the agent may do unasked. Limits count over a top-level cycle and all its descendants.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// How many cycles may be spawned in all.
    pub fuel: u32,
    /// The kinds that may be spawned, and how many of each.
    pub kinds: BTreeMap<String, u32>,
    /// How many messages the agent may start.
    pub messages: u32,
}

/// The policy as it stood when a top-level cycle began, less what has been spent since.
#[derive(Debug, Default)]
pub(crate) struct Allowance(pub(crate) Option<Policy>);

impl Policy {
    /// Also allows `limit` children of `kind`.
    pub fn allow(mut self, kind: impl Into<String>, limit: u32) -> Self {
        self.kinds.insert(kind.into(), limit);
        self
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self { fuel: 64, kinds: BTreeMap::new(), messages: 0 }
    }
}

impl Allowance {
    pub(crate) fn spend_on_child(&mut self, kind: &str) -> Result<(), Refusal> {
        let left = self.left()?;
        let unlisted = || Code::NotAllowed.because(format!("the policy does not allow {kind}"));
        let of_kind = left.kinds.get_mut(kind).ok_or_else(unlisted)?;
        if left.fuel == 0 {
            return Err(Code::NoFuel.because("the cycle has spent its fuel"));
        }
        spend(of_kind, kind)?;
        left.fuel -= 1;
        Ok(())
    }

    pub(crate) fn spend_on_message(&mut self) -> Result<(), Refusal> {
        spend(&mut self.left()?.messages, "messages")
    }

    fn left(&mut self) -> Result<&mut Policy, Refusal> {
        self.0.as_mut().ok_or_else(|| Code::NoPolicy.because("no standing policy is set"))
    }
}

fn spend(left: &mut u32, what: &str) -> Result<(), Refusal> {
    let spent = || Code::LimitReached.because(format!("the policy's limit on {what} is reached"));
    *left = left.checked_sub(1).ok_or_else(spent)?;
    Ok(())
}
