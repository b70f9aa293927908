//! Defines the records that ledger entries carry, from which the published schemas are derived.
//!
//! A body with a field that this release does not know is never half understood: the entry reads
//! as [`Content::Unknown`]. Fields are declared in alphabetical order, which spares the canonical
//! encoder its sort.
//!
//! ```
//! use holo_chain::{Entry, Position, Refs, Strand};
//! use holo_receipts::{Body, Content, Provenance, Question, Record};
//!
//! let record = Record::Question(Question { scope: None, text: "Who owns billing?".into() });
//! let body = Body::new(Provenance::default(), record, [0; 16]);
//! let draft = body.draft(Refs::default(), "2026-01-01T00:00:00Z".parse()?)?;
//! let entry = Entry::seal(draft, Position::start(Strand::from_bytes([7; 8])), Vec::new())?;
//! assert_eq!(Content::of(&entry), Content::Known(body));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod arrival;
pub mod authority;
mod body;
mod capture;
mod citation;
mod disclaimer;
pub mod episode;
mod finding;
mod mention;
mod path;
pub mod proposal;
pub mod receipt;
mod record;
#[cfg(feature = "schema")]
pub mod schemas;
mod scope;
mod status;

pub use arrival::Arrival;
pub use body::{Body, Content, Kind, Provenance, Record};
pub use capture::{Neighbour, Part, Passage};
pub use citation::{Citation, CitationKind, EnvFact, Subject};
pub use disclaimer::Observational;
pub use finding::Finding;
pub use mention::{Declared, DeclaredKind, Mention};
pub use path::{InvalidPath, WorkspacePath};
pub use record::{
    Answer, Carried, Cause, Claim, Closing, Confirmation, Correction, Explanation, Handoff, Merge,
    Origin, Pin, Question, Retraction, Verdict,
};
pub use scope::{InvalidScope, Scope};
pub use status::Status;
