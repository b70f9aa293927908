//! Episodes: watching some evidence over time, to certify that it has stopped changing.
//!
//! An episode is opened on some citations, observed any number of times, and completed. If the
//! evidence later changes as its contract declared, it is disturbed, and a permit starts a
//! successor. The rules are in `holo_gates::episode`; this module takes and keeps the snapshots.

mod complete;
mod dismiss;
mod disturbance;
mod open;
mod reopen;
mod snapshot;
mod stored;
#[cfg(test)]
mod tests;
mod view;

pub use complete::Completed;
pub use holo_receipts::episode::{Contract, Reading, Snapshot};
pub use open::{EpisodePlan, Observed};
pub use reopen::{AuthorizedReopen, Compared};
pub use view::{EpisodeHistory, EpisodeStatus, EpisodeView, ObservationView};

pub use crate::error::EpisodeError;
