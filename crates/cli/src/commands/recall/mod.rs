//! Commands that read the memory, and hand work on.

mod holosim_handoff;
mod lookup;
mod resume;

pub(crate) use lookup::{List, Replay, Search, Show};
pub(crate) use resume::{Handoff, Resume};
