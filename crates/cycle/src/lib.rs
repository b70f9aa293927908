//! An engine that runs an agent's work in six phases, each limited in what it may do.
//!
//! All work is a [`Cycle`]: one pass through Fit, Offer, Accept, Run, Publish and Integrate. Each
//! phase borrows a [`Lease`] that can do only what that phase may, and that cannot outlive it. The
//! scheduler ([`Root`]) and calls from outside ([`Catalog`]) run as cycles too. This crate opens no
//! file and reads no clock: a [`Store`] keeps the state, and a host supplies the work.
//!
//! A *holon* is whatever runs a cycle: the root, or a child named by its path of kinds. A cycle
//! that commits to work is a *debt* until a root cycle *folds it back*, which takes in its result.
//! The *chain* is the engine's append-only log of [`Event`]s.
//!
//! ```
//! use holo_cycle::{Cycle, Engine, Halt, Integrate, Root, Run};
//!
//! struct Count;
//!
//! impl Cycle for Count {
//!     type Output = u32;
//!
//!     fn kind(&self) -> &'static str {
//!         "count"
//!     }
//!
//!     fn run(&mut self, lease: &mut Run) -> Result<u32, Halt> {
//!         Ok(lease.own("count")?.unwrap_or(0) + 1)
//!     }
//!
//!     fn integrate(&mut self, lease: &mut Integrate, count: &u32) -> Result<(), Halt> {
//!         lease.keep("count", count)
//!     }
//! }
//!
//! let mut engine = Engine::in_memory();
//! engine.run(&mut Count)?;
//! assert_eq!(engine.run(&mut Count)?.result.ok(), Some(2));
//! assert_eq!(engine.view().debts()?.flux, 2);
//!
//! // A root cycle folds both back, and leaves only its own commitment open.
//! engine.run(&mut Root::new())?;
//! assert_eq!(engine.view().debts()?.flux, 1);
//! # Ok::<(), holo_cycle::Error>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod bookkeeping;
mod catalog;
mod cycle;
mod dispatch;
mod door;
mod engine;
mod error;
mod event;
mod kernel;
mod lease;
#[cfg(doctest)]
mod lease_tests;
mod outbox;
mod outcome;
mod policy;
mod probe;
mod projection;
mod root;
mod schema;
mod store;
mod view;

pub use bookkeeping::{Continuity, CycleId, Debt, DebtState, Debts};
pub use catalog::{Catalog, Reply, Tool};
pub use cycle::{Child, Cycle, Ran};
pub use dispatch::{Dispatched, Effect, World};
pub use door::{Adoption, Arbitration, Call, Ruling, ToolCall};
pub use engine::{Boot, Engine};
pub use error::{Error, StoreError};
pub use event::{Event, Note};
pub use lease::{Accept, Fit, Integrate, Lease, Offer, Publish, Run, phase};
pub use outbox::{Envelope, MESSAGES};
pub use outcome::{Cause, Code, Halt, Outcome, Phase, Receipt, Refusal, Stop};
pub use policy::Policy;
pub use probe::{ProbeResult, probe};
pub use projection::{Health, Projection, Section};
pub use root::{ChildKind, MAX_CANDIDATES, Root, RootOutput, Selection};
pub use schema::{Fields, Type};
pub use store::{Counts, Memory, State, Store, Transaction, Tree};
pub use view::View;

/// The most rows that one read returns.
pub const MAX_PAGE: usize = 1024;

/// The largest value, or call, in bytes of JSON.
pub const MAX_BYTES: usize = 1 << 20;
