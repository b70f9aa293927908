//! A thin wrapper through which a host feeds items to the kernel. It adds no policy.

use crate::{Ask, DeliveryError, Frame, Item, Kernel, Outcome, Scope, Store, Transport};

/// A feed of items, joined to a kernel and a scope.
pub struct Adapter<'p, F, S, T> {
    /// Yields the host's raw items.
    pub feed: F,
    /// The kernel that evaluates them.
    pub kernel: Kernel<'p, S, T>,
    /// The scope that admissions are charged to.
    pub scope: Scope,
}

/// How far a bounded loop of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounds {
    /// The rounds allowed in all.
    pub max: u32,
    /// The rounds left, this one included.
    pub remaining: u32,
}

/// The result of [`Adapter::run_embedded`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunResult<'a> {
    /// The outcome of the seven decisions.
    pub outcome: Outcome<'a>,
    /// Whether the pack's trigger fired.
    pub trigger_fired: bool,
}

/// Why an item has no outcome.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError<E> {
    /// None of this many rounds is left. Nothing was evaluated.
    #[error("all {0} rounds are used")]
    Exhausted(u32),
    /// The store failed.
    #[error(transparent)]
    Store(E),
}

impl<'p, F: Iterator<Item = Item>, S: Store, T: Transport> Adapter<'p, F, S, T> {
    /// The raw items that the feed has now.
    pub fn ingest(&mut self) -> impl Iterator<Item = Item> {
        self.feed.by_ref()
    }

    /// Runs Stage 0 and the seven decisions, and delivers the ask if it is admitted.
    pub fn run_embedded<'a>(
        &mut self,
        item: &'a Item,
        rounds: Rounds,
    ) -> Result<RunResult<'a>, RunError<S::Error>>
    where
        'p: 'a,
    {
        let remaining = rounds.remaining.min(rounds.max);
        if remaining == 0 {
            return Err(RunError::Exhausted(rounds.max));
        }
        let trigger_fired = self.kernel.pack.stage(item).trigger_fired;
        let outcome = self.kernel.evaluate(item, Frame::new(&self.scope, remaining));
        Ok(RunResult { outcome: outcome.map_err(RunError::Store)?, trigger_fired })
    }

    /// Hands `ask` to the transport with no admission and no charge. It awaits no answer.
    pub fn escalate_async(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError> {
        self.kernel.transport.deliver(ask)
    }

    /// Whether `item` was resolved elsewhere. Always false if the source cannot observe that.
    pub fn detect_resolved(&self, item: &Item) -> bool {
        self.kernel.is_resolved(item)
    }
}
