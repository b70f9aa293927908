//! Finds a git work tree, and reads its files and their history through the user's own `git`.
//!
//! A [`Git`] fetches nothing and changes no ref, and only asking what is staged takes a lock. Code
//! that needs more of git gives its own commands to a [`Runner`].
//!
//! ```no_run
//! use holo_git::{Git, History};
//!
//! let git = Git::discover(&std::env::current_dir()?)?.ok_or("not in a repository")?;
//! let history = History::read(&git)?;
//! if let Some(new) = history.renamed("src/old.rs") {
//!     println!("src/old.rs is now {new}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ancestry;
mod cat_file;
mod change_set;
mod discovery;
mod edits;
mod files;
mod history;
mod listing;
mod objects;
mod renames;
mod runner;
mod staged;
#[cfg(all(test, unix))]
mod tests;
mod tracking;
mod worktree;

pub use ancestry::{Ancestry, Tip};
pub use cat_file::{CatFile, RawObject};
pub use change_set::{Base, ChangeSet};
pub use discovery::DiscoveryError;
pub use edits::{Difference, Edit};
pub use history::{Age, BlobId, Change, Commit, History, Version};
pub use listing::{ListedKind, ListedPath};
pub use objects::{Object, Objects};
pub use runner::{HOOK_VARIABLES, Runner};
pub use staged::Staged;
pub use tracking::Tracking;
pub use worktree::{Git, records};

/// Git could not be run, or failed with this message.
#[derive(Debug, thiserror::Error)]
#[error("git failed: {0}")]
pub struct Error(pub String);

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.to_string())
    }
}
