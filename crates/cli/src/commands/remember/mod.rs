//! Commands that record and change claims and questions.

mod claims;
mod questions;

pub(crate) use claims::{
    Confirm, Contradict, Correct, CorrectionArgs, Erase, Pin, Remember, Retract, written,
};
pub(crate) use questions::{Answer, Ask};
