//! Filing a proposal for a sender that may, after a crash, ask again.

use holo_chain::{EntryId, Refs};
use holo_identity::Digest;
use holo_receipts::Record;
use holo_store::Tag;

use crate::Ledger;
use crate::claims::Correct;
use crate::error::Result;
use crate::read::basis_of;

impl Ledger {
    /// Proposes a correction of `id`, unless one was filed under `key`, whatever has become of it,
    /// or the same is open or rejected. Returns the proposal if it is new.
    pub fn propose_once(
        &self,
        key: Digest,
        id: &str,
        request: &Correct,
    ) -> Result<Option<EntryId>> {
        let mut binding = self.capture_correction(request)?;
        let mut transaction = self.begin()?;
        if transaction.tagged(Tag::Origin(key))?.iter().any(|it| it.refs.origin == Some(key)) {
            return Ok(None);
        }
        let planned = transaction.plan_correction(id, request, &mut binding)?;
        if transaction.same_proposal(&planned)?.is_some() {
            return Ok(None);
        }
        // The key stays out of the record: a correction that inherited it would pass for imported.
        let about = basis_of(&transaction, &planned.proposal, planned.root)?;
        let roots = planned.root.into_iter().collect();
        let refs = Refs { about, origin: Some(key), roots, ..Refs::default() };
        let stored = transaction.append(Record::Proposal(planned.proposal.into()), refs)?;
        transaction.commit()?;
        Ok(Some(stored.id))
    }
}
