//! Answers a client that calls one of holo's hooks.
//!
//! A hook that fails interrupts someone's work, so trouble becomes a [`Reply`] like any other.
//! Replies state facts rather than give orders, which clients screen out of hook output.

mod call;
mod post_edit;
mod pre_tool_use;
mod reply;
mod session_cache;
mod session_start;

pub use call::Call;
pub use post_edit::post_edit;
pub use pre_tool_use::Guarded;
pub use reply::Reply;
pub use session_start::session_start;

/// A moment at which a client calls holo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    SessionStart,
    PostEdit,
    PreToolUse,
}

impl Event {
    /// The word after `holo hook`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "session-start",
            Self::PostEdit => "post-edit",
            Self::PreToolUse => "pre-tool-use",
        }
    }

    /// What most clients call it.
    pub(crate) fn trigger(self) -> &'static str {
        match self {
            Self::SessionStart => "SessionStart",
            Self::PostEdit => "PostToolUse",
            Self::PreToolUse => "PreToolUse",
        }
    }
}
