//! The name of a group of claims, exactly as it was shown.

use std::fmt;

use holo_identity::Digest;
use serde::{Serialize, Serializer};

/// A digest of some claims, what changed under them, and the advice on them. An answer that names a
/// key can therefore apply to nothing that its giver has not seen.
///
/// It is spelled with a `g` in front, which no entry's id has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(Digest);

impl Key {
    /// Whether `typed` is the start of a key, and not of an entry's id.
    pub fn is_meant_by(typed: &str) -> bool {
        typed.trim_start().starts_with(['g', 'G'])
    }

    pub(super) fn of(shown: &impl Serialize) -> Self {
        let json = serde_json::to_vec(shown).expect("a view has only string keys");
        Self(Digest::tagged("holo/review", &json))
    }
}

/// A precision shortens it.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("g{}", self.0))
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
