//! Writes canonical JSON (RFC 8785), and checks for it in one pass without building a value.

use std::cmp::Ordering;

use serde::Serialize;

use crate::parser::{self, check_integer, leading_number};
use crate::{JsonError, MAX_DEPTH};

/// Rewrites a JSON document in canonical form, refusing what [`parse`](crate::parse) refuses.
///
/// RFC 8785 spells the doubles from 2^53 to 10^21 as integers, which are then too large to be read
/// back. For bytes that will be stored, use [`to_canonical`].
pub fn canonicalize(json: &[u8]) -> Result<Vec<u8>, JsonError> {
    encode(&parser::value(json)?)
}

/// The canonical bytes of `value`, refused if they could not be read back.
///
/// As everywhere in serde's JSON, a nested NaN or infinity is written as `null`.
pub fn to_canonical<T: Serialize>(value: &T) -> Result<Vec<u8>, JsonError> {
    let check = |bytes: Vec<u8>| {
        Scanner::new(&bytes)?.scan_to_end(|scanner| scanner.value(0))?;
        Ok(bytes)
    };
    // A type whose fields are declared in order needs no sorting, which is most of the cost.
    match serde_json::to_vec(value).map(check) {
        Ok(Ok(bytes)) => Ok(bytes),
        _ => check(encode(value)?),
    }
}

/// Checks that `bytes` are one canonical object, and returns each key, as written between its
/// quotes, with the text of its value.
pub fn members(bytes: &[u8]) -> Result<Vec<(&str, &str)>, JsonError> {
    let mut members = Vec::with_capacity(12);
    Scanner::new(bytes)?
        .scan_to_end(|scanner| scanner.object(0, |key, text| members.push((key, text))))?;
    Ok(members)
}

fn encode<T: Serialize>(value: &T) -> Result<Vec<u8>, JsonError> {
    serde_jcs::to_vec(value).map_err(|error| JsonError::Shape(error.to_string()))
}

/// Walks a text, and fails at the first byte that is not canonical JSON.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

type Scanned<T = ()> = Result<T, JsonError>;

impl<'a> Scanner<'a> {
    fn new(bytes: &'a [u8]) -> Scanned<Self> {
        Ok(Self { text: str::from_utf8(bytes)?, at: 0 })
    }

    fn scan_to_end(mut self, scan: impl FnOnce(&mut Self) -> Scanned) -> Scanned {
        scan(&mut self)?;
        self.require(self.at == self.text.len())
    }

    fn value(&mut self, depth: usize) -> Scanned {
        match self.rest().first() {
            Some(b'"') => self.string().map(drop),
            Some(b'{') => self.object(depth, |_, _| {}),
            Some(b'[') => self.list(*b"[]", depth, |scanner| scanner.value(depth + 1)),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => {
                let known = self.eat(b"null") || self.eat(b"true") || self.eat(b"false");
                self.require(known)
            }
        }
    }

    fn object(&mut self, depth: usize, mut member: impl FnMut(&'a str, &'a str)) -> Scanned {
        let mut previous = None;
        self.list(*b"{}", depth, |scanner| {
            let key = scanner.string()?;
            scanner.require(previous.is_none_or(|previous| key_order(previous, key).is_lt()))?;
            previous = Some(key);
            scanner.expect(b':')?;
            let start = scanner.at;
            scanner.value(depth + 1)?;
            member(key, &scanner.text[start..scanner.at]);
            Ok(())
        })
    }

    fn list(
        &mut self,
        [open, close]: [u8; 2],
        depth: usize,
        mut item: impl FnMut(&mut Self) -> Scanned,
    ) -> Scanned {
        if depth == MAX_DEPTH {
            return Err(JsonError::TooDeep);
        }
        self.expect(open)?;
        if self.eat(&[close]) {
            return Ok(());
        }
        item(self)?;
        while self.eat(b",") {
            item(self)?;
        }
        self.expect(close)
    }

