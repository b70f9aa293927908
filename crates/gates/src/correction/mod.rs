//! The stages that decide whether a set of claims may be corrected. Each is a pure function.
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
//! Malformed input gives a [`Refusal`], and a negative answer is an ordinary status. Nothing here
//! authorizes a change: `holo-permits` does that.

mod baseline;
mod comparison;
mod refusal;
#[cfg(test)]
mod tests;
mod verification;

pub use baseline::{Baseline, Transition};
pub use comparison::{Accord, Comparison, Consensus, Mark, Report, compare, propose};
pub use refusal::Refusal;
pub use verification::{
    CorrectionStatus, Judgement, MAX_CONDITIONS, Owners, Reobservation, Verified, bind, reobserve,
    succeed, verify,
};
