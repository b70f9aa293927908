//! Writes what Python's `json.dumps` writes, in each layout that holosim asks it for.

use std::fmt::{self, Write};

use super::{Error, Text, Value};

/// Which characters of a string are escaped. Lone surrogates always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// Only quotes, backslashes and the characters below U+0020.
    Raw,
    /// Those, and everything above U+007E.
    Ascii,
}

impl Value {
    /// Canonical JSON: no spaces, keys sorted by code point, [`Escape::Raw`].
    pub fn canonical(&self) -> Result<String, Error> {
        self.check_canonical()?;
        Ok(self.sorted().compact(Escape::Raw))
    }

    /// One line without spaces, keys in their own order.
    pub fn compact(&self, escape: Escape) -> String {
        Encoded::new(self, Layout::Compact, escape).to_string()
    }

    /// One line with a space after each `,` and `:`, keys in their own order.
    pub fn spaced(&self, escape: Escape) -> String {
        Encoded::new(self, Layout::Spaced, escape).to_string()
    }

    /// Indented by two, keys in their own order, with no final newline.
    pub fn indented(&self, escape: Escape) -> String {
        Encoded::new(self, Layout::Indented(0), escape).to_string()
    }

    /// A copy with the keys of every object sorted by code point.
    pub fn sorted(&self) -> Self {
        match self {
            Self::Array(items) => items.iter().map(Self::sorted).collect(),
            Self::Object(object) => {
                let mut fields: Vec<_> = object.fields().collect();
                fields.sort_by_key(|&(key, _)| key);
                let mut sorted = super::Object::new();
                for (key, value) in fields {
                    sorted.insert(key.clone(), value.sorted());
                }
                sorted.into()
            }
            scalar => scalar.clone(),
        }
    }

    fn check_canonical(&self) -> Result<(), Error> {
        let unicode = |text: &Text| text.as_str().map(drop).ok_or(Error::LoneSurrogate);
        match self {
            Self::Float(number) if !number.is_finite() => Err(Error::NotFinite),
            Self::Text(text) => unicode(text),
            Self::Array(items) => items.iter().try_for_each(Self::check_canonical),
            Self::Object(object) => object
                .fields()
                .try_for_each(|(key, value)| unicode(key).and_then(|()| value.check_canonical())),
            _ => Ok(()),
        }
    }
}

/// `number` as Python writes it: `1.0`, `0.0001`, `1e-05`, `1e+16`, `NaN`, `-Infinity`.
pub(super) fn float(number: f64) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    // Between two equally short spellings serde_json picks the even one, like Python and unlike
    // the standard library.
    let Some(shortest) = serde_json::Number::from_f64(number.abs()) else {
        return if number.is_nan() { "NaN".to_owned() } else { format!("{sign}Infinity") };
    };
    let (digits, exponent) = scientific(&shortest.to_string());
    let places = exponent.unsigned_abs();
    let unsigned = match exponent {
        _ if digits.is_empty() => "0.0".to_owned(),
        -4..0 => format!("0.{}{digits}", "0".repeat(places - 1)),
        0..16 => match digits.split_at_checked(places + 1) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ => format!("{digits:0<width$}.0", width = places + 1),
        },
        _ => match digits.split_at(1) {
            (first, "") => format!("{first}e{exponent:+03}"),
            (first, rest) => format!("{first}.{rest}e{exponent:+03}"),
        },
    };
    format!("{sign}{unsigned}")
}

/// The significant digits of a decimal, and the power of ten of the first.
fn scientific(decimal: &str) -> (String, isize) {
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = digits.trim_start_matches('0');
    let shift = digits.len().cast_signed() - fraction.len().cast_signed() - 1;
    (digits.trim_end_matches('0').to_owned(), exponent.parse().unwrap_or(0) + shift)
}

#[derive(Clone, Copy)]
enum Layout {
    Compact,
    Spaced,
    /// By this many spaces so far.
    Indented(usize),
}

struct Encoded<'a> {
    value: &'a Value,
    layout: Layout,
    escape: Escape,
}

impl<'a> Encoded<'a> {
    fn new(value: &'a Value, layout: Layout, escape: Escape) -> Self {
        Self { value, layout, escape }
    }

    fn members(
        &self,
        f: &mut fmt::Formatter<'_>,
        [open, close]: [char; 2],
        members: impl ExactSizeIterator<Item = (Option<&'a Text>, &'a Value)>,
    ) -> fmt::Result {
        let (inner, comma, colon) = match self.layout {
            Layout::Compact => (Layout::Compact, ",", ":"),
            Layout::Spaced => (Layout::Spaced, ", ", ": "),
            Layout::Indented(width) => (Layout::Indented(width + 2), ",", ": "),
        };
        let empty = members.len() == 0;
        f.write_char(open)?;
        for (position, (key, value)) in members.enumerate() {
            if position > 0 {
                f.write_str(comma)?;
            }
            inner.break_line(f)?;
            if let Some(key) = key {
                self.quote(f, key)?;
                f.write_str(colon)?;
            }
            fmt::Display::fmt(&Self::new(value, inner, self.escape), f)?;
        }
        if !empty {
            self.layout.break_line(f)?;
        }
        f.write_char(close)
    }

    fn quote(&self, f: &mut fmt::Formatter<'_>, text: &Text) -> fmt::Result {
        f.write_char('"')?;
        for point in text.points() {
            match char::from_u32(point) {
                Some('"') => f.write_str("\\\""),
                Some('\\') => f.write_str("\\\\"),
                Some('\u{8}') => f.write_str("\\b"),
                Some('\u{c}') => f.write_str("\\f"),
                Some('\n') => f.write_str("\\n"),
                Some('\r') => f.write_str("\\r"),
                Some('\t') => f.write_str("\\t"),
                Some(c @ ' '..='~') => f.write_char(c),
                Some(c) if c > '~' && self.escape == Escape::Raw => f.write_char(c),
                Some(c) => c
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(f, "\\u{unit:04x}")),
                None => write!(f, "\\u{point:04x}"),
            }?;
        }
        f.write_char('"')
    }
}

impl Layout {
    fn break_line(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Indented(width) => write!(f, "\n{:width$}", ""),
            Self::Compact | Self::Spaced => Ok(()),
        }
    }
}

impl fmt::Display for Encoded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Value::Null => f.write_str("null"),
            Value::Bool(flag) => flag.fmt(f),
            Value::Integer(number) => number.fmt(f),
            Value::Float(number) => f.write_str(&float(*number)),
            Value::Text(text) => self.quote(f, text),
            Value::Array(items) => {
                self.members(f, ['[', ']'], items.iter().map(|item| (None, item)))
            }
            Value::Object(object) => {
                self.members(f, ['{', '}'], object.fields().map(|(key, value)| (Some(key), value)))
            }
        }
    }
}
