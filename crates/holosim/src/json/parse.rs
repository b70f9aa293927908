//! Reads what Python's `json.loads` reads.

use super::{Error, Integer, Object, Text, Value};

/// How deep arrays and objects may nest. Parsing and encoding recurse, so this bounds stack use.
pub const MAX_DEPTH: usize = 200;

/// The one value that `text` holds. A repeated key keeps its first place and its last value.
pub fn parse(text: &str) -> Result<Value, Error> {
    parse_noting_repeats(text).map(|(value, _)| value)
}

/// [`parse`], and a key that is repeated, if any is.
pub(crate) fn parse_noting_repeats(text: &str) -> Result<(Value, Option<Text>), Error> {
    parse_within(text, MAX_DEPTH)
}

pub(super) fn parse_within(text: &str, depth: usize) -> Result<(Value, Option<Text>), Error> {
    let mut parser = Parser { text, rest: text, repeated: None };
    let value = parser.value(depth)?;
    parser.skip_space();
    if parser.rest.is_empty() {
        Ok((value, parser.repeated))
    } else {
        Err(parser.expected("the end of the text"))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    repeated: Option<Text>,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        let inner = depth.checked_sub(1).ok_or(Error::TooDeep);
        if self.token("{") {
            self.object(inner?).map(Value::Object)
        } else if self.eat("[") {
            self.array(inner?).map(Value::Array)
        } else if self.eat("\"") {
            self.string().map(Value::Text)
        } else {
            self.word().map_or_else(|| self.number(), Ok)
        }
    }

    fn object(&mut self, depth: usize) -> Result<Object, Error> {
        let mut object = Object::new();
        while !self.token("}") {
            if !object.is_empty() {
                self.require(",", "`,` or `}`")?;
            }
            self.require("\"", "a key in double quotes")?;
            let key = self.string()?;
            self.require(":", "`:`")?;
            if key.as_str().is_some_and(|key| object.get(key).is_some()) {
                self.repeated = Some(key.clone());
            }
            object.insert(key, self.value(depth)?);
        }
        Ok(object)
    }

    fn array(&mut self, depth: usize) -> Result<Vec<Value>, Error> {
        let mut items = Vec::new();
        while !self.token("]") {
            if !items.is_empty() {
                self.require(",", "`,` or `]`")?;
            }
            items.push(self.value(depth)?);
        }
        Ok(items)
    }

    fn word(&mut self) -> Option<Value> {
        [
            ("null", Value::Null),
            ("true", Value::Bool(true)),
            ("false", Value::Bool(false)),
            ("NaN", Value::Float(f64::NAN)),
            ("Infinity", Value::Float(f64::INFINITY)),
            ("-Infinity", Value::Float(f64::NEG_INFINITY)),
        ]
        .into_iter()
        .find_map(|(word, value)| self.eat(word).then_some(value))
    }

    fn number(&mut self) -> Result<Value, Error> {
        let start = self.rest;
        self.eat("-");
        if !self.eat("0") {
            self.digits("a value")?;
        }
        let whole = self.since(start);
        if self.eat(".") {
            self.digits("a digit")?;
        }
        if self.eat("e") || self.eat("E") {
            if !self.eat("+") {
                self.eat("-");
            }
            self.digits("a digit")?;
        }
        match self.since(start) {
            "-0" => Ok(0.into()),
            all if all == whole => Ok(Value::Integer(Integer(all.to_owned()))),
            all => all.parse().map(Value::Float).map_err(|_| self.expected("a number")),
        }
    }

    fn digits(&mut self, expected: &'static str) -> Result<(), Error> {
        match self.take_while(|byte| byte.is_ascii_digit()) {
            "" => Err(self.expected(expected)),
            _ => Ok(()),
        }
    }

    /// The rest of a string whose opening quote has been read.
    fn string(&mut self) -> Result<Text, Error> {
        let mut text = Text::from("");
        loop {
            text.push_str(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)));
            if self.eat("\"") {
                return Ok(text);
            }
            if !self.rest.starts_with('\\') {
                return Err(self.expected("a closing quote"));
            }
            text.push(self.escape().ok_or_else(|| self.expected("a valid escape"))?);
        }
    }

    fn escape(&mut self) -> Option<u32> {
        let letter = *self.rest.as_bytes().get(1)?;
        let byte = match letter {
            b'u' => return self.code_point(),
            b'"' | b'\\' | b'/' => letter,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ => return None,
        };
        self.rest = &self.rest[2..];
        Some(byte.into())
    }

    fn code_point(&mut self) -> Option<u32> {
        let (first, rest) = code_unit(self.rest)?;
        self.rest = rest;
        match (first, code_unit(rest)) {
            (0xd800..0xdc00, Some((second @ 0xdc00..0xe000, rest))) => {
                self.rest = rest;
                Some(0x1_0000 + ((first - 0xd800) << 10) + (second - 0xdc00))
            }
            _ => Some(first),
        }
    }

    /// `keep` must treat all bytes outside ASCII alike, so that no character is split.
    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let end = self.rest.bytes().position(|byte| !keep(byte));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn skip_space(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn token(&mut self, token: &str) -> bool {
        self.skip_space();
        self.eat(token)
    }

    fn require(&mut self, token: &str, expected: &'static str) -> Result<(), Error> {
        if self.token(token) { Ok(()) } else { Err(self.expected(expected)) }
    }

    fn expected(&self, expected: &'static str) -> Error {
        let read = self.since(self.text);
        Error::Syntax {
            expected,
            line: read.matches('\n').count() + 1,
            column: read.chars().rev().take_while(|&c| c != '\n').count() + 1,
        }
    }
}

/// The `\uxxxx` that `text` starts with, and what follows it.
fn code_unit(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.strip_prefix("\\u")?.split_at_checked(4)?;
    let unit = digits.chars().try_fold(0, |unit, c| Some(unit * 16 + c.to_digit(16)?))?;
    Some((unit, rest))
}
