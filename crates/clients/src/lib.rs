//! Sets holo up in coding agents: edits their configuration files, and answers their hooks.
//!
//! A [`Plan`] adds holo to a [`Client`]'s files or takes it out, [`Wiring`] reports what is there,
//! and [`hook`] answers the client when it calls. `docs/guide/agents.md` lists the files.
//!
//! ```
//! use holo_clients::{Client, Plan, Reach, Site};
//! use holo_ledger::Workspace;
//!
//! let dir = tempfile::tempdir()?;
//! let site = Site::new(&Workspace::at(dir.path())?, None);
//!
//! let plan = Plan::add(Client::ClaudeCode, Reach::Shared, &site)?;
//! assert!(plan.changes().any(|change| change.path == ".mcp.json"));
//! plan.apply()?;
//! assert!(dir.path().join(".mcp.json").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod edit;
mod error;
pub mod hook;
mod layout;
mod obstacle;
mod part;
mod plan;
mod program_copy;
mod search_path;
mod settings;
mod setup;
mod site;
mod trigger;
mod wiring;

pub use client::{Client, Reach};
pub use error::{Error, Flaw};
pub use obstacle::Obstacle;
pub use part::Role;
pub use plan::{Action, Change, Plan};
pub use search_path::installed_holo;
pub use site::{Homes, Site};
pub use wiring::{Fault, Wiring, enforces_guards, has_plugin, obstacles};
