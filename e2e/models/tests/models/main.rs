//! holo against real models, one module to a feature. Every test is ignored, and runs under
//! `cargo xtask e2e --models`.
#![cfg(unix)]

mod chat;
mod client;
mod converge;
mod observe;
mod probe;
mod support;
