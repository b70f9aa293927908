//! Decides how much effort an item gets, and whether to interrupt a person.
//!
//! A [`Kernel`] takes each [`Item`] through seven decisions, and stops at the first that settles
//! it: is it worth acting on, what may it cost, has it converged, can the model judge it, is the
//! question fit to ask, was it resolved elsewhere, and is it worth an interruption now.
//!
//! It has no files, clock or global state. The host supplies five parts: a [`Pack`] of thresholds
//! and rules, a [`Router`], a [`Store`], a [`Transport`] and an [`OutOfBand`] source.
//!
//! ```
//! use holo_budget::{Fraction, Frame, Item, Kernel, Once, Pack, Policy, Scope, State, Status};
//!
//! let pack = Pack::new(Policy { budget: 2, once: Some(Once::Ever), ..Policy::default() })?;
//! let mut state = State::default();
//! state.roll_over(20_812); // Today, as days since 1970: the caller reads the clock.
//!
//! let item = Item {
//!     stakes: Fraction::new(0.8)?,
//!     model_confidence: Fraction::new(0.3)?,
//!     ..Item::new("drop-column", "The migration drops users.email")
//! };
//! let scope = Scope::default().child("migrations");
//! let mut kernel = Kernel::new(&pack, &mut state, Vec::new());
//!
//! // A `State` is a store that cannot fail.
//! let Ok(first) = kernel.evaluate(&item, Frame::new(&scope, 3));
//! let Ok(second) = kernel.evaluate(&item, Frame::new(&scope, 3));
//! assert_eq!((first.status(), second.status()), (Status::Escalated, Status::Denied));
//! assert_eq!(kernel.transport.len(), 1);
//!
//! // Equal states give equal bytes, ready for a checkpoint.
//! assert_eq!(serde_json::from_slice::<State>(&serde_json::to_vec(&state)?)?, state);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod adapter;
mod admission;
mod ask;
mod effort;
mod fraction;
mod host;
mod item;
mod kernel;
mod outcome;
mod pack;
mod policy;
mod scope;
mod state;
mod stream;
pub mod trace;

pub use adapter::{Adapter, Rounds, RunError, RunResult};
pub use ask::{Ask, Options};
pub use effort::{Route, Router, Spend, StakesRouter};
pub use fraction::{Fraction, OutOfRange};
pub use host::{Blind, DeliveryError, OutOfBand, Store, Transport};
pub use item::{Item, Meta, StagedItem};
pub use kernel::{Frame, Kernel};
pub use outcome::{Gate, Outcome, Reason, Status};
pub use pack::Pack;
pub use policy::{Allocation, Once, Policy, PolicyError};
pub use scope::Scope;
pub use state::State;
pub use stream::{Grant, ItemOutcomes, Partition, Stream, Visit};
