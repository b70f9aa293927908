//! The last decision: whether an ask is worth interrupting a person for now.
//!
//! An ask is *admitted* if its confidence reaches the *bar*, which rises as the budget is spent.

use crate::{Ask, Gate, Pack, Policy, Scope, State};

impl Pack {
    /// How many admissions raise the bar of `scope` to the cap: the lowest ceiling of any prefix.
    pub fn ceiling(&self, scope: &Scope) -> u32 {
        scope.chain().map(|path| self.own_ceiling(path)).fold(self.policy.budget, u32::min)
    }

    /// The confidence that an ask in `scope` needs now: the highest bar of any of its prefixes.
    ///
    /// A prefix's bar rises linearly from `base` to `cap` as its ceiling is spent.
    pub fn bar(&self, state: &State, scope: &Scope) -> f64 {
        let Policy { base, budget, cap, .. } = self.policy;
        let (mut ceiling, mut used) = (budget, 0.0_f64);
        for path in scope.chain() {
            ceiling = ceiling.min(self.own_ceiling(path));
            used = used.max(f64::from(state.spent(path)) / f64::from(ceiling));
        }
        // Ties depend on this order of operations. Its rounding can miss the cap on either side.
        if used >= 1.0 { cap } else { (base + (cap - base) * used).min(cap) }
    }

    /// Judges `ask`, and charges it if it is admitted. A denial changes nothing.
    pub(crate) fn admit(&self, state: &mut State, scope: &Scope, ask: &Ask<'_>) -> Gate {
        let gate = self.gate(state, scope, ask);
        if gate.admits() {
            state.charge(scope, &ask.id, self.policy.once);
        }
        gate
    }

    fn gate(&self, state: &State, scope: &Scope, ask: &Ask<'_>) -> Gate {
        if state.is_excluded(&ask.source) {
            return Gate::Excluded;
        }
        if self.policy.once.is_some() && state.was_asked(&ask.id) {
            return Gate::Repeat;
        }
        if self.policy.hard_cap.is_some_and(|most| state.spent(scope.root()) >= most) {
            return Gate::HardCap;
        }
        let bar = self.bar(state, scope);
        if ask.stakes.get() >= self.policy.high_stakes {
            Gate::Bypass { bar }
        } else if ask.confidence.get() >= bar {
            Gate::Cleared { bar }
        } else {
            Gate::BelowBar { bar }
        }
    }

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it saturates")]
    fn own_ceiling(&self, path: &str) -> u32 {
        let budget = self.policy.budget;
        self.policy.scopes.get(path).map_or(budget, |allocation| {
            let scaled = allocation.weight * f64::from(allocation.ceiling.unwrap_or(budget));
            ((scaled + 0.5) as u32).clamp(1, budget)
        })
    }
}
