//! Opens a ledger as its user has set holo up: with their guards, their store and their model.
//!
//! `holo-ledger` reads no environment variable and knows no home directory. This crate does, so that
//! the command and every program that embeds holo agree on them.
//!
//! ```
//! use holo_host::Location;
//! use holo_ledger::Remember;
//!
//! let dir = tempfile::tempdir()?;
//! let ledger = Location::Own.create(dir.path())?;
//! ledger.remember(&Remember::new("Releases are cut on Tuesdays"))?;
//! assert!(Location::Own.open(dir.path())?.verify()?.is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod embedder;
mod environment;
mod error;
mod location;

pub use embedder::InstalledModel;
pub use environment::{config_dir, data_dir, variable, workspace};
pub use error::Error;
pub use location::Location;
