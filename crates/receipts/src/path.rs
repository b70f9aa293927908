//! Paths as citations store them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A path below the workspace root, with `/` between its parts. It cannot spell a way out.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct WorkspacePath(String);

/// A path that is empty or absolute, or has an empty, `.` or `..` part.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a path inside the workspace")]
pub struct InvalidPath(String);

impl WorkspacePath {
    /// The path as stored.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The directories that lead to it, outermost first.
    pub fn directories(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(end, _)| &self.0[..end])
    }

    /// Whether this is `other`, or lies in the directory `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.0.strip_prefix(&other.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl TryFrom<String> for WorkspacePath {
    type Error = InvalidPath;

    fn try_from(path: String) -> Result<Self, InvalidPath> {
        if path.contains('\0') || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(InvalidPath(path));
        }
        Ok(Self(path))
    }
}

impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> Result<WorkspacePath, InvalidPath> {
        text.to_owned().try_into()
    }

    #[test]
    fn cannot_leave_the_workspace() {
        assert!(path("src/..data/a.rs").is_ok());
        for outside in ["", "/etc/passwd", "../a", "a/../../b", "a//b", "./a", "a\0"] {
            assert!(path(outside).is_err(), "{outside}");
        }
    }

    #[test]
    fn containment_goes_by_whole_parts() {
        assert!(path("src/a.rs").unwrap().is_within(&path("src").unwrap()));
        assert!(!path("src2/a.rs").unwrap().is_within(&path("src").unwrap()));
    }
}