    fn string(&mut self) -> Scanned<&'a str> {
        self.expect(b'"')?;
        let start = self.at;
        loop {
            self.at += unescaped_len(self.rest());
            self.at += match self.rest() {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'b' | b't' | b'n' | b'f' | b'r', ..] => 2,
                // Only the control characters that have no short escape.
                [b'\\', b'u', b'0', b'0', b'0', b'0'..=b'7' | b'b' | b'e' | b'f', ..]
                | [b'\\', b'u', b'0', b'0', b'1', b'0'..=b'9' | b'a'..=b'f', ..] => 6,
                _ => return Err(JsonError::NotCanonical(self.at)),
            };
        }
        self.at += 1;
        Ok(&self.text[start..self.at - 1])
    }

    fn number(&mut self) -> Scanned {
        let literal = leading_number(&self.text[self.at..]);
        let is_plain_integer = literal.bytes().all(|byte| byte.is_ascii_digit())
            && (literal == "0" || !literal.starts_with('0'));
        let round_trips =
            |double: f64| encode(&double).is_ok_and(|text| text == literal.as_bytes());
        self.require(is_plain_integer || literal.parse().is_ok_and(round_trips))?;
        self.at += literal.len();
        check_integer(literal)
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn eat(&mut self, token: &[u8]) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Scanned {
        let found = self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        self.require(found)
    }

    #[inline]
    fn require(&self, canonical: bool) -> Scanned {
        if canonical { Ok(()) } else { Err(JsonError::NotCanonical(self.at)) }
    }
}

/// How many leading bytes of a string need no escape. Verifying spends much of its time here, so it
/// tests eight at once.
#[inline]
fn unescaped_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below =
        |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks();
    for (at, word) in words.iter().copied().map(u64::from_le_bytes).enumerate() {
        let special = below(word, 0x20) | equal(word, b'"') | equal(word, b'\\');
        if special != 0 {
            return 8 * at + special.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\')).count()
}

/// Keys sort by the UTF-16 code units of their unescaped text.
fn key_order(left: &str, right: &str) -> Ordering {
    let plain = |key: &str| key.bytes().all(|byte| byte.is_ascii() && byte != b'\\');
    if plain(left) && plain(right) {
        return left.cmp(right);
    }
    let unescape = |key| serde_json::from_str::<String>(&format!("\"{key}\"")).unwrap_or_default();
    unescape(left).encode_utf16().cmp(unescape(right).encode_utf16())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn sorts_keys_by_utf16_units() {
        let text = "{\"\u{fb33}\":1,\"\u{1f600}\":2,\"a b\":3,\"a\":4,\"\\n\":5}";
        let sorted = "{\"\\n\":5,\"a\":4,\"a b\":3,\"\u{1f600}\":2,\"\u{fb33}\":1}";
        assert_eq!(canonicalize(text.as_bytes()).unwrap(), sorted.as_bytes());
        assert_eq!(members(sorted.as_bytes()).unwrap().len(), 5);
        assert!(members(text.as_bytes()).is_err());
    }

    #[test]
    fn refuses_every_other_spelling() {
        let strings = [r#""\/""#, r#""\u0041""#, r#""\u000a""#, r#""\u001F""#, "\"\t\"", "\""];
        let others =
            ["1.0", "-0", "01", "1E+21", "1e400", "-", " 1", "[1,]", "nul", "{\"a\":1,\"a\":1}"];
        for value in strings.into_iter().chain(others) {
            assert!(members(format!("{{\"k\":{value}}}").as_bytes()).is_err(), "{value}");
        }
    }

    #[test]
    fn writes_nothing_that_it_could_not_read() {
        assert_eq!(to_canonical(&json!([1.0, -3, 1e21])).unwrap(), b"[1,-3,1e+21]");
        assert_eq!(to_canonical(&[1_u64 << 53]).unwrap_err().code(), "unsafe_integer");
        let deep = (0..=MAX_DEPTH).fold(json!(0), |inner, _| json!([inner]));
        assert_eq!(to_canonical(&deep), Err(JsonError::TooDeep));
    }

    #[test]
    fn a_double_that_is_spelled_as_a_huge_integer_is_never_stored() {
        let spelled = canonicalize(b"1e20").unwrap();
        assert_eq!(spelled, b"100000000000000000000");
        assert_eq!(canonicalize(&spelled).unwrap_err().code(), "unsafe_integer");
        assert_eq!(to_canonical(&1e20).unwrap_err().code(), "unsafe_integer");
    }

    fn object() -> impl Strategy<Value = Value> {
        let text = || prop::collection::vec(any::<char>(), 0..20).prop_map(String::from_iter);
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            (-1e9..1e9).prop_map(Value::from),
            text().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 16, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
        .prop_map(|value| json!({"k": value}))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn the_scanner_agrees_with_the_encoder(value in object(), at: prop::sample::Index, byte: u8) {
            let mut bytes = encode(&value).unwrap();
            prop_assert_eq!(&to_canonical(&value).unwrap(), &bytes);
            prop_assert!(members(&bytes).is_ok());

            *at.get_mut(&mut bytes) = byte;
            let unchanged = canonicalize(&bytes).is_ok_and(|again| again == bytes);
            prop_assert_eq!(members(&bytes).is_ok(), unchanged);
        }
    }
}
