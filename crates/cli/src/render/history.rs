//! What `holo show` prints: an entry of any kind, with its history.

use holo_ledger::{HandoffStatus, HandoffView, Lineage, Shown};

use super::claim::{claim, entry, plan_lines, question, who};
use super::episode::{episode_hint, episode_row};
use super::proposal::proposal_in_full;
use super::style::{BOLD, DIM, YELLOW, details, hint, note};

/// What a person can do about erasures that wait.
pub(crate) const WAITING_HINT: &str = "`holo sync --show-erased` prints the text; \
    --restore-erased remembers it again, and --accept-erasures destroys it";

pub(crate) fn shown(shown: &Shown) -> String {
    match shown {
        Shown::Claim(view) => lineage(view),
        Shown::Question(view) => question(view),
        Shown::Handoff(view) => handoff(view),
        Shown::Proposal(view) => proposal_in_full(view),
        Shown::Episode { entry: view, episode } => {
            episode_row(episode) + &entry(view) + &episode_hint(std::slice::from_ref(episode))
        }
        Shown::Entry(view) => entry(view),
        _ => "use --json to see this kind of entry\n".to_owned(),
    }
}

fn lineage(lineage: &Lineage) -> String {
    let mut text: String = [&lineage.claim].into_iter().chain(&lineage.rivals).map(claim).collect();
    text += &details(lineage.dependents.iter().map(|id| format!("{id:.8} depends on it")));
    text.extend([format!("\n{BOLD}history{BOLD:#}\n")]);
    text.extend(lineage.history.iter().map(entry));
    if lineage.erasure_waits {
        text += &note("this copy still has its text, hidden until you decide");
        text += &hint(WAITING_HINT);
    }
    text
}

fn handoff(HandoffView { id, plan, parent, status, closing, .. }: &HandoffView) -> String {
    let mut lines: Vec<_> = parent.iter().map(|id| format!("reopens {id:.8}")).collect();
    lines.extend(closing.iter().map(|closing| {
        let is_closed = *status == HandoffStatus::Closed;
        let state = if is_closed { "closed" } else { "a closing waits for approval:" };
        format!("{state} {:.0} {}", closing.time, who(&closing.by)).trim_end().to_owned()
    }));
    lines.extend(plan_lines(plan));
    let objective = holo_text::plain::line(&plan.objective);
    format!("{YELLOW}{id:.8}{YELLOW:#} handoff     {objective} {DIM}[{status}]{DIM:#}\n")
        + &details(lines)
}
