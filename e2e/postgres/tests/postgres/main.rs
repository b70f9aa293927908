//! What holo promises of a store in PostgreSQL. Tests that need the server are ignored, and run
//! under `cargo xtask e2e postgres`.
#![cfg(unix)]

mod command_line;
mod contract;
mod damage;
mod fleet;
mod lost_connection;
mod transport;
