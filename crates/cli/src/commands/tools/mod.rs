//! Commands that other programs run, and those that write files for them.

mod apply;
mod background_sync;
mod export;
mod hook;
mod mcp;
mod reference;

pub(crate) use apply::Apply;
pub(crate) use export::Export;
pub(crate) use hook::Hook;
pub(crate) use mcp::Mcp;
pub(crate) use reference::{Completions, Manual};
