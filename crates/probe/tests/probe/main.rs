//! The probe through its public interface.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod reference;
mod running;
