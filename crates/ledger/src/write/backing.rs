//! What a writer offers besides the write itself: a permit, and the name of whoever approved.

use holo_permits::Permit;
use holo_receipts::proposal::Review;

use crate::Ledger;

/// What stands behind a write. Only the permit grants anything.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Backing {
    /// A permit for the proposal that holds this very change. It is checked, guard or no guard.
    pub permit: Option<Permit>,
    /// Who is said to have approved it, and where. It is recorded as attribution.
    pub review: Review,
}

/// The writes of a [`Ledger`] that a guard can cover, each made with the same [`Backing`].
#[derive(Debug)]
pub struct Backed<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(super) backing: Backing,
}

impl Ledger {
    /// Writes with `backing` behind them.
    pub fn backed(&self, backing: Backing) -> Backed<'_> {
        Backed { ledger: self, backing }
    }

    pub(crate) fn unbacked(&self) -> Backed<'_> {
        self.backed(Backing::default())
    }
}
