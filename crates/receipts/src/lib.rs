//! The closed record types that ledger entries carry.
mod citation;
mod finding;
mod path;
pub use citation::{Citation, EnvFact, Part, Passage, Subject};
pub use finding::Finding;
pub use path::{InvalidPath, WorkspacePath};
