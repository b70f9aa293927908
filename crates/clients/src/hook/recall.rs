//! The prompt and post-read hooks, which bring up a claim at the moment that it matters.
//!
//! They run all the time, so they keep quiet about a store that cannot be read. The start of the
//! session has said so.

use std::cell::LazyCell;

use holo_ledger::{ClaimView, Ledger};

use super::notice::{RECORD_ONLY, claim_line, fitting, instructions, within};
use super::session_cache::SessionCache;
use super::{Call, Event, Reply};

const CLAIMS_FOR_A_PROMPT: usize = 5;
const CLAIMS_FOR_A_READ: usize = 8;

/// The best claims for a prompt may be ones that the agent has already.
const CANDIDATES: usize = 16;

/// The claims that bear on the user's prompt and that the agent has not been told, if any.
pub fn prompt(ledger: &Ledger, call: &Call) -> Option<Reply> {
    let mut offer = Offer::of(ledger, call, ledger.bearing_on(call.prompt(), CANDIDATES).ok()?)?;
    // What an earlier prompt brought keeps its place, or asking again would bring ever worse claims.
    let session = &mut offer.cache.session;
    offer.claims.retain(|claim| session.came_with_a_prompt(claim) || !session.knows(claim));
    offer.claims.truncate(CLAIMS_FOR_A_PROMPT);
    offer.claims.iter().for_each(|claim| session.mark_prompted(claim));
    offer.reply(call, Event::Prompt, "that may bear on this request")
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
    Offer::of(ledger, call, claims)?.reply(call, Event::PostRead, "about what was just read")
}

/// Some claims, and the session that they are for.
struct Offer {
    claims: Vec<ClaimView>,
    cache: SessionCache,
}

impl Offer {
    /// Those of `claims` that are not in the client's instruction files, if there are any.
    fn of(ledger: &Ledger, call: &Call, mut claims: Vec<ClaimView>) -> Option<Self> {
        // In place of a correction that has not reached this checkout, the version that applies here.
        for claim in &mut claims {
            if let Some(offered) = claim.offered.take() {
                *claim = *offered;
            }
        }
        let instructions = LazyCell::new(|| instructions(ledger.workspace(), call));
        claims.retain(|claim| !(claim.status.is_usable() && instructions.say(claim)));
        (!claims.is_empty()).then(|| Self { claims, cache: SessionCache::open(ledger, call) })
    }

    /// Tells the agent those that it does not know. Warnings are the last to be left out.
    fn reply(self, call: &Call, event: Event, subject: &str) -> Option<Reply> {
        let Self { mut claims, mut cache } = self;
        claims.retain(|claim| !cache.session.knows(claim));
        claims.sort_by_key(|claim| claim.status.is_usable());
        let most = claims.len().min(CLAIMS_FOR_A_READ);
        let (reply, shown) = fitting(call, event, most, |shown| notice(&claims, shown, subject))?;
        claims[..shown].iter().for_each(|claim| cache.session.mark_told(claim));
        Some(reply)
    }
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
