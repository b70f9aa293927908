//! holosim's documents other than its chain, with one module for each kind.

pub mod analysis;
mod error;
pub mod handoff;
pub mod head;
pub mod idx;
pub mod lucidity;
#[cfg(feature = "schema")]
mod schemas;
mod sealed;
pub mod spine;
mod state;
mod text;

pub use error::DocumentError;
#[cfg(feature = "schema")]
pub use schemas::schemas;
pub use sealed::{Document, Sealed};
pub use text::{Distinct, NonBlank};
