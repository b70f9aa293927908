//! The terms that a permit's signer states, and the digests that name a command as its target.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use holo_chain::{EntryId, Strand};
use holo_identity::{Digest, Hex};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The payload of a permit, signed in RFC 8785 form.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// What is allowed.
    pub action: crate::Action,
    /// The last moment at which it can be used.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub expires: Timestamp,
    /// The claims that must still hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Given>,
    /// The head that must still be current, bookkeeping entries aside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<Vec<EntryId>>,
    /// Random bits, so that no two permits are the same one.
    pub nonce: Hex<16>,
    /// The first moment at which it can be used.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub not_before: Timestamp,
    /// The one copy of a store that can redeem it.
    pub redeemer: Strand,
    /// The target in words, for people. It decides nothing, and never holds a claim's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The digest of exactly what the action is done to.
    pub target: Digest,
    /// How many times it can be used.
    pub uses: NonZeroU32,
}

/// A claim as it stood at signing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Given {
    /// Identifies the entries whose evidence vouched for it, and for all that it depends on.
    pub evidence: Digest,
    /// The version.
    pub version: EntryId,
}

impl Statement {
    /// The payload type of a permit's envelope.
    pub const TYPE: &str = "application/vnd.holo.permit.v1+json";
}

/// The target of [`Action::Run`](crate::Action::Run): these arguments, in this directory.
pub fn command_target(dir: &[u8], argv: &[String]) -> Digest {
    // target = SHA-256("holo/run", 0x00, SHA-256(dir), SHA-256(argument) for each argument)
    let words = [dir].into_iter().chain(argv.iter().map(String::as_bytes));
    let digests: Vec<_> = words.flat_map(|word| *Digest::of(word).as_bytes()).collect();
    Digest::tagged("holo/run", &digests)
}

/// The target of a `command` that names scripts: also the digest of each, by its path.
pub fn scripted_target(command: Digest, scripts: &BTreeMap<String, Digest>) -> Digest {
    // target = SHA-256("holo/run/scripts", 0x00, command, (SHA-256(path), digest) for each script)
    let scripts = scripts.iter().flat_map(|(path, digest)| [Digest::of(path.as_bytes()), *digest]);
    let digests = [command].into_iter().chain(scripts).flat_map(|digest| *digest.as_bytes());
    Digest::tagged("holo/run/scripts", &digests.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_of_a_command_runs_into_the_next() {
        let target =
            |dir: &str, argv: [&str; 2]| command_target(dir.as_bytes(), &argv.map(str::to_owned));
        assert_eq!(target("/a", ["rm", "x"]), target("/a", ["rm", "x"]));
        assert_ne!(target("/a", ["rm", "x"]), target("/a", ["r", "mx"]));
        assert_ne!(target("/a", ["rm", "x"]), target("/ar", ["m", "x"]));
    }
}
