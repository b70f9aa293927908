//! Syncing with another store. Each step locks one of the two, and lets go before the next.

use holo_store::{AcceptedErasures, Holdings, Store};

use crate::SyncError;
use crate::delivery::Delivery;
use crate::error::Result;
use crate::memo::{Address, Memo};
use crate::session::{Session, private_entries};

pub(super) fn sync(session: &mut Session<'_>, theirs: &Store) -> Result<()> {
    let (replica, name) = (session.replica, session.report.remote.clone());
    let there = |error: SyncError| SyncError::Peer { remote: name.clone(), source: error.into() };
    let read_theirs = || theirs.read().map_err(|error| there(error.into()));

    let mut holdings = read_theirs()?.holdings()?;
    let ours = holdings_beside(replica.store, &holdings)?;
    let mut incoming = session.parcel();
    let snapshot = read_theirs()?;
    incoming.pack(&snapshot, &ours).map_err(there)?;
    drop(snapshot);
    if !incoming.chunks.is_empty() {
        session.receive(&mut incoming, &name, &[])?;
    }
    // Every tip of theirs is here now, so their holdings say exactly what they lack.
    holdings = holdings.with(incoming.runs());

    let mut memo = Memo::load(replica.store, &name);
    let address = if theirs.is_mirror() { Address::Database } else { Address::Directory };
    (memo.address, memo.holdings) = (Some(address(theirs.location())), holdings.clone());
    memo.erased_text = read_theirs()?.held()?;
    memo.save(replica.store, &name);
    let snapshot = replica.store.read()?;
    session.report.unsent = snapshot.count_beyond(&holdings)?;
    if !session.may_send(&memo) {
        return Ok(());
    }
    let (mut outgoing, private) = (session.parcel(), private_entries(&snapshot));
    outgoing.pack(&snapshot, &holdings)?;
    drop(snapshot);
    if !session.announce(&mut memo, &name, &outgoing, private) {
        return Ok(());
    }
    memo.save(replica.store, &name);
    session.finish_erasures(theirs).map_err(there)?;

    let accepted = if session.how.accept_erasures {
        AcceptedErasures::OfOthersText
    } else {
        AcceptedErasures::None
    };
    memo.holdings = holdings.with(outgoing.runs());
    if session.how.accept_erasures || !outgoing.chunks.is_empty() {
        let delivery = Delivery { parcel: &mut outgoing, from: "this store", head: &[], accepted };
        let delivered = delivery.merge_into(theirs, session.owner).map_err(there)?;
        (session.report.sent, session.report.unsent) = (session.record(delivered), 0);
    }
    memo.erased_text = read_theirs()?.held()?;
    memo.save(replica.store, &name);
    session.report.held.extend(memo.erased_text);
    Ok(())
}

/// What `store` holds, in terms that the holder of `theirs` knows even where `store` is ahead.
fn holdings_beside(store: &Store, theirs: &Holdings) -> Result<Holdings> {
    let snapshot = store.read()?;
    Ok(snapshot.holdings()?.with(snapshot.common(theirs)?))
}
