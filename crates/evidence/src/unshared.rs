//! Which evidence `git push` would not carry.

/// Evidence that `git push` would not carry.
#[derive(Debug)]
pub struct Unshared;
