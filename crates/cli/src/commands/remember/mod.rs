//! Commands that record and change claims and questions.

mod claims;
mod questions;

pub(crate) use claims::{Confirm, Contradict, Correct, Erase, Pin, Remember, Retract};
pub(crate) use questions::{Answer, Ask};
