//! The files of `holosim`, the Python package of HOLO-Invariant.

pub mod chain;
pub mod continuity;
pub mod documents;
pub mod json;
