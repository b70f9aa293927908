//! Text for people. Stored text passes through `holo_text::plain`, so it cannot control the terminal.

mod certificate;
mod claim;
mod diff;
mod episode;
mod group;
mod history;
mod permit;
mod proposal;
mod style;
mod table;

pub(crate) use certificate::{
    changes, describe_certificate, describe_reopen, objections, reading, window,
};
pub(crate) use claim::{auto_cited, claim, claim_counts, entry, ids, question, row, rows, written};
pub(crate) use episode::{dismissed, episode_hint, episode_row};
pub(crate) use group::{group, group_hint, next_step, settled};
pub(crate) use history::{WAITING_HINT, shown};
pub(crate) use permit::{describe, field};
pub(crate) use proposal::{observation, proposal_in_full, proposal_row, status_row};
pub(crate) use style::{
    BOLD, DIM, GREEN, RED, YELLOW, counted, details, hint, indented, list, note, notes,
};
pub(crate) use table::{json_name, pad, table};
