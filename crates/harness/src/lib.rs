//! Runs benchmarks.

pub mod score;
