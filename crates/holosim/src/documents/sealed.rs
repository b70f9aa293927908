//! Documents that carry their own hash, and must equal what their inputs build.
//!
//! Anyone can compute a seal. So a reader takes only a document's inputs, builds it again, and
//! compares: a verdict that was edited and sealed anew is refused.

use std::ops::Deref;

use holo_identity::Digest;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::DocumentError;
use crate::json::{self, Object, Value};

/// The inputs of one kind of sealed document.
pub trait Document {
    /// Its `type`.
    const TYPE: &'static str;
    /// The field that holds its hash.
    const SEAL: &'static str;

    /// Checks the inputs, and gives every field between `version` and the seal, in order.
    fn fields(&self) -> Result<Object, DocumentError>;
}

/// A document whose seal and derived fields are right. It serializes as the whole document.
#[derive(Debug, Clone, PartialEq)]
pub struct Sealed<D> {
    inputs: D,
    json: Value,
}

/// An [`Object`] of these fields.
macro_rules! fields {
    ($($key:literal: $value:expr,)*) => {
        $crate::json::Object::new()$(.with($key, $crate::json::to_value(&$value)?))*
    };
}
pub(super) use fields;

impl<D: Document> Sealed<D> {
    /// Builds the document and seals it.
    pub fn new(inputs: D) -> Result<Self, DocumentError> {
        let json = json::seal(&Object::of_type(D::TYPE).with_fields(&inputs.fields()?)?, D::SEAL)?;
        Ok(Self { inputs, json })
    }

    /// The seal.
    pub fn hash(&self) -> &str {
        self.json[D::SEAL].as_str().unwrap_or_default()
    }

    /// The seal, for a document that names this one.
    pub(super) fn digest(&self) -> Result<Digest, json::Error> {
        json::from_value(&self.json[D::SEAL])
    }

    /// The whole document.
    pub fn json(&self) -> &Value {
        &self.json
    }
}

impl<D: Document + DeserializeOwned> Sealed<D> {
    /// Reads a document that has its `type`, matches its seal and equals its own rebuild.
    pub fn read(document: &Value) -> Result<Self, DocumentError> {
        if document["type"].as_str() != Some(D::TYPE) {
            return Err(DocumentError::WrongType(D::TYPE));
        }
        json::check_seal(document, D::SEAL)?;
        let rebuilt = Self::new(json::from_value(document)?)?;
        match difference(&rebuilt.json, document, D::SEAL) {
            Some(path) => Err(DocumentError::NotItsRebuild(path.trim_start_matches('.').into())),
            None => Ok(rebuilt),
        }
    }

    /// [`Sealed::read`] from JSON text.
    pub fn parse(text: &str) -> Result<Self, DocumentError> {
        Self::read(&json::parse(text)?)
    }
}

impl<D> Deref for Sealed<D> {
    type Target = D;

    fn deref(&self) -> &D {
        &self.inputs
    }
}

impl<D> Serialize for Sealed<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<'de, D: Document + DeserializeOwned> Deserialize<'de> for Sealed<D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        Self::read(&Value::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// The path to the first place where two values differ. The `seal` differs whenever anything
/// does, so it is passed over.
fn difference(ours: &Value, theirs: &Value, seal: &str) -> Option<String> {
    let inside = match (ours, theirs) {
        _ if ours == theirs => return None,
        (Value::Object(left), Value::Object(right)) => {
            let keys = left.fields().chain(right.fields()).map(|(key, _)| key.to_string());
            keys.filter(|key| key != seal).find_map(|key| match (left.get(&key), right.get(&key)) {
                (Some(left), Some(right)) => {
                    Some(format!(".{key}{}", difference(left, right, seal)?))
                }
                _ => Some(format!(".{key}")),
            })
        }
        (Value::Array(left), Value::Array(right)) => {
            left.iter().zip(right).enumerate().find_map(|(index, (left, right))| {
                Some(format!("[{index}]{}", difference(left, right, seal)?))
            })
        }
        _ => None,
    };
    Some(inside.unwrap_or_default())
}
