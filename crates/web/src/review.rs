//! The replies of `/api/review` and `/api/group`: the queue, and one claim's place in it.

use holo_codes::ErrorCode;
use holo_ledger::review::{Group, Queue};
use holo_ledger::{Error, Ledger};

/// A proposal that a group shows as its draft is not listed again.
pub(crate) fn queue(ledger: &Ledger) -> Result<Queue, Error> {
    let mut queue = ledger.review(None)?;
    queue.proposals = queue.other_proposals().cloned().collect();
    Ok(queue)
}

/// The group in which an answer is about the version `id` alone, if that needs one.
pub(crate) fn group(ledger: &Ledger, id: &str) -> Result<Option<Group>, Error> {
    match ledger.review(None)?.find(id) {
        Err(error) if error.code() == ErrorCode::Resolved => Ok(None),
        found => found.map(Some),
    }
}
