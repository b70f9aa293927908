//! The checkpoints of a `LangGraph` thread, under the rules of episodes.
//!
//! A branch on which the graph finished is an episode, and its channels are the signals. A later
//! checkpoint, such as a fork, is grounds for reopening it. Running on from there takes a permit.

mod episode;
mod history;

pub use episode::{Fork, Watch};
pub use history::{Checkpoint, History};
