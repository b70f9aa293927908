//! Runs another program so that nothing it starts is left behind.
//!
//! A [`Group`] ends with its owner. [`supervise`] runs one to its end, under limits.
//!
//! ```
//! use std::process::Command;
//! use std::time::Duration;
//!
//! use holo_process::{Ending, Limits, supervise};
//!
//! let mut git = Command::new("git");
//! git.arg("--version");
//! let limits = Limits { time: Duration::from_secs(60), output: 1 << 20 };
//! let (ending, printed) = supervise(git, limits, &|| false)?;
//! assert!(matches!(ending, Ending::Exited(status) if status.success()));
//! assert!(printed.starts_with("git version"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod group;
mod supervise;

pub use group::Group;
pub use supervise::{Ending, Limits, supervise};
