//! Decides whether claims still apply, a handoff is current, and a correction or receipt is valid.
//!
//! This crate does no I/O: the caller examines the citations and supplies the time. It knows
//! nothing about permits.
//!
//! ```
//! use holo_chain::{Entry, Position, Refs, Strand};
//! use holo_claims::{Claim, Event, History};
//! use holo_gates::Assessment;
//! use holo_receipts::{Body, Provenance, Record, Status};
//!
//! let (june, august) = ("2026-06-01T00:00:00Z".parse()?, "2026-08-01T00:00:00Z".parse()?);
//! let (text, expires) = ("The trial is free".into(), Some("2026-07-01T00:00:00Z".parse()?));
//! let record = Record::Claim(holo_receipts::Claim { text, expires, ..Default::default() });
//! let draft = Body::new(Provenance::default(), record, [0; 16]).draft(Refs::default(), june)?;
//! let entry = Entry::seal(draft, Position::start(Strand::from_bytes([7; 8])), vec![])?;
//!
//! let claims = History::group([Event::new(&entry, 0)]).into_iter().filter_map(Claim::fold);
//! // It cites nothing, so there are no findings to supply.
//! let assessment = Assessment::new(claims.collect(), august, |_| vec![]);
//! let status = assessment.standing(entry.id()).map(|standing| standing.status);
//! assert_eq!(status, Some(Status::Stale));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod assessment;
mod contradiction;
pub mod correction;
pub mod episode;
mod evidence;
mod handoff;
mod judge;
mod moves;
pub mod receipt;
mod standing;

pub use assessment::{Assessment, dependencies, related};
pub use contradiction::{Contradiction, SummaryFault, summary_faults};
pub use evidence::Mismatch;
pub use handoff::{Change, Gate, GateStatus, Observed, Presence};
pub use standing::{Reason, Standing};
