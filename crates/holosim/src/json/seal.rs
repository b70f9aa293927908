//! Hashes values, and seals documents. A seal is a field that holds the hash of the other fields.

use holo_identity::Digest;
use serde::Serialize;

use super::{Error, Value, to_value};

/// The SHA-256 of `bytes` in lowercase hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Digest::of(bytes.as_ref()).to_string()
}

/// The SHA-256 of the canonical JSON of `value`. A string is hashed with its quotes.
pub fn hash<T: Serialize + ?Sized>(value: &T) -> Result<String, Error> {
    to_value(value)?.canonical().map(sha256)
}

/// `document` with a last field `key` that holds the [`hash`] of its other fields.
pub fn seal<T: Serialize + ?Sized>(document: &T, key: &str) -> Result<Value, Error> {
    let Value::Object(mut object) = to_value(document)? else {
        return Err(Error::Shape("only an object can be sealed".to_owned()));
    };
    object.remove(key);
    let seal = hash(&object)?;
    Ok(object.with(key, seal).into())
}

/// The seal in the field `key` of `document`, if it is the [`hash`] of the other fields.
pub fn check_seal<'a>(document: &'a Value, key: &str) -> Result<&'a str, Error> {
    let claimed = document[key].as_str().ok_or_else(|| Error::Unsealed(key.to_owned()))?;
    if seal(document, key)?[key] == document[key] {
        Ok(claimed)
    } else {
        Err(Error::BrokenSeal(key.to_owned()))
    }
}
