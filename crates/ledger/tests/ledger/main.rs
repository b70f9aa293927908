//! What the command line cannot arrange. The rest is tested through the binary, in `crates/cli`.

#[cfg(feature = "sync")]
mod interrupted_sync;
mod items;
mod languages;
mod repeatable;
mod screening;
