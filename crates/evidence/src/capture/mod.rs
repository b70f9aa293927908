//! Makes citations: from a person's request, or again from an earlier citation.

mod anticipation;
mod recapture;
mod request;
mod target;

pub use request::Request;
