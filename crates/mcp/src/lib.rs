//! Serves the ledger to agents over the Model Context Protocol, on standard input and output.
//!
//! It has no rules of its own: each tool is one call into a library. No tool erases, allows a
//! command, signs, or overrides the check for credentials.
//!
//! ```no_run
//! let dir = std::env::current_dir()?;
//! holo_mcp::serve(holo_mcp::Config { dir, store: None, database: None, user_config: None })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod batches;
mod ledgers;
mod line;
mod refusal;
mod render;
mod reply;
mod resources;
mod server;
mod stdio;
mod tools;

pub use ledgers::Config;
pub use server::{ServeError, serve, serve_with};
