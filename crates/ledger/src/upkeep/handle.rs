//! `Ledger::upkeep`, through which repairs and exports are reached.

use crate::Ledger;

/// Looking after the store: repairing it, exporting it, and finding text that should be gone.
#[derive(Debug)]
pub struct Upkeep<'a> {
    pub(crate) ledger: &'a Ledger,
}

impl Ledger {
    /// Looking after the store: repairing it, exporting it, and finding text that should be gone.
    pub fn upkeep(&self) -> Upkeep<'_> {
        Upkeep { ledger: self }
    }
}
