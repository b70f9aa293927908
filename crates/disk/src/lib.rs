//! File operations that survive a crash, with locks and a simulator of disk failures.
//!
//! Whatever changes a store or a checkpoint is an [`Op`] handed to a [`Disk`]. A test puts the
//! [`simulator`] there, to fail an operation or cut the power at it. Reads go straight to the system.
//!
//! ```
//! use holo_disk::simulator::Simulator;
//!
//! let dir = tempfile::tempdir()?;
//! let (simulator, path) = (Simulator::new(dir.path(), 7)?, dir.path().join("head"));
//!
//! simulator.disk().replace(&path, |_| b"durable".to_vec())?;
//! simulator.cut_power()?;
//! assert_eq!(holo_disk::read(&path)?, b"durable");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod disk;
mod error;
mod holder;
mod lock;
mod op;
mod read;
mod replacement;
pub mod simulator;

pub use access::{create_private, make_private, shut_out_user, user_number};
pub use disk::{Device, Disk};
pub use error::Error;
pub use holder::Holder;
pub use lock::{Heartbeat, Lock, Wait};
pub use op::Op;
pub use read::{identify, list, read, read_if_present};
pub use replacement::Replacement;
