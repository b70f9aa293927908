//! Generation numbers, and the directory names that they are written as.

use std::fmt;

use holo_identity::MAX_INTEGER;

/// The number of a checkpoint. It displays as the name of its directory, such as `gen-0007`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Generation(pub u64);

impl Generation {
    /// Parses a directory name, which must be spelled exactly as it would be displayed.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let generation = Self(name.strip_prefix("gen-")?.parse().ok()?);
        (generation.0 <= MAX_INTEGER && generation.to_string() == name).then_some(generation)
    }

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gen-{:04}", self.0)
    }
}
