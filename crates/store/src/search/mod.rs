//! Ranks versions by the words that they share with a query, and by how near they are in meaning.
#![expect(clippy::cast_precision_loss, reason = "scores need no more than a float holds")]

mod bm25;
mod meaning;
mod overlap;
mod query;
mod ranking;
mod scores;
#[cfg(test)]
mod tests;

pub use meaning::{Embedder, Similarities};
pub use overlap::Overlap;
pub use query::{Query, has_subject};
pub use ranking::{Match, Ranking};
