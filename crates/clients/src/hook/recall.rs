//! The prompt and post-read hooks, which bring up a claim at the moment that it matters.
//!
//! They run all the time, so they keep quiet about a store that cannot be read. The start of the
//! session has said so.

use holo_ledger::{ClaimView, Ledger};

use super::notice::{RECORD_ONLY, claim_line, fitting, instructions, within};
use super::session_cache::SessionCache;
use super::{Call, Event, Reply};

const CLAIMS_FOR_A_PROMPT: usize = 5;
const CLAIMS_FOR_A_READ: usize = 8;

/// The claims that bear on the user's prompt and that the agent has not been told, if any.
pub fn prompt(ledger: &Ledger, call: &Call) -> Option<Reply> {
    let mut claims = ledger.bearing_on(call.prompt(), CLAIMS_FOR_A_PROMPT).ok()?;
    claims.truncate(CLAIMS_FOR_A_PROMPT);
    offer(ledger, call, Event::Prompt, claims, "that may bear on this request")
}

/// The claims about the files that the agent has just read and that it has not been told, if any.
pub fn post_read(ledger: &Ledger, call: &Call) -> Option<Reply> {
    let files = within(ledger.workspace(), call.files_read());
    if files.is_empty() {
        return None;
    }
    let mut claims = ledger.naming(&files).ok()?;
    let named: Vec<_> = claims.iter().map(|claim| claim.id).collect();
    claims
        .extend(ledger.citing(&files).ok()?.into_iter().filter(|claim| !named.contains(&claim.id)));
    offer(ledger, call, Event::PostRead, claims, "about what was just read")
}

fn offer(
    ledger: &Ledger,
    call: &Call,
    event: Event,
    mut claims: Vec<ClaimView>,
    subject: &str,
) -> Option<Reply> {
    if claims.is_empty() {
        return None;
    }
    // In place of a correction that has not reached this checkout, the version that applies here.
    for claim in &mut claims {
        if let Some(offered) = claim.offered.take() {
            *claim = *offered;
        }
    }
    let mut cache = SessionCache::open(ledger, call);
    claims.retain(|claim| !cache.session.knows(claim));
    if claims.iter().any(|claim| claim.status.is_usable()) {
        let instructions = instructions(ledger.workspace(), call);
        claims.retain(|claim| !(claim.status.is_usable() && instructions.say(claim)));
    }
    claims.sort_by_key(|claim| claim.status.is_usable());

    let most = claims.len().min(CLAIMS_FOR_A_READ);
    let (reply, shown) = fitting(call, event, most, |shown| notice(&claims, shown, subject))?;
    claims[..shown].iter().for_each(|claim| cache.session.mark_told(claim));
    Some(reply)
}

fn notice(claims: &[ClaimView], shown: usize, subject: &str) -> String {
    let (usable, doubtful): (Vec<_>, Vec<_>) =
        claims[..shown].iter().partition(|claim| claim.status.is_usable());
    let mut text = format!("holo: remembered claims {subject}. {RECORD_ONLY}\n");
    text.extend(usable.into_iter().map(claim_line));
    if !doubtful.is_empty() {
        text += "Warning: these cannot be relied on as they stand.\n";
        text.extend(doubtful.into_iter().map(claim_line));
    }
    if shown < claims.len() {
        text += "There are more, which `holo list --file PATH` and `holo search` find.\n";
    }
    text
}
