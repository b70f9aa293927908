//! The verifier: the commands that decide whether the work is done, and how they are run.

pub(crate) mod confinement;
pub(crate) mod control;
mod detection;
mod failure;
mod runner;
mod tally;
mod verifier;

pub use confinement::Confinement;
pub(crate) use detection::{detect, npm_script};
pub use failure::Failure;
pub(crate) use failure::WITHHELD;
pub(crate) use tally::{Shortfall, Tally};
pub(crate) use verifier::{CheckRun, Environment, Verifier};

/// Compiles one of this crate's own patterns, in which `^` and `$` match at each line.
pub(crate) fn pattern(source: &str) -> regex::Regex {
    let built = regex::RegexBuilder::new(source).multi_line(true).crlf(true).build();
    built.expect("the pattern is valid")
}
