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

pub mod authority;
mod claims;
mod closing;
pub mod episode;
mod error;
mod handoff;
mod import;
mod ledger;
mod limits;
mod meaning;
mod packet;
pub mod proposal;
mod question;
mod read;
pub mod receipt;
mod replay;
pub mod review;
mod show;
mod sources;
mod store_view;
#[cfg(feature = "sync")]
pub mod sync;
mod trust;
mod upkeep;
mod view;
mod write;

pub use claims::{
    Correct, Examined, Expiry, Filter, Grounds, Hits, Rechecked, Remember, Remembered, ScopeTree,
    StoredItem,
};
pub use closing::Closed;
pub use error::Error;
pub use handoff::{HandedOff, HandoffRef};
pub use holo_chain::EntryId;
pub use holo_codes::{ErrorClass, ErrorCode};
pub use holo_evidence::{Request, Workspace};
pub use holo_gates::{Change, Contradiction, Gate, GateStatus, SummaryFault};
pub use holo_receipts::{Cause, CitationKind, EnvFact, Kind, Provenance, Scope, Status};
pub use holo_store::{Embedder, Embedding, Progress, StrandSummary};
pub use import::{
    Act, Difference, Divergence, Document, Excerpt, Identity, Import, Imported, Item, Note,
    Previewed, Remedy, SourceCheck, Step, bulk_notes, read_ahead,
};
pub use ledger::Ledger;
pub use limits::{MAX_CITATIONS, MAX_TEXT_BYTES, MAX_UNASKED_ERASURES};
pub use packet::{Aside, Focus, Instructions, Omitted, Packet};
pub use show::{Lineage, Shown};
pub use sources::Sources;
pub use store_view::StoreView;
pub use upkeep::{
    ExportError, Exposure, Health, HiddenText, LogStatus, ProblemView, Repaired, Upkeep, Verified,
};
pub use view::{
    CitationView, ClaimView, EntryAct, EntryKind, EntryView, HandoffPlan, HandoffStatus,
    HandoffView, QuestionStatus, QuestionView, Written,
};
