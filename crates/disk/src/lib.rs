//! The file operations that durability rests on, behind one seam.
//!
//! Whatever changes a store or a checkpoint is an [`Op`] handed to a [`Disk`]. A test puts the
//! [`simulator`] there, to fail an operation or cut the power at it. Reads go straight to the system.

mod disk;
mod error;
mod lock;
mod op;
mod read;
pub mod simulator;

pub use disk::{Device, Disk};
pub use error::Error;
pub use lock::Lock;
pub use op::Op;
pub use read::{identify, list, read};
