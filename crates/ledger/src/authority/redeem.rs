//! Redeeming, examining and revoking a permit.

use holo_identity::Digest;
use holo_permits::{Action, Permit};
use holo_receipts::authority::Revocation;
use holo_receipts::{Kind, Record};

use super::handle::Permits;
use crate::Ledger;
use crate::error::Result;
use crate::read::entries_naming;
use crate::trust::Fate;
use crate::write::{Redeemed, naming};

impl Ledger {
    /// Spends one use of `permit` on exactly this action and target.
    ///
    /// The use is durable when this returns, so do the thing afterwards: a crash in between costs
    /// a use, and never gives a second. A refusal spends and writes nothing.
    pub fn redeem(&self, permit: &Permit, action: Action, target: Digest) -> Result<Redeemed> {
        let mut transaction = self.begin()?;
        let redeemed = transaction.redeem(permit, action, target)?;
        transaction.commit()?;
        Ok(redeemed)
    }
}

impl Permits<'_> {
    /// Checks what [`redeem`](Ledger::redeem) would, and spends nothing. Returns the uses left.
    pub fn examine(&self, permit: &Permit, action: Action, target: Digest) -> Result<u32> {
        let genuine = permit.verify(&self.ledger.trusted_keys()?)?;
        let attempt = self.ledger.begin()?.attempt(&genuine, action, target)?;
        Ok(genuine.authorize(&attempt)?.statement().uses.get() - attempt.used)
    }

    /// Ends the permit with this id. It takes no key, as it can only take authority away.
    /// Returns whether that is news.
    pub fn revoke(&self, permit: Digest, reason: Option<&str>) -> Result<bool> {
        reason.into_iter().try_for_each(|reason| self.ledger.screen_text("reason", reason))?;
        let config = self.ledger.config()?;
        let mut transaction = self.ledger.begin()?;
        let lock = config.lock()?;
        config.record(&lock, permit, Fate { revoked: true, ..config.fate(permit)? })?;
        let is_new =
            !entries_naming(&transaction, permit)?.iter().any(|event| event.is(Kind::Revocation));
        if is_new {
            let revocation = Revocation { reason: reason.map(str::to_owned) };
            transaction.append(Record::Revocation(revocation), naming(permit))?;
        }
        transaction.commit()?;
        Ok(is_new)
    }
}
