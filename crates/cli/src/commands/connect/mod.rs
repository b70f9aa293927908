//! Commands that connect holo to agents, teammates and other systems.

mod demo;
mod import;
mod serve;
mod setup;
mod sync;

pub(crate) use demo::Demo;
pub(crate) use import::Import;
pub(crate) use serve::Serve;
pub(crate) use setup::Setup;
pub(crate) use sync::Sync;
