//! The session-start hook, which gives a new session or subagent the packet.

use holo_ledger::{Error, Focus, Ledger, Status};

use super::call::Start;
use super::checkout::Checkout;
use super::notice::instructions;
use super::reply::MAX_BYTES;
use super::session_cache::SessionCache;
use super::{Call, Event, Reply};

/// The packet, small enough that the client passes it on whole; or a warning. There is no reply to
/// a client that only says that it is about to compact its context.
pub fn session_start(ledger: &Ledger, call: &Call) -> Option<Reply> {
    if call.start() == Start::Compacting {
        SessionCache::open(ledger, call).session.forget_context();
        return None;
    }
    Some(
        packet_reply(ledger, call)
            .unwrap_or_else(|error| Reply::unavailable(call, &error.to_string())),
    )
}

fn packet_reply(ledger: &Ledger, call: &Call) -> Result<Reply, Error> {
    let mut focus = Focus::default();
    focus.instructions = instructions(ledger.workspace(), call);
    let (packet, reply) = loop {
        let packet = ledger.resume(&focus)?;
        let reply = Reply::context(call, Event::SessionStart, &packet.text);
        if reply.bytes() <= MAX_BYTES || focus.budget == 0 {
            break (packet, reply);
        }
        // The budget counts characters, and most scripts take several bytes for each.
        focus.budget = focus.budget * (MAX_BYTES - MAX_BYTES / 20) / reply.bytes();
    };
    // What is stale already was not made so by an edit in this session.
    let broken = ledger.broken(None)?;

    let mut cache = SessionCache::open(ledger, call);
    cache.remove_old_sessions();
    let session = &mut cache.session;
    if call.start() == Start::Fresh {
        session.forget_context();
    }
    let given = packet.usable.iter().chain(&packet.recheck).chain(&packet.excluded);
    given.for_each(|claim| session.mark_told(claim));
    session.start_with(broken.iter().filter(|claim| claim.status == Status::Stale));
    session.checkout = Some(Checkout::of(ledger.workspace()));
    session.documents = None;
    Ok(reply)
}
