//! Commands that read the memory, and hand work on.

mod lookup;
mod resume;

pub(crate) use lookup::{List, Replay, Search, Show, shown};
pub(crate) use resume::{Handoff, Resume};
