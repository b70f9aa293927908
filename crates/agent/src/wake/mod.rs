//! Upkeep of the memory: one root cycle at a time, within a standing policy.
//!
//! A [`Waker`] runs checks, observes episodes, drafts corrections, and raises what is worth a
//! person's attention. It changes no claim by itself: that takes an answer from the [`Inbox`], or
//! a call to one of the [`Doors`]. The engine stores only ids, so an erasure leaves nothing here.

mod answer;
mod doors;
mod error;
mod inbox;
mod jobs;
mod notify;
mod policy;
mod questions;
mod quiet_episodes;
mod survey;
mod waker;

pub use answer::Answer;
pub use doors::Doors;
pub use error::Error;
pub use inbox::{Inbox, Question};
pub use notify::{Notify, NotifyError};
pub use policy::{Job, MAX_QUESTIONS, adjusted_policy, standard_policy};
pub use survey::Tally;
pub use waker::{WakeReport, Waker, home};
