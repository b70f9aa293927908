//! Public keys in OpenSSH's one-line form, and the list of those that are trusted.

use std::fmt;
use std::str::FromStr;

use base64ct::{Base64, Base64Unpadded, Encoding};
use ed25519_dalek::{Signature, VerifyingKey};
use holo_identity::Digest;
use serde::ser::{Serialize, SerializeStruct, Serializer};

const ALGORITHM: &str = "ssh-ed25519";
/// What precedes the key in SSH's wire form: the algorithm and the key, each after its length.
const WIRE_PREFIX: &[u8] = b"\0\0\0\x0bssh-ed25519\0\0\0\x20";

/// An Ed25519 public key, written `ssh-ed25519 AAAA… comment`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey {
    bytes: [u8; 32],
    comment: String,
}

/// The keys whose signatures count. As text: one key a line, and comments after `#`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TrustedKeys(Vec<PublicKey>);

/// Why some text is not a usable public key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidKey {
    /// It is a private key.
    #[error("it is a private key")]
    Private,
    /// It is an SSH key of this other kind.
    #[error("it is a key of type {0}, and only {ALGORITHM} is supported")]
    Algorithm(String),
    /// It is not a key at all.
    #[error("it is not an OpenSSH public key")]
    Malformed,
    /// It is not on the curve, or is one of the few points that anyone can sign for.
    #[error("it is not a sound Ed25519 key")]
    Weak,
}

impl PublicKey {
    /// Takes the 32 bytes of a key. The comment is kept to one line.
    pub fn new(bytes: [u8; 32], comment: &str) -> Result<Self, InvalidKey> {
        VerifyingKey::from_bytes(&bytes)
            .ok()
            .filter(|key| !key.is_weak())
            .ok_or(InvalidKey::Weak)?;
        Ok(Self { bytes, comment: comment.split_whitespace().collect::<Vec<_>>().join(" ") })
    }

    /// Its fingerprint, as `ssh-keygen -l` prints it.
    pub fn id(&self) -> String {
        format!("SHA256:{}", Base64Unpadded::encode_string(Digest::of(&self.wire()).as_bytes()))
    }

    /// The comment, which usually names its owner and is not checked.
    pub fn comment(&self) -> &str {
        &self.comment
    }

    pub(crate) fn signed(&self, message: &[u8], signature: &[u8]) -> bool {
        let verify =
            |key: VerifyingKey| key.verify_strict(message, &Signature::from_slice(signature)?);
        VerifyingKey::from_bytes(&self.bytes).and_then(verify).is_ok()
    }

    fn wire(&self) -> Vec<u8> {
        [WIRE_PREFIX, &self.bytes].concat()
    }
}

impl TrustedKeys {
    /// The key with this fingerprint.
    pub fn get(&self, id: &str) -> Option<&PublicKey> {
        self.0.iter().find(|key| key.id() == id)
    }

    /// The keys, in the order they were added.
    pub fn keys(&self) -> &[PublicKey] {
        &self.0
    }

    /// Adds `key`. Returns whether it is new.
    pub fn insert(&mut self, key: PublicKey) -> bool {
        let is_new = self.0.iter().all(|known| known.bytes != key.bytes);
        if is_new {
            self.0.push(key);
        }
        is_new
    }
}

impl FromStr for PublicKey {
    type Err = InvalidKey;

    fn from_str(line: &str) -> Result<Self, InvalidKey> {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default() {
            ALGORITHM => {}
            "-----BEGIN" if line.contains("PRIVATE KEY") => return Err(InvalidKey::Private),
            other if ["ssh-", "ecdsa-", "sk-"].iter().any(|family| other.starts_with(family)) => {
                return Err(InvalidKey::Algorithm(other.chars().take(60).collect()));
            }
            _ => return Err(InvalidKey::Malformed),
        }
        let wire = words.next().and_then(|word| Base64::decode_vec(word).ok());
        let bytes = wire.and_then(|wire| wire.strip_prefix(WIRE_PREFIX)?.try_into().ok());
        Self::new(bytes.ok_or(InvalidKey::Malformed)?, &words.collect::<Vec<_>>().join(" "))
    }
}

impl FromStr for TrustedKeys {
    type Err = InvalidKey;

    fn from_str(text: &str) -> Result<Self, InvalidKey> {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::parse).collect()
    }
}

impl FromIterator<PublicKey> for TrustedKeys {
    fn from_iter<I: IntoIterator<Item = PublicKey>>(keys: I) -> Self {
        let mut trusted = Self::default();
        for key in keys {
            trusted.insert(key);
        }
        trusted
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("{ALGORITHM} {} {}", Base64::encode_string(&self.wire()), self.comment);
        f.write_str(line.trim_end())
    }
}

impl fmt::Display for TrustedKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|key| writeln!(f, "{key}"))
    }
}

impl Serialize for PublicKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("PublicKey", 3)?;
        fields.serialize_field("id", &self.id())?;
        fields.serialize_field("comment", &self.comment)?;
        fields.serialize_field("public_key", &self.to_string())?;
        fields.end()
    }
}
