//! The kernel, which takes an item through the seven decisions in order.

use std::borrow::Cow;

use crate::{
    Ask, Blind, Item, OutOfBand, Outcome, Pack, Reason, Router, Scope, StakesRouter, State, Store,
    Transport,
};

/// Evaluates items with the five parts that a host supplies. All its state is in the store.
pub struct Kernel<'p, S = State, T = Vec<Ask<'static>>> {
    /// Where the counters and exclusions are kept.
    pub store: S,
    /// Where admitted asks go.
    pub transport: T,
    pub(crate) pack: &'p Pack,
    router: &'p dyn Router,
    out_of_band: &'p dyn OutOfBand,
}

/// The scope, remaining rounds and effort ceiling under which an item is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// What an admission is charged to.
    pub scope: &'a Scope,
    /// At 1 or less, effort drops a level. The caller stops at 0; see [`Rounds`](crate::Rounds).
    pub rounds_remaining: u32,
    /// Replaces the pack's effort ceiling, if it names a level.
    pub effort_ceiling: Option<&'a str>,
}

impl<'a> Frame<'a> {
    /// A frame under the pack's own effort ceiling.
    pub fn new(scope: &'a Scope, rounds_remaining: u32) -> Self {
        Self { scope, rounds_remaining, effort_ceiling: None }
    }
}

impl<'p> Kernel<'p> {
    /// A kernel with an empty state, that collects its asks in a list.
    pub fn in_memory(pack: &'p Pack) -> Self {
        Self::new(pack, State::default(), Vec::new())
    }
}

impl<'p, S: Store, T: Transport> Kernel<'p, S, T> {
    /// A kernel that routes [by stakes](StakesRouter) and is [`Blind`].
    pub fn new(pack: &'p Pack, store: S, transport: T) -> Self {
        Self { store, transport, pack, router: &StakesRouter, out_of_band: &Blind }
    }

    /// Replaces the router.
    pub fn with_router(self, router: &'p dyn Router) -> Self {
        Self { router, ..self }
    }

    /// Replaces the out-of-band source.
    pub fn with_out_of_band(self, out_of_band: &'p dyn OutOfBand) -> Self {
        Self { out_of_band, ..self }
    }

    /// Takes `item` through the seven decisions, and delivers its ask if that is admitted.
    ///
    /// Only the last decision touches the store. After its error nothing has been delivered, but
    /// the admission may have been charged.
    pub fn evaluate<'a>(&mut self, item: &'a Item, frame: Frame) -> Result<Outcome<'a>, S::Error>
    where
        'p: 'a,
    {
        let pack = self.pack;
        let outcome = |reason, spend, ask| {
            let pack = (reason != Reason::Resolved).then_some(Cow::from(pack.tag()));
            Ok(Outcome { id: Cow::from(&item.id), reason, pack, spend, ask })
        };

        if let Some(rule) = pack.discarding_rule(item) {
            return outcome(Reason::Discarded(rule), None, None);
        }
        let route = self.router.route(item);
        let spend = Some(pack.spend(route, frame.rounds_remaining, frame.effort_ceiling));
        if pack.has_converged(item) {
            return outcome(Reason::Converged, spend, None);
        }
        if item.model_confidence.get() >= pack.policy.judgment_threshold {
            return outcome(Reason::Confident, spend, None);
        }
        if let Some(requirement) = pack.unmet_requirement(item) {
            return outcome(Reason::Lacks(requirement), spend, None);
        }
        let ask = Ask::about(item, pack);
        if self.is_resolved(item) {
            return outcome(Reason::Resolved, spend, Some(ask));
        }
        outcome(self.escalate(&ask, frame.scope)?, spend, Some(ask))
    }

    pub(crate) fn is_resolved(&self, item: &Item) -> bool {
        self.out_of_band.can_observe() && self.out_of_band.is_resolved(item)
    }

    /// Charges before it delivers, so that a crash in between cannot overspend.
    fn escalate(&mut self, ask: &Ask<'_>, scope: &Scope) -> Result<Reason, S::Error> {
        let pack = self.pack;
        let (gate, window) =
            self.store.transact(|state| (pack.admit(state, scope, ask), state.window()))?;
        if gate.admits()
            && let Err(error) = self.transport.deliver(ask)
        {
            self.store.transact(|state| state.refund(scope, &ask.id, pack.policy.once, window))?;
            return Ok(Reason::Undelivered(error));
        }
        Ok(Reason::Gate(gate))
    }
}
