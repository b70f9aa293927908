//! Runs another program so that nothing it starts is left behind.
//!
//! A [`Group`] is a process and its descendants, which are killed when their owner ends.
//! [`supervise`] runs one to its end, under limits. A [`LineProcess`] stays running, and answers
//! each line with a line.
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
mod lines;
mod supervise;

pub use group::Group;
pub use lines::{LineProcess, NoReply};
pub use supervise::{Ending, Limits, supervise, supervise_keeping};
