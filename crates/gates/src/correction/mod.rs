//! May this set of claims be replaced by that one? Each stage is a function of its arguments.
//!
//! | Stage | Takes | Gives |
//! |---|---|---|
//! | [`compare`] | two observers' [`Report`]s | a [`Comparison`] |
//! | [`propose`] | a justified comparison, and replacements | a [`Transition`] |
//! | [`verify`] | a transition, and a run on either side of it | a [`Judgement`] |
//! | [`bind`] | a [`Verified`] transition, and the entries that record it | the digest to sign |
//! | [`succeed`] | the claims at the head, and a verified transition | the next head |
//! | [`reobserve`] | a verified transition, and a fresh run | a [`Reobservation`] |
//!
//! Malformed input is a [`Refusal`]; a well-formed no is a status. Authorizing is `holo-permits`'
//! job, and nothing here grants anything.

mod baseline;
mod compare;
mod refusal;
#[cfg(test)]
mod tests;
mod verify;

pub use baseline::{Baseline, Transition};
pub use compare::{Accord, Comparison, Consensus, Mark, Report, compare, propose};
pub use refusal::Refusal;
pub use verify::{
    Judgement, MAX_CONDITIONS, Owners, Reobservation, Verdict, Verified, bind, reobserve, succeed,
    verify,
};
