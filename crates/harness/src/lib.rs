//! Runs holo's benchmarks, soak and probes against real systems.
//!
//! `holo-lab` and `holo-probe` define what is measured, and touch no ledger, process or network.
//! This crate connects them to those. The command line only parses the flags and prints the result.
//!
//! ```
//! use holo_harness::score::{condition_of, fixture_of, score};
//! use holo_lab::continuity::Answer;
//! use holo_lab::scenario::Scenario;
//!
//! let fixture = fixture_of(&Scenario::standard(0))?;
//! let (score, sealed) = score(&fixture, &condition_of("forgets-all", Answer::default()))?;
//! assert!(!score.passes());
//! assert!(sealed["result_hash"].as_str().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod benchmark;
pub mod budget;
mod error;
pub mod probe;
pub mod score;
pub mod soak;

pub use error::Error;
