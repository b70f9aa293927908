//! The one queue of what needs a person, and settling it.
//!
//! Claims come in [`Group`]s that share a cause and the same sort of [`Advice`], so that one
//! [`Answer`] is right for all of a group. Advice is right or absent.
//!
//! ```
//! use holo_ledger::proposal::Backing;
//! use holo_ledger::review::{Answer, Choice};
//! use holo_ledger::{Ledger, Remember, Workspace};
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("app.toml"), "port = 8080")?;
//! let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
//! ledger.remember(&Remember::new("The API listens on port 8080"))?;
//! std::fs::write(dir.path().join("app.toml"), "port = 9090")?;
//!
//! let group = &ledger.review(None)?.groups[0];
//! assert_eq!(group.title, "app.toml#port was 8080, is now 9090");
//! let settled = ledger.backed(Backing::default()).settle(group, &Answer::new(Choice::Adopt))?;
//! assert_eq!(settled.claims[0].text.as_deref(), Some("The API listens on port 9090"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod answer;
mod cause;
mod group;
mod item;
mod key;
mod queue;
mod settle;
mod stakes;
mod summary;
mod survey;

pub use answer::{Answer, AnswerOption, Choice};
pub use cause::GroupCause;
pub use group::Group;
pub use holo_notes::{Change, ChangeKind, Commit};
pub use item::{Advice, Item};
pub use key::Key;
pub use queue::{Queue, USUAL_MAX_AGE, WaitingErasure};
pub use settle::Settled;
pub use stakes::Weight;
pub use survey::Survey;

pub use crate::error::ReviewError;
