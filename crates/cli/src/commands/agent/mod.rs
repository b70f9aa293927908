//! Commands that run and configure holo's own agent.

mod chat;
mod converge;
mod cycles;
mod engine;
mod inbox;
mod policy;
mod wake;

pub(crate) use chat::Chat;
pub(crate) use converge::Converge;
pub(crate) use cycles::Cycles;
pub(crate) use inbox::Inbox;
pub(crate) use policy::Policy;
pub(crate) use wake::Wake;
