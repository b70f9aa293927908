//! Brings a workspace to the point where its verifier passes, in a bounded number of rounds.
//!
//! A model proposes and only the verifier decides. Attempts are made on a staged copy, and the
//! user's files change only once it passes. `docs/guide/converge.md` has the rules.
//!
//! ```no_run
//! use holo_converge::{Host, Task, converge};
//! use holo_ledger::{Ledger, Workspace};
//! use holo_model::{Command, Settings};
//!
//! let ledger = Ledger::open(Workspace::discover(".".as_ref())?, None)?;
//! let model = Command::new("my-agent --print", Settings::default())?;
//! let host = Host { model: Some(&model), is_interrupted: &|| false, tell: &|_| {} };
//! let task = Task { verify: Some("cargo test".into()), ..Task::new("Leap years are wrong") };
//! println!("{}", converge(&ledger, &task, &host)?.diff);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod backup;
mod changes;
mod confine;
mod definition;
mod edit;
mod error;
mod failure;
mod guard;
mod lineage;
mod pace;
mod plan;
mod prompt;
mod redaction;
mod relevance;
mod reply;
mod report;
mod round;
mod run;
mod shelf;
mod stage;
mod task;
mod tree;
mod verifier;

pub use confine::Confinement;
pub use error::Error;
pub use failure::Failure;
pub use lineage::{Attempt, EditRecord, Verdict, exposed_attempts, lineage};
pub use plan::{Plan, PlanError};
pub use report::{Report, Status};
pub use run::{converge, recover};
pub use task::{Event, Host, Task};
