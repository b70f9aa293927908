//! Command checks: citations that hold while a command exits 0. A command runs only if a person has
//! allowed it, and its result counts until the files that it depends on change.

mod allowlist;
mod command_paths;
mod runs;
mod snapshot;

pub use allowlist::command_line;
