//! The API that applications embed: remember, correct, search, resume and hand off.
//!
//! Every status is computed when asked, against the workspace at hand. Every write is durable
//! before it returns. Replies serialize to the JSON that the `holo` command prints.
//!
//! ```
//! use holo_ledger::{Correct, Ledger, Remember, Request, Status, Workspace};
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("app.toml"), "port = 8080")?;
//! let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
//!
//! let mut note = Remember::new("The API listens on port 8080");
//! note.grounds.cite.push(Request::Cite("app.toml#port".into()));
//! let id = ledger.remember(&note)?.claim.id.to_string();
//!
//! std::fs::write(dir.path().join("app.toml"), "port = 9090")?;
//! assert_eq!(ledger.claim(&id)?.status, Status::Stale);
//!
//! let correction = Correct::new("The API listens on port 9090", "moved off 8080");
//! assert_eq!(ledger.correct(&id, &correction)?.claim.status, Status::Holds);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adopt;
mod adopt_checks;
mod agreement;
mod arbitrate;
mod assess;
pub mod authority;
mod bulk;
mod contradiction;
mod document;
pub mod episode;
mod erase;
mod erasure_rule;
mod error;
mod export;
mod grounds;
mod handoff;
mod ignored;
mod import;
mod ledger;
mod list;
mod mentions;
mod origin;
mod packet;
mod page;
pub mod proposal;
mod question;
pub mod receipt;
mod recheck;
mod remember;
mod replay;
mod revise;
mod search;
mod show;
mod sources;
mod store_view;
mod survey;
#[cfg(feature = "sync")]
pub mod sync;
mod transaction;
mod upkeep;
mod view;
mod waiting;

pub use adopt::{Act, Identity, Item, Step};
pub use adopt_checks::SourceCheck;
pub use bulk::{bulk_notes, read_ahead};
pub use document::{Difference, Divergence, Document, Excerpt, Remedy};
pub use error::Error;
pub use export::ExportError;
pub use grounds::Grounds;
pub use handoff::{HandedOff, HandoffPlan, HandoffRef, HandoffView};
pub use holo_chain::EntryId;
pub use holo_codes::{ErrorClass, ErrorCode};
pub use holo_evidence::{Request, Workspace};
pub use holo_gates::{Change, Contradiction, Gate, GateStatus, Residue};
pub use holo_receipts::{Cause, EnvFact, Provenance, Scope, Status};
pub use holo_store::{Progress, StrandSummary};
pub use ignored::Exposure;
pub use import::{Import, Imported, Note, Previewed};
pub use ledger::Ledger;
pub use list::Filter;
pub use packet::{Aside, Focus, Omitted, Packet};
pub use question::QuestionView;
pub use recheck::{Examined, Rechecked};
pub use remember::{Remember, Remembered};
pub use revise::Correct;
pub use search::Hits;
pub use show::{Lineage, Shown};
pub use sources::Sources;
pub use store_view::StoreView;
pub use survey::{Concern, Side, Survey};
pub use upkeep::{Health, ProblemView, Repaired, Verified};
pub use view::{CitationView, ClaimView, EntryView, Written};
pub use waiting::HiddenText;

/// The most text that a claim, a reason, a question or a part of a handoff may have.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// The most erasures that destroy others' text unasked. A person erases a few claims; a mistake, all.
pub const MAX_UNASKED_ERASURES: usize = 20;

/// The most citations, and the most dependencies, that a claim may have.
pub const MAX_CITATIONS: usize = 64;
