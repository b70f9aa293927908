//! Scopes: the paths under which interruptions are counted.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A `/`-separated path, `__global__` by default.
///
/// An admission counts against the scope and every prefix of it. Paths that differ in their first
/// segment share nothing: `__global__` is one root among others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Scope(String);

impl Scope {
    /// The scope at `path`. Each `/` in it is a separator.
    pub fn new(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// The child scope called `name`, in which `%` is escaped as `%25` and `/` as `%2F`.
    pub fn child(&self, name: &str) -> Self {
        Self(format!("{self}/{}", name.replace('%', "%25").replace('/', "%2F")))
    }

    /// The path.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Every prefix, from the root down to the scope itself.
    pub fn chain(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(end, _)| &self.0[..end]).chain([self.as_str()])
    }

    pub(crate) fn root(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(root, _)| root)
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::new("__global__")
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
