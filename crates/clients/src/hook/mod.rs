//! Answers a client that calls one of holo's hooks.
//!
//! A hook that fails interrupts someone's work, so an error becomes a [`Reply`] like any other.
//! Replies state facts rather than give orders, which clients screen out of hook output.

mod cache_files;
mod call;
mod caller;
mod checkout;
mod duplicates;
mod event;
mod instructions;
mod notice;
mod post_edit;
mod pre_tool_use;
mod recall;
mod reply;
mod session_cache;
mod session_start;
mod shell_reads;

pub use call::Call;
pub use duplicates::is_duplicate_start;
pub(crate) use event::Event;
pub use post_edit::post_edit;
pub use pre_tool_use::Guarded;
pub use recall::{post_read, prompt};
pub use reply::Reply;
pub use session_start::session_start;
