//! The session-start hook, which gives a new session the packet.

use holo_ledger::{Error, Focus, Ledger, Status};

use super::reply::MAX_BYTES;
use super::session_cache::SessionCache;
use super::{Call, Event, Reply};

/// The packet, small enough that the client passes it on whole; or a warning.
pub fn session_start(ledger: &Ledger, call: &Call) -> Reply {
    packet_reply(ledger, call).unwrap_or_else(|error| Reply::unavailable(call, &error.to_string()))
}

fn packet_reply(ledger: &Ledger, call: &Call) -> Result<Reply, Error> {
    let mut focus = Focus::default();
    let reply = loop {
        let reply = Reply::context(call, Event::SessionStart, &ledger.resume(&focus)?.text);
        if reply.bytes() <= MAX_BYTES || focus.budget == 0 {
            break reply;
        }
        // The budget counts characters, and most scripts take several bytes for each.
        focus.budget = focus.budget * (MAX_BYTES - MAX_BYTES / 20) / reply.bytes();
    };
    // What is stale already was not made so by an edit in this session.
    let broken = ledger.broken(None)?;
    SessionCache::open(ledger, call)
        .restart(broken.iter().filter(|claim| claim.status == Status::Stale));
    Ok(reply)
}
