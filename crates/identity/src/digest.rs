//! SHA-256 digests.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Hex, HexError};

/// A SHA-256 digest. Formatting honours a precision, so `{:.8}` abbreviates it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub struct Digest(Hex<32>);

impl Digest {
    /// SHA-256(bytes).
    pub fn of(bytes: &[u8]) -> Self {
        Self::from_bytes(Sha256::digest(bytes).into())
    }

    /// SHA-256(domain, 0x00, bytes). The domain keeps digests made for different purposes apart.
    pub fn tagged(domain: &str, bytes: &[u8]) -> Self {
        let hasher = Sha256::new().chain_update(domain).chain_update([0]).chain_update(bytes);
        Self::from_bytes(hasher.finalize().into())
    }

    /// Wraps the bytes of an existing digest, without hashing them.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(Hex(bytes))
    }

    /// The raw digest.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0.0
    }
}

impl FromStr for Digest {
    type Err = HexError;

    fn from_str(text: &str) -> Result<Self, HexError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_known_answer() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(Digest::of(b"abc").to_string(), expected);
        assert_eq!(format!("{:.8}", Digest::of(b"abc")), "ba7816bf");
    }

    #[test]
    fn a_domain_cannot_run_into_the_bytes() {
        assert_eq!(Digest::tagged("a", b"bc"), Digest::of(b"a\0bc"));
        assert_ne!(Digest::tagged("a", b"bc"), Digest::tagged("ab", b"c"));
    }
}
