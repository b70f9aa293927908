//! Observes a workspace: captures citations of its files, and examines what has become of them.
//!
//! It knows nothing of claims or the ledger. `docs/reference/citations.md` gives the rules for each kind.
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

mod allow;
mod anticipate;
mod arrival;
mod cache;
mod capture;
mod check;
mod content;
mod declared;
mod departure;
mod diff;
mod digests;
mod directory;
mod disk;
mod error;
mod examine;
mod flat;
mod likeness;
mod lost;
mod memo;
mod moves;
mod named;
mod needle;
mod objects;
mod part;
mod passage;
mod placeholder;
pub mod process;
mod purpose;
mod recapture;
mod renamed;
mod revision;
mod role;
mod scan;
mod stamp;
mod target;
mod tracked;
mod tree;
mod unshared;
mod verdict;
mod watch;
mod workspace;
mod worktree;

pub use allow::command_line;
pub use arrival::{Work, Writer};
pub use capture::Request;
pub use declared::declared_kind;
pub use error::Error;
pub use examine::Cited;
pub use purpose::Purpose;
pub use revision::Revision;
pub use unshared::Unshared;
pub use workspace::Workspace;

/// The largest file that can be cited. A cited file is read into memory whole.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The most text that one citation of lines or a quote can capture. The ledger stores it.
pub const MAX_PASSAGE_BYTES: usize = 16 << 10;
