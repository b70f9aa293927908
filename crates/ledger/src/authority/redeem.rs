//! Spending a permit: check every term under the write lock, record the use, and only then allow.

use holo_chain::{EntryId, Refs};
use holo_claims::Event;
use holo_identity::Digest;
use holo_permits::{Action, Attempt, Authorization, Genuine, Permit, TrustedKeys};
use holo_receipts::authority::{Redemption, Revocation};
use holo_receipts::{Content, Kind, Record};
use holo_store::{Snapshot, Tag};

use super::config::Fate;
use super::{AuthorityError, preconditions};
use crate::Ledger;
use crate::error::Result;
use crate::transaction::Transaction;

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

    /// Checks what [`redeem`](Self::redeem) would, and spends nothing. Returns the uses left.
    pub fn examine_permit(&self, permit: &Permit, action: Action, target: Digest) -> Result<u32> {
        let genuine = permit.verify(&self.trusted_keys()?)?;
        let attempt = self.begin()?.attempt(&genuine, action, target)?;
        Ok(genuine.authorize(&attempt)?.statement().uses.get() - attempt.used)
    }

    /// Ends the permit with this id. It takes no key, as it can only take authority away.
    /// Returns whether that is news.
    pub fn revoke(&self, permit: Digest, reason: Option<&str>) -> Result<bool> {
        reason.into_iter().try_for_each(|reason| self.screen_text("reason", reason))?;
        let config = self.config()?;
        let mut transaction = self.begin()?;
        let lock = config.lock()?;
        config.record(&lock, permit, Fate { revoked: true, ..config.fate(permit)? })?;
        let is_new = !under(&transaction, permit)?.iter().any(|event| event.is(Kind::Revocation));
        if is_new {
            let revocation = Revocation { reason: reason.map(str::to_owned) };
            transaction.append(Record::Revocation(revocation), naming(permit))?;
        }
        transaction.commit()?;
        Ok(is_new)
    }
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

    fn attempt(&mut self, permit: &Genuine, action: Action, target: Digest) -> Result<Attempt> {
        let terms = permit.statement();
        let versions: Vec<_> = terms.given.iter().map(|given| given.version).collect();
        let holding = self.ledger.as_given(self, &versions)?.into_iter().flatten().collect();
        let head = terms.head.as_deref().map(|head| preconditions::is_current(self, head));
        // Either account may have been set back by a restore, so the further one counts.
        let (logged, kept) = (fate(self, permit.id())?, self.ledger.config()?.fate(permit.id())?);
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

/// Whether `event` was written under a permit that a `trusted` key signed for exactly this action
/// and target. Any copy can tell; only the redeemer could check the time and the conditions.
pub(crate) fn was_permitted(
    snapshot: &Snapshot,
    trusted: &TrustedKeys,
    event: &Event,
    action: Action,
    target: Digest,
) -> Result<bool> {
    let Some(id) = event.refs.permit else { return Ok(false) };
    let events = under(snapshot, id)?;
    let permits = events.iter().filter_map(redemption).map(|it| it.envelope.clone().try_into());
    let mut permits = permits.flatten().filter(|permit: &Permit| permit.id() == id);
    let Some(genuine) = permits.find_map(|permit| permit.verify(trusted).ok()) else {
        return Ok(false);
    };
    // Naming a permit costs nothing, so it covers only as many entries as it has uses.
    let earlier = events.iter().filter(|it| it.kind == event.kind && it.order() < event.order());
    let terms = genuine.statement();
    Ok((terms.action, terms.target) == (action, target) && count(earlier) < terms.uses.get())
}

/// What the ledger says has become of `permit`.
fn fate(snapshot: &Snapshot, permit: Digest) -> Result<Fate> {
    let events = under(snapshot, permit)?;
    if let Some(newer) = events.iter().find(|event| event.content == Content::Unknown) {
        return Err(AuthorityError::Newer(newer.id).into());
    }
    // A use counts even without its body, and a lost one shows in the numbers of later ones.
    let uses = count(events.iter().filter(|event| event.is(Kind::Redemption)));
    Ok(Fate {
        revoked: events.iter().any(|event| event.is(Kind::Revocation)),
        used: events.iter().filter_map(redemption).map(|it| it.number).fold(uses, u32::max),
    })
}

fn under(snapshot: &Snapshot, permit: Digest) -> Result<Vec<Event>> {
    let mut events = snapshot.tagged(Tag::Permit(permit))?;
    events.retain(|event| event.refs.permit == Some(permit));
    Ok(events)
}

fn redemption(event: &Event) -> Option<&Redemption> {
    match event.record()? {
        Record::Redemption(redemption) => Some(redemption),
        _ => None,
    }
}

fn naming(permit: Digest) -> Refs {
    Refs { permit: Some(permit), ..Refs::default() }
}

fn count(items: impl Iterator) -> u32 {
    items.count().try_into().unwrap_or(u32::MAX)
}
