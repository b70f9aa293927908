//! Converts between [`Value`] and serde types.
//!
//! serde has no place for huge integers or lone surrogates, and `serde_json` none for `NaN`. So that
//! a `Value` inside a struct keeps them, they travel as their JSON text: as bytes on the way out,
//! as a newtype on the way in. Only [`to_value`] and [`from_value`] understand that.

use std::{fmt, io};

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parse::parse_within;
use super::{Error, Escape, Object, Value, parse};

/// `value` with its fields in the order they are declared.
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Error> {
    let mut json = Vec::new();
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut json, BytesAreJson))
        .map_err(|error| Error::Shape(error.to_string()))?;
    // The depth was just recursed through, and a view may wrap a value that is at the limit.
    parse_within(&String::from_utf8_lossy(&json), usize::MAX).map(|(value, _)| value)
}

/// `value` as a `T`. An error names the fields that lead to the fault.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(value)
}

struct BytesAreJson;

impl serde_json::ser::Formatter for BytesAreJson {
    fn write_byte_array<W: io::Write + ?Sized>(
        &mut self,
        to: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        to.write_all(json)
    }
}

/// A value in serde's own terms.
enum Plain<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Str(&'a str),
    Seq(&'a [Value]),
    Map(Vec<(&'a str, &'a Value)>),
    Json(String),
}

impl Value {
    fn plain(&self) -> Plain<'_> {
        let plain = match self {
            Self::Null => Some(Plain::Null),
            Self::Bool(flag) => Some(Plain::Bool(*flag)),
            Self::Integer(number) => (number.0.parse().map(Plain::Unsigned))
                .or_else(|_| number.0.parse().map(Plain::Signed))
                .ok(),
            Self::Float(number) => number.is_finite().then_some(Plain::Float(*number)),
            Self::Text(text) => text.as_str().map(Plain::Str),
            Self::Array(items) => Some(Plain::Seq(items)),
            Self::Object(object) => object.unicode_fields().map(Plain::Map),
        };
        plain.unwrap_or_else(|| Plain::Json(self.compact(Escape::Ascii)))
    }
}

impl Object {
    /// The fields that most of holosim's documents start with.
    pub(crate) fn of_type(kind: &str) -> Self {
        Self::new().with("type", kind).with("version", 1)
    }

    /// This object, then the fields of `more`.
    pub(crate) fn with_fields(mut self, more: &impl Serialize) -> Result<Self, Error> {
        for (key, value) in to_value(more)?.as_object().into_iter().flat_map(Self::fields) {
            self.insert(key.clone(), value.clone());
        }
        Ok(self)
    }

    fn unicode_fields(&self) -> Option<Vec<(&str, &Value)>> {
        self.fields().map(|(key, value)| Some((key.as_str()?, value))).collect()
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.plain() {
            Plain::Null => to.serialize_unit(),
            Plain::Bool(flag) => to.serialize_bool(flag),
            Plain::Unsigned(number) => to.serialize_u64(number),
            Plain::Signed(number) => to.serialize_i64(number),
            Plain::Float(number) => to.serialize_f64(number),
            Plain::Str(text) => to.serialize_str(text),
            Plain::Seq(items) => to.collect_seq(items),
            Plain::Map(fields) => to.collect_map(fields),
            Plain::Json(json) => to.serialize_bytes(json.as_bytes()),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.unicode_fields() {
            Some(fields) => to.collect_map(fields),
            None => Value::from(self.clone()).serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyValue)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Value::deserialize(from)? {
            Value::Object(object) => Ok(object),
            _ => Err(de::Error::custom("expected an object")),
        }
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        parse(&String::deserialize(json)?).map_err(de::Error::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Object::new();
        while let Some((key, value)) = fields.next_entry::<String, Value>()? {
            object.insert(key, value);
        }
        Ok(object.into())
    }
}

impl<'de> Deserializer<'de> for &Value {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.plain() {
            Plain::Null => visitor.visit_unit(),
            Plain::Bool(flag) => visitor.visit_bool(flag),
            Plain::Unsigned(number) => visitor.visit_u64(number),
            Plain::Signed(number) => visitor.visit_i64(number),
            Plain::Float(number) => visitor.visit_f64(number),
            Plain::Str(text) => visitor.visit_str(text),
            Plain::Seq(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Plain::Map(fields) => visitor.visit_map(Fields::new(fields)),
            Plain::Json(json) => visitor.visit_newtype_struct(json.into_deserializer()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            // A derived visitor would take the fields by position.
            Value::Array(_) => Err(de::Error::invalid_type(de::Unexpected::Seq, &"an object")),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.plain() {
            Plain::Str(variant) => visitor.visit_enum(variant.into_deserializer()),
            Plain::Map(fields) if matches!(fields[..], [(_, value)] if *value != Value::Null) => {
                visitor.visit_enum(MapAccessDeserializer::new(Fields::new(fields)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for &Value {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Fields<'a> {
    rest: std::vec::IntoIter<(&'a str, &'a Value)>,
    current: (&'a str, &'a Value),
}

impl<'a> Fields<'a> {
    fn new(fields: Vec<(&'a str, &'a Value)>) -> Self {
        Self { rest: fields.into_iter(), current: ("", &Value::Null) }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let Some(field) = self.rest.next() else {
            return Ok(None);
        };
        self.current = field;
        seed.deserialize(field.0.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let (key, value) = self.current;
        seed.deserialize(value).map_err(|error| Error::Shape(format!("{key}: {error}")))
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Shape(message.to_string())
    }
}
