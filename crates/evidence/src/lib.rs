//! Captures citations from a workspace's files, and later examines whether they still hold.
//!
//! It knows nothing of claims or the ledger. `docs/reference/citations.md` gives the rules for each kind.
//!
//! Each folder uses only those before it: `text`, `files`, `workspace`, `citations`, `checks`,
//! `examine` and `capture`.
//!
//! ```
//! use holo_evidence::{Request, Workspace};
//! use holo_receipts::Finding;
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("app.conf"), "port = 8080\n")?;
//! let workspace = Workspace::at(dir.path())?;
//! let citation = workspace.capture(&Request::Cite("app.conf:1".into()))?;
//!
//! std::fs::write(dir.path().join("app.conf"), "port = 9090\n")?;
//! let changed = Finding::Changed { was: "port = 8080".into(), now: "port = 9090".into() };
//! assert_eq!(workspace.examine(&[(&citation).into()]), [changed]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrival;
mod capture;
mod checks;
mod citations;
mod error;
mod examine;
mod files;
pub mod process;
mod text;
mod workspace;

pub use arrival::{Work, WrittenBy};
pub use capture::{FileVersion, Request};
pub use checks::command_line;
pub use citations::{Cited, declared_kind};
pub use error::Error;
pub use examine::Revision;
pub use files::Purpose;
pub use workspace::{Snapshot, Unshared, Workspace};

/// The largest file that can be cited. A cited file is read into memory whole.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The most text that one citation of lines or a quote can capture. The ledger stores it.
pub const MAX_PASSAGE_BYTES: usize = 16 << 10;

/// Keeps a walk to seconds when the workspace turns out to be a home directory.
const MAX_LISTED: usize = 500_000;
