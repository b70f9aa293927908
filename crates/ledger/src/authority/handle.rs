//! `Ledger::permits`, through which permits and seals are reached.

use crate::Ledger;

/// Preparing, keeping, examining and revoking permits, and seals.
#[derive(Debug)]
pub struct Permits<'a> {
    pub(crate) ledger: &'a Ledger,
}

impl Ledger {
    /// Preparing, keeping, examining and revoking permits, and seals.
    pub fn permits(&self) -> Permits<'_> {
        Permits { ledger: self }
    }
}
