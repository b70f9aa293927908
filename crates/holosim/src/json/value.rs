//! A JSON value as Python holds it.

use std::fmt;
use std::ops::Index;

use indexmap::IndexMap;

use super::Text;

/// Anything that Python's `json` reads. Equality ignores key order, and tells `1` from `1.0`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number written without a fraction or an exponent.
    Integer(Integer),
    /// Any other number, `NaN` and the infinities included.
    Float(f64),
    /// A string.
    Text(Text),
    /// An array.
    Array(Vec<Value>),
    /// An object.
    Object(Object),
}

/// An integer of any size, kept as its decimal digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Integer(pub(super) String);

/// Fields in the order they were first set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object(IndexMap<Text, Value>);

impl Value {
    /// The field `key`, if this is an object that has it. Indexing gives `Null` instead of `None`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    /// The string, if this is one without lone surrogates.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.as_str(),
            _ => None,
        }
    }

    /// The integer, if this is one that fits.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Integer(integer) => integer.0.parse().ok(),
            _ => None,
        }
    }

    /// The items, if this is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The fields, if this is an object.
    pub fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether Python finds this equal to `number`, as it does `1.0` and `true` to 1.
    pub(crate) fn equals(&self, number: u64) -> bool {
        match self {
            Self::Bool(flag) => u64::from(*flag) == number,
            Self::Float(float) => {
                float.fract() == 0.0 && format!("{:.0}", float + 0.0) == number.to_string()
            }
            other => other.as_u64() == Some(number),
        }
    }
}

impl Object {
    /// An object with no fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// This object with `key` set.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.insert(key, value);
        self
    }

    /// Sets `key`. A key that is already there keeps its place.
    pub fn insert(&mut self, key: impl Into<Text>, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    /// Takes `key` out, leaving the others in order.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.0.shift_remove(key)
    }

    /// The field `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// The fields in order.
    pub(crate) fn fields(&self) -> impl ExactSizeIterator<Item = (&Text, &Value)> {
        self.0.iter()
    }

    /// Whether there are no fields.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

macro_rules! value_from {
    ($($source:ty),+ => |$input:ident| $value:expr) => {$(
        impl From<$source> for Value {
            fn from($input: $source) -> Self {
                $value
            }
        }
    )+};
}

value_from!(bool => |flag| Self::Bool(flag));
value_from!(i32, i64, u32, u64, usize => |number| Self::Integer(Integer(number.to_string())));
value_from!(f64 => |number| Self::Float(number));
value_from!(&str, String => |text| Self::Text(text.into()));
value_from!(Text => |text| Self::Text(text));
value_from!(Object => |object| Self::Object(object));

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}
