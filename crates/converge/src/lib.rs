//! Has a model edit a workspace until its tests, or another verifier, pass.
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
//! let host = Host { model: Some(&model), is_interrupted: &|| false, on_event: &|_| {} };
//! let task = Task { verify: Some("cargo test".into()), ..Task::new("Leap years are wrong") };
//! println!("{}", converge(&ledger, &task, &host)?.diff);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod error;
mod files;
mod host;
mod lineage;
mod model;
mod plan;
mod report;
mod run;
mod task;
mod verify;

pub use attempt::{Attempt, AttemptOutcome, EditRecord};
pub use error::Error;
pub use host::{Event, Host};
pub use lineage::{exposed_attempts, lineage};
pub use plan::{Plan, PlanError};
pub use report::{Report, Status};
pub use run::{converge, recover};
pub use task::Task;
pub use verify::{Confinement, Failure};
