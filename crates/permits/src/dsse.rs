//! DSSE v1 envelopes, with Ed25519 signatures. Permits, seals and attestations all travel in one.

use base64ct::{Base64, Base64Url, Encoding};
use holo_identity::{JsonError, to_canonical};
use holo_receipts::authority::Signature;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Envelope, PublicKey, Refusal, TrustedKeys};

/// Each signature costs a curve operation to check, so this bounds the work.
const MAX_SIGNATURES: usize = 16;

/// A payload whose signature has been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opened {
    /// The bytes that were signed.
    pub payload: Vec<u8>,
    /// The trusted key that signed them.
    pub signer: PublicKey,
}

/// The bytes that a signature covers.
pub fn pre_authentication(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    let prefix = format!("DSSEv1 {} {payload_type} {} ", payload_type.len(), payload.len());
    [prefix.as_bytes(), payload].concat()
}

/// Puts `payload` in an envelope with a signature that was made elsewhere.
pub fn wrap(payload_type: &str, payload: &[u8], key: &PublicKey, signature: &[u8; 64]) -> Envelope {
    Envelope {
        payload: Base64::encode_string(payload),
        payload_type: payload_type.to_owned(),
        signatures: vec![Signature { keyid: key.id(), sig: Base64::encode_string(signature) }],
    }
}

/// Reads an envelope, checking its shape alone.
pub fn parse(json: &[u8]) -> Result<Envelope, Refusal> {
    let envelope = holo_identity::parse(json).map_err(refusal)?;
    // serde would also fill a struct from an array.
    require_canonical(&envelope, &holo_identity::canonicalize(json).map_err(refusal)?)?;
    Ok(envelope)
}

/// What an envelope carries, unchecked.
pub fn payload(envelope: &Envelope) -> Result<Vec<u8>, Refusal> {
    decode(&envelope.payload).ok_or_else(|| Refusal::Malformed("its payload is not base64".into()))
}

/// Checks that a trusted key signed `envelope`, and that its payload is of the `expected` type.
pub fn open(envelope: &Envelope, expected: &str, trusted: &TrustedKeys) -> Result<Opened, Refusal> {
    let signatures = &envelope.signatures;
    if !(1..=MAX_SIGNATURES).contains(&signatures.len()) {
        return Err(Refusal::Malformed(format!("it must have 1 to {MAX_SIGNATURES} signatures")));
    }
    let known = signatures
        .iter()
        .filter_map(|signature| Some((trusted.get(&signature.keyid)?, &signature.sig)));
    let mut known = known.peekable();
    if known.peek().is_none() {
        return Err(Refusal::UnknownKey(signatures[0].keyid.chars().take(60).collect()));
    }
    let payload = payload(envelope)?;
    let message = pre_authentication(&envelope.payload_type, &payload);
    let found = known.find(|(key, sig)| decode(sig).is_some_and(|sig| key.signed(&message, &sig)));
    let (signer, _) = found.ok_or(Refusal::Altered)?;
    if envelope.payload_type != expected {
        let found = envelope.payload_type.clone();
        return Err(Refusal::WrongType { expected: expected.to_owned(), found });
    }
    Ok(Opened { payload, signer: signer.clone() })
}

/// Reads a payload, which must be exactly the canonical form of a `T`.
pub(crate) fn parse_canonical<T: Serialize + DeserializeOwned>(
    payload: &[u8],
) -> Result<T, Refusal> {
    let value = holo_identity::parse(payload).map_err(refusal)?;
    require_canonical(&value, payload)?;
    Ok(value)
}

fn require_canonical(value: &impl Serialize, bytes: &[u8]) -> Result<(), Refusal> {
    let same = to_canonical(value).map_err(refusal)? == bytes;
    same.then_some(()).ok_or_else(|| Refusal::Malformed("it is not in canonical form".into()))
}

fn refusal(error: JsonError) -> Refusal {
    let message = error.to_string();
    // serde reports an unknown field only in its message.
    let field = message.strip_prefix("unknown field `").and_then(|rest| rest.split_once('`'));
    match (error, field) {
        (JsonError::Shape(_), Some((name, _))) => Refusal::ExtraField(name.to_owned()),
        _ => Refusal::Malformed(message),
    }
}

fn decode(text: &str) -> Option<Vec<u8>> {
    Base64::decode_vec(text).or_else(|_| Base64Url::decode_vec(text)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_count_bytes() {
        let encoded = pre_authentication("text/é", "naïve".as_bytes());
        assert_eq!(encoded, "DSSEv1 7 text/é 6 naïve".as_bytes());
    }

    #[test]
    fn both_alphabets_are_read() {
        assert_eq!(decode("+/8="), Some(vec![0xfb, 0xff]));
        assert_eq!(decode("-_8="), Some(vec![0xfb, 0xff]));
        assert_eq!(decode("+/9="), None);
    }
}
