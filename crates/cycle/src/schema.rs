//! Describes the arguments of a call. One description both validates it and gives its JSON Schema.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{Code, MAX_BYTES, Refusal};

/// The longest string in a call: the same as for a claim.
const MAX_TEXT: usize = 64 << 10;

/// The fields of a JSON object. Any other field is refused.
#[derive(Debug, Clone, Default)]
pub struct Fields(Vec<Field>);

/// What a field holds.
#[derive(Debug, Clone)]
pub enum Type {
    /// A string of at most 64 KiB.
    Text,
    /// A list of such strings.
    Texts,
    /// A whole number that fits a `u32`.
    Count,
    /// An object whose values are such numbers.
    Counts,
    /// True or false.
    Flag,
    /// A nested object with these fields.
    Object(Fields),
}

#[derive(Debug, Clone)]
struct Field {
    name: &'static str,
    holds: Type,
    about: &'static str,
    required: bool,
}

impl Fields {
    /// No fields yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field that must be given.
    pub fn required(mut self, name: &'static str, holds: Type, about: &'static str) -> Self {
        self.0.push(Field { name, holds, about, required: true });
        self
    }

    /// Adds a field that may be left out, or be `null`.
    pub fn optional(mut self, name: &'static str, holds: Type, about: &'static str) -> Self {
        self.0.push(Field { name, holds, about, required: false });
        self
    }

    /// The JSON Schema.
    pub fn schema(&self) -> Value {
        let property = |field: &Field| {
            let mut schema = field.holds.schema();
            schema["description"] = field.about.into();
            (field.name.to_owned(), schema)
        };
        let properties: Map<_, _> = self.0.iter().map(property).collect();
        let required: Vec<_> =
            self.0.iter().filter(|field| field.required).map(|field| field.name).collect();
        json!({"additionalProperties": false, "properties": properties, "required": required, "type": "object"})
    }

    /// Checks `value`, and drops its nulls.
    pub(crate) fn check(&self, name: &str, value: &mut Value) -> Result<(), Refusal> {
        let object = value.as_object_mut().ok_or_else(|| wrong_type(name, "an object"))?;
        if let Some(extra) = object.keys().find(|key| self.0.iter().all(|field| field.name != *key))
        {
            return Err(Code::UnknownField.because(format!("{name} has no field {extra:?}")));
        }
        object.retain(|_, value| !value.is_null());
        self.0.iter().try_for_each(|field| match object.get_mut(field.name) {
            Some(value) => field.holds.check(field.name, value),
            None if field.required => {
                Err(Code::MissingField.because(format!("{name} needs the field {:?}", field.name)))
            }
            None => Ok(()),
        })
    }
}

impl Type {
    fn schema(&self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::Texts => json!({"items": Self::Text.schema(), "type": "array"}),
            Self::Count => json!({"maximum": u32::MAX, "minimum": 0, "type": "integer"}),
            Self::Counts => json!({"additionalProperties": Self::Count.schema(), "type": "object"}),
            Self::Flag => json!({"type": "boolean"}),
            Self::Object(fields) => fields.schema(),
        }
    }

    fn check(&self, name: &str, value: &mut Value) -> Result<(), Refusal> {
        match (self, value) {
            (Self::Text, Value::String(text)) if text.len() > MAX_TEXT => {
                Err(Code::TooLarge.because(format!("{name} is longer than 64 KiB")))
            }
            (Self::Text, Value::String(_)) | (Self::Flag, Value::Bool(_)) => Ok(()),
            (Self::Count, value) if value.as_u64().is_some_and(|n| n <= u32::MAX.into()) => Ok(()),
            (Self::Texts, Value::Array(items)) => {
                items.iter_mut().try_for_each(|item| Self::Text.check(name, item))
            }
            (Self::Counts, Value::Object(counts)) => {
                counts.iter_mut().try_for_each(|(name, count)| Self::Count.check(name, count))
            }
            (Self::Object(fields), value) => fields.check(name, value),
            (Self::Text, _) => Err(wrong_type(name, "a string")),
            (Self::Texts, _) => Err(wrong_type(name, "a list of strings")),
            (Self::Count, _) => Err(wrong_type(name, "a whole number")),
            (Self::Counts, _) => Err(wrong_type(name, "an object of whole numbers")),
            (Self::Flag, _) => Err(wrong_type(name, "true or false")),
        }
    }
}

pub(crate) fn parse_json(json: &str) -> Result<Value, Refusal> {
    if json.len() > MAX_BYTES {
        return Err(Code::TooLarge.because("the call is larger than 1 MiB"));
    }
    holo_identity::parse(json.as_bytes())
        .map_err(|error| Code::Unparseable.because(error.to_string()))
}

pub(crate) fn from_json<T: DeserializeOwned>(value: Value) -> Result<T, Refusal> {
    serde_json::from_value(value).map_err(|error| Code::WrongType.because(error.to_string()))
}

pub(crate) fn wrong_type(name: &str, expected: &str) -> Refusal {
    Code::WrongType.because(format!("{name} must be {expected}"))
}
