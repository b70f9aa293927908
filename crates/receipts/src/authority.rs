//! The records of a permit's use and revocation. They are only history: `holo-permits` decides what
//! a permit allows.

use serde::{Deserialize, Serialize};

/// One use of the permit in `refs.permit`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Redemption {
    /// The permit itself, so that any copy can check it against the keys that it trusts.
    pub envelope: Envelope,
    /// Which use this is, counted from 1.
    pub number: u32,
}

/// The permit in `refs.permit` is not to be used.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Revocation {
    /// Why it was revoked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A DSSE envelope as it is written. Nothing in it has been checked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Envelope {
    /// What is signed, in padded base64.
    pub payload: String,
    /// The payload's media type, which is signed with it.
    pub payload_type: String,
    /// The signatures.
    pub signatures: Vec<Signature>,
}

/// One signature in an [`Envelope`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Signature {
    /// The key's OpenSSH fingerprint, `SHA256:…`.
    pub keyid: String,
    /// The Ed25519 signature, in padded base64.
    pub sig: String,
}
