//! Commands that record what was seen: episodes, receipts and the replies of models.

mod episode;
mod panel;
mod receipt;

pub(crate) use episode::{Episode, reopen_episode};
pub(crate) use panel::Observe;
pub(crate) use receipt::Receipt;
