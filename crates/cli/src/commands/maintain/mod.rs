//! Commands that find the claims and notes that are out of date.

mod check;
mod recheck;
mod review;

pub(crate) use check::Check;
pub(crate) use recheck::{Allow, Recheck};
pub(crate) use review::{Review, Topic, Walk, answered};
