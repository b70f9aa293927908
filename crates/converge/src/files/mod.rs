//! The files that a run touches: the copy it works on, the user's own, and its records.

pub(crate) mod apply;
pub(crate) mod backup;
mod changes;
mod copy;
pub(crate) mod listing;
mod run_dir;
mod stage;

pub(crate) use changes::{Change, Changes, compose, diff, edited_since};
pub(crate) use run_dir::{RunDir, encode};
pub(crate) use stage::Stage;
