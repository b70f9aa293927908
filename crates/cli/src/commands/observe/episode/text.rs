//! Episodes as people read them.

use holo_ledger::episode::{Compared, Contract, EpisodeHistory, EpisodeView, Observed, Snapshot};
use holo_receipts::receipt::{Completion, Reopen, Settled, Shortfall};
use holo_text::plain::line;

use crate::render::{
    DIM, GREEN, RED, YELLOW, changes, describe_reopen, details, episode_hint, episode_row, hint,
    indented, notes, objections, reading, window,
};

pub(crate) fn opened(episode: &EpisodeView) -> String {
    episode_row(episode)
        + &details(episode.latest.iter().flat_map(readings))
        + &notes(&episode.warnings)
}

pub(crate) fn observed(Observed { observation, comparison, warnings, .. }: &Observed) -> String {
    let mut lines = readings(&observation.snapshot);
    let mut summary = String::new();
    if let Some(found) = comparison {
        summary = format!("distance {}", found.distance);
        let lists = [("changed", &found.changed), ("readable again", &found.added)];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lines.extend(lists.map(|(what, names)| format!("{what}: {}", names.join(", "))));
    }
    let heading = format!("{YELLOW}{:.8}{YELLOW:#} {:<11} {summary}\n", observation.id, "observed");
    heading + &details(lines) + &notes(warnings)
}

/// The first snapshot in full, and of each later one what differs.
pub(crate) fn history(EpisodeHistory { episode, observations, .. }: &EpisodeHistory) -> String {
    let mut parts = vec![episode_row(episode), details(episode.contract.iter().flat_map(terms))];
    let mut previous = None;
    for observation in observations {
        let (id, snapshot) = (observation.id, &observation.snapshot);
        let lines =
            previous.map_or_else(|| readings(snapshot), |earlier| changes(earlier, snapshot));
        let quiet = if lines.is_empty() { ", no change" } else { "" };
        let when = format!("{:.0} on {}{quiet}", snapshot.time, line(&snapshot.observer));
        parts.push(format!("{YELLOW}{id:.8}{YELLOW:#} {:<11} {DIM}{when}{DIM:#}\n", "snapshot"));
        parts.push(details(lines));
        previous = Some(snapshot);
    }
    parts.concat() + &episode_hint(std::slice::from_ref(episode))
}

pub(crate) fn certificate(certificate: &Completion) -> String {
    let Completion { contract, episode, measures, shortfalls, status, .. } = certificate;
    let style = if *status == Settled::Complete { GREEN } else { RED };
    let (window, quiet) = (window(certificate), measures.stable + 1);
    let advice = match status {
        Settled::Complete => String::new(),
        _ if quiet >= contract.min_snapshots && quiet < measures.snapshots => {
            hint(&format!("the last {quiet} snapshots agree; --last {quiet} judges only those"))
        }
        Settled::Incomplete if *shortfalls == [Shortfall::Snapshots] || measures.snapshots == 1 => {
            hint("take more snapshots with `holo episode observe`")
        }
        _ => hint("observe it again, and leave out the earlier snapshots with --last"),
    };
    format!("{YELLOW}{episode:.8}{YELLOW:#} {style}{status:<11}{style:#} {window}\n")
        + &details(objections(certificate))
        + &advice
}

/// `next` is what to pass to `holo episode reopen`, if that is the next step.
pub(crate) fn compared(compared: &Compared, next: Option<&str>) -> String {
    let Compared { episode, from, to, comparison, condition, .. } = compared;
    let advice = next
        .map(|arguments| hint(&format!("`holo episode reopen {arguments}` starts a successor")));
    let since = format!("distance {} since {:.0}", comparison.distance, from.time);
    let verdict = format!("the condition for reopening is {condition}");
    format!("{YELLOW}{episode:.8}{YELLOW:#} {:<11} {since}\n", "compared")
        + &details(changes(from, to).into_iter().chain([verdict]))
        + &advice.unwrap_or_default()
}

/// What a person is told before signing. Each line is made plain first, so none can add another.
pub(crate) fn to_sign(parent: &EpisodeView, receipt: &Reopen) -> String {
    let name = parent.name.iter().map(|name| format!("Start a successor to: {name}"));
    indented("", name.chain(describe_reopen(receipt)))
}

fn terms(contract: &Contract) -> [String; 2] {
    let mut needs = vec![
        format!("{} snapshots", contract.min_snapshots),
        format!("distance at most {}", contract.max_distance),
        format!("stable run {}", contract.min_stable),
        format!("coverage {}%", contract.min_coverage),
    ];
    needs.extend((contract.min_window > 0).then(|| format!("window {}s", contract.min_window)));
    needs.extend(contract.max_gap.map(|gap| format!("gaps at most {gap}s")));
    needs.extend(contract.required.iter().map(|signal| format!("{signal} read")));
    let (count, triggers) = (contract.reopen_at, contract.triggers().join(", "));
    [
        format!("needs {}", needs.join(", ")),
        format!("reopens on a change in {count} of: {triggers}"),
    ]
}

fn readings(snapshot: &Snapshot) -> Vec<String> {
    snapshot.readings.keys().map(|name| format!("{name}: {}", reading(snapshot, name))).collect()
}
