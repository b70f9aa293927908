//! Parses untrusted JSON, refusing anything that two parsers could read differently.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{JsonError, MAX_DEPTH, MAX_INTEGER};

/// Parses one JSON document into `T`.
///
/// Refuses invalid UTF-8, lone surrogates, repeated keys, integers beyond [`MAX_INTEGER`] and
/// nesting beyond [`MAX_DEPTH`], also in parts that `T` ignores.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, JsonError> {
    T::deserialize(value(bytes)?).map_err(|error| JsonError::Shape(error.to_string()))
}

pub(crate) fn value(bytes: &[u8]) -> Result<Value, JsonError> {
    let text = str::from_utf8(bytes)?;
    let refusal = Cell::new(None);
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = StrictVisitor { depth: 0, refusal: &refusal }
        .deserialize(&mut parser)
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|error| refusal.take().unwrap_or_else(|| JsonError::Syntax(error.to_string())))?;
    // By the time a visitor sees a very long integer it is a double, so look at the text itself.
    numbers(text).try_for_each(check_integer)?;
    Ok(value)
}

/// Refuses `literal` if it is an integer that a double would round.
pub(crate) fn check_integer(literal: &str) -> Result<(), JsonError> {
    let digits = literal.trim_start_matches('-');
    let is_integer = digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_integer && !digits.parse().is_ok_and(|magnitude: u64| magnitude <= MAX_INTEGER) {
        return Err(JsonError::UnsafeInteger(literal.chars().take(40).collect()));
    }
    Ok(())
}

/// The number literal that `text` starts with.
pub(crate) fn leading_number(text: &str) -> &str {
    let in_number = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    &text[..text.bytes().take_while(in_number).count()]
}

/// The number literals of a valid JSON text.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let (mut at, mut in_string) = (0, false);
    std::iter::from_fn(move || {
        loop {
            match (*text.as_bytes().get(at)?, in_string) {
                (b'\\', true) => at += 1,
                (b'"', _) => in_string = !in_string,
                (b'-' | b'0'..=b'9', false) => {
                    let literal = leading_number(&text[at..]);
                    at += literal.len();
                    return Some(literal);
                }
                _ => {}
            }
            at += 1;
        }
    })
}

/// Builds a `Value`. serde's own visitor would silently keep the last of two equal keys.
#[derive(Clone, Copy)]
struct StrictVisitor<'a> {
    depth: usize,
    /// Carries the typed reason out past serde, whose errors are only text.
    refusal: &'a Cell<Option<JsonError>>,
}

impl StrictVisitor<'_> {
    fn refuse<E: de::Error>(self, reason: JsonError) -> E {
        let error = E::custom(&reason);
        self.refusal.set(Some(reason));
        error
    }

    fn nested<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(self.refuse(JsonError::TooDeep));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for StrictVisitor<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for StrictVisitor<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.nested()?;
        std::iter::from_fn(|| items.next_element_seed(inner).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let inner = self.nested()?;
        let mut object = Map::new();
        while let Some(key) = members.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(self.refuse(JsonError::DuplicateKey(key)));
            }
            object.insert(key, members.next_value_seed(inner)?);
        }
        Ok(object.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(text: impl AsRef<[u8]>) -> &'static str {
        value(text.as_ref()).map_or_else(|error| error.code().as_str(), |_| "ok")
    }

    #[test]
    fn refuses_a_repeated_key_however_it_is_spelled() {
        assert_eq!(outcome(r#"{"a":1,"b":{"a":2}}"#), "ok");
        assert_eq!(outcome(r#"[{"a":1,"\u0061":2}]"#), "duplicate_key");
    }

    #[test]
    fn refuses_integers_that_a_double_would_round() {
        assert_eq!(outcome("[9007199254740991,-9007199254740991,1e30,0.12345678901234567]"), "ok");
        assert_eq!(outcome(r#"["\"9007199254740993"]"#), "ok");
        for text in ["9007199254740992", "[-9007199254740992]", "123456789012345678901234567890"] {
            assert_eq!(outcome(text), "unsafe_integer", "{text}");
        }
    }

    #[test]
    fn bounds_depth() {
        let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(outcome(nested(MAX_DEPTH)), "ok");
        assert_eq!(outcome(nested(MAX_DEPTH + 1)), "too_deep");
        assert_eq!(outcome(nested(100_000)), "too_deep");
    }

    #[test]
    fn refuses_broken_unicode_and_trailing_text() {
        assert_eq!(outcome(b"\"\xff\""), "invalid_utf8");
        assert_eq!(outcome(r#""\ud800""#), "invalid_json");
        assert_eq!(outcome("{} {}"), "invalid_json");
    }
}
