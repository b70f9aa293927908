//! Spending a permit: check every term under the write lock, record the use, and only then allow.

use holo_chain::{EntryId, Refs};
use holo_identity::Digest;
use holo_permits::{Action, Attempt, Authorization, Genuine, Permit};
use holo_receipts::Record;
use holo_receipts::authority::Redemption;

use super::transaction::Transaction;
use crate::error::Result;
use crate::read::{is_head_current, logged_fate};
use crate::trust::Fate;

/// A use of a permit that has been recorded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Redeemed {
    /// What it allows.
    pub authorization: Authorization,
    /// The entry that records the use.
    pub entry: EntryId,
    /// How many uses remain.
    pub left: u32,
}

impl Transaction<'_> {
    /// Spends one use, so that its record and the write it allows commit together. Give that write
    /// `refs.permit`.
    ///
    /// The user's configuration counts the use at once, even if this transaction is then dropped.
    /// So make every other check first, [`Ledger::screen`] included.
    pub(crate) fn redeem(
        &mut self,
        permit: &Permit,
        action: Action,
        target: Digest,
    ) -> Result<Redeemed> {
        let genuine = permit.verify(&self.ledger.trusted_keys()?)?;
        let config = self.ledger.config()?;
        let lock = config.lock()?;
        let attempt = self.attempt(&genuine, action, target)?;
        let authorization = genuine.authorize(&attempt)?;

        let number = attempt.used + 1;
        let redemption = Redemption { envelope: permit.envelope().clone(), number };
        let entry = self.append(Record::Redemption(redemption), naming(permit.id()))?.id;
        config.record(&lock, permit.id(), Fate { revoked: false, used: number })?;
        Ok(Redeemed { left: authorization.statement().uses.get() - number, authorization, entry })
    }

    pub(crate) fn attempt(
        &mut self,
        permit: &Genuine,
        action: Action,
        target: Digest,
    ) -> Result<Attempt> {
        let terms = permit.statement();
        let versions: Vec<_> = terms.given.iter().map(|given| given.version).collect();
        let holding = self.ledger.as_given(self, &versions)?.into_iter().flatten().collect();
        let head = terms.head.as_deref().map(|head| is_head_current(self, head));
        // Either account may have been set back by a restore, so the further one counts.
        let (logged, kept) =
            (logged_fate(self, permit.id())?, self.ledger.config()?.fate(permit.id())?);
        Ok(Attempt {
            action,
            target,
            redeemer: self.writer.identity()?,
            now: self.ledger.sources.now(),
            revoked: logged.revoked || kept.revoked,
            used: logged.used.max(kept.used),
            holding,
            head_is_current: head.transpose()?.unwrap_or(true),
        })
    }
}

pub(crate) fn naming(permit: Digest) -> Refs {
    Refs { permit: Some(permit), ..Refs::default() }
}
