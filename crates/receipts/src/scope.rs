//! Scopes: where a claim is filed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

// A scope is a filing label that every listing repeats, not a place for prose.
const MAX_BYTES: usize = 512;

/// A path of labels, such as `user/prefs`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Scope(String);

/// Text that is not a scope.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a scope is one line of labels joined by `/`, none empty, in at most {MAX_BYTES} bytes")]
pub struct InvalidScope;

impl Scope {
    /// The labels, joined by `/`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Every scope that this one lies in, from the widest to itself.
    pub fn ancestry(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(end, _)| &self.0[..end]).chain([self.as_str()])
    }

    /// Whether this is `other` or lies in it. Labels match whole: `user2` is not in `user`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.ancestry().any(|scope| scope == other.0)
    }
}

impl FromStr for Scope {
    type Err = InvalidScope;

    /// Spaces around a label, and slashes around the whole, are dropped.
    fn from_str(text: &str) -> Result<Self, InvalidScope> {
        let labels: Vec<_> = text.trim().trim_matches('/').split('/').map(str::trim).collect();
        if labels.contains(&"") || text.len() > MAX_BYTES || text.contains(char::is_control) {
            return Err(InvalidScope);
        }
        Ok(Self(labels.join("/")))
    }
}

impl TryFrom<String> for Scope {
    type Error = InvalidScope;

    fn try_from(text: String) -> Result<Self, InvalidScope> {
        text.parse()
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(text: &str) -> Scope {
        text.parse().unwrap()
    }

    #[test]
    fn labels_match_whole() {
        assert!(scope("user/prefs").is_within(&scope("user")));
        assert!(scope("user").is_within(&scope("user/")));
        assert!(!scope("user2").is_within(&scope("user")));
        assert!(!scope("user").is_within(&scope("user/prefs")));
    }

    #[test]
    fn refuses_what_is_not_a_path_of_labels() {
        for text in ["", "/", "a//b", "a\nb", &"x".repeat(MAX_BYTES + 1)] {
            assert_eq!(text.parse::<Scope>(), Err(InvalidScope), "{text}");
        }
    }
}
