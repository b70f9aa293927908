//! Makes citations: from a person's request, or again from an earlier citation.

mod anticipation;
mod file_version;
mod recapture;
mod request;
mod target;

pub use file_version::FileVersion;
pub use request::Request;
