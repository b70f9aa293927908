//! An episode in brief, and what to do about one that is disturbed.

use holo_ledger::episode::{EpisodeStatus, EpisodeView};
use holo_text::plain::line;

use super::style::{DIM, GREEN, RED, YELLOW, counted, details, hint, notes};

pub(crate) fn episode_row(episode: &EpisodeView) -> String {
    let style = match episode.status {
        EpisodeStatus::Complete if episode.disturbed.is_empty() => GREEN,
        EpisodeStatus::Open | EpisodeStatus::Complete => YELLOW,
        EpisodeStatus::Invalid => RED,
        EpisodeStatus::Erased => DIM,
    };
    let (id, status) = (episode.id, episode.status);
    let name = line(episode.name.as_deref().unwrap_or("(no text)"));
    let count = counted(episode.snapshots, "snapshot", "snapshots");
    let place = if episode.here || episode.name.is_none() { "" } else { ", another work tree" };
    let dismissed = if episode.dismissed { ", dismissed" } else { "" };

    let settled = episode.window.iter();
    let settled =
        settled.map(|span| format!("settled from {:.0} to {:.0}", span.started, span.finished));
    let lines = settled
        .chain(episode.disturbed.iter().map(|change| format!("disturbed: {change}")))
        .chain(episode.parent.map(|parent| format!("succeeds {parent:.8}")))
        .chain(episode.reasons.iter().map(|reason| format!("because: {reason}")))
        .chain(episode.successor.map(|successor| format!("succeeded by {successor:.8}")));
    let labels = format!("{DIM}[{count}{place}{dismissed}]{DIM:#}");
    format!("{YELLOW}{id:.8}{YELLOW:#} {style}{status:<11}{style:#} {name} {labels}\n")
        + &details(lines)
}

pub(crate) fn dismissed(episode: &EpisodeView) -> String {
    episode_row(episode) + &notes(&episode.warnings)
}

/// The next step, if any of `episodes` is disturbed.
pub(crate) fn episode_hint(episodes: &[EpisodeView]) -> String {
    let mut disturbed = episodes.iter().filter(|episode| !episode.disturbed.is_empty());
    let id = match (disturbed.next(), disturbed.next()) {
        (None, _) => return String::new(),
        (Some(only), None) => format!("{:.8}", only.id),
        (Some(_), Some(_)) => "ID".to_owned(),
    };
    hint(&format!(
        "`holo episode reopen {id} --reason WHY` watches it settle again; \
         `holo episode dismiss {id}` stops watching"
    ))
}
