//! Supplied evidence and a declared contract in, a status out.
//!
//! This crate looks at nothing itself: the caller examines the citations and says what time it is.
//! It writes nothing, and does not know that permits exist.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod assess;
mod contradiction;
pub mod correction;
pub mod episode;
mod evidence;
mod handoff;
pub mod receipt;
mod standing;

pub use assess::{Assessment, dependencies, related};
pub use contradiction::{Contradiction, Residue, residue};
pub use handoff::{Change, Gate, GateStatus, Observed, Presence};
pub use standing::{Reason, Standing};
