//! Crash-safe generations of engine state.
