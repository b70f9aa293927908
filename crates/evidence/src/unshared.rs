//! Which evidence `git push` would not carry.
