//! Builds claims from ledger entries: their versions, conflicts and dependencies.
//!
//! A claim is computed from a *set* of entries. Clocks and arrival order play no part, so every
//! copy of a ledger gets the same result. `holo-gates` decides whether a claim still applies.
//!
//! ```
//! use holo_chain::{Entry, Position, Refs, Strand};
//! use holo_claims::{Claim, Event, History};
//! use holo_receipts::{Body, Provenance, Record, Retraction};
//!
//! let time = "2026-01-01T00:00:00Z".parse()?;
//! let draft = |record, refs| Body::new(Provenance::default(), record, [0; 16]).draft(refs, time);
//!
//! let said = holo_receipts::Claim { text: "Deploys freeze on Fridays".into(), ..Default::default() };
//! let start = Position::start(Strand::from_bytes([7; 8]));
//! let first = Entry::seal(draft(Record::Claim(said), Refs::default())?, start, vec![])?;
//!
//! let why = Record::Retraction(Retraction::new("the freeze was lifted"));
//! let refs = Refs { roots: vec![first.id()], replaces: vec![first.id()], ..Refs::default() };
//! let second = Entry::seal(draft(why, refs)?, first.next(), vec![])?;
//!
//! // The retraction arrives first, which makes no difference.
//! let history = History::group([Event::new(&second, 1), Event::new(&first, 0)]).remove(0);
//! assert!(Claim::fold(history).is_some_and(|claim| !claim.stands()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod claim;
mod event;
mod history;
mod wording;

pub use claim::{Claim, Doubt, State};
pub use event::{Clearance, Event};
pub use history::History;
pub use wording::{fold_case, normalize};
