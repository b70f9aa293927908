//! `Ledger::proposals`, through which proposals are reached.

use crate::Ledger;

/// Reading, verifying and turning down proposals.
#[derive(Debug)]
pub struct Proposals<'a> {
    pub(crate) ledger: &'a Ledger,
}

impl Ledger {
    /// Reading, verifying and turning down proposals.
    pub fn proposals(&self) -> Proposals<'_> {
        Proposals { ledger: self }
    }
}
