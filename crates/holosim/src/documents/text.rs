//! The restricted kinds of text in holosim's documents, and Python's way of splitting lines.

use std::collections::HashSet;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::json::is_blank;

/// Text with more in it than white space. It is kept untrimmed.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct NonBlank(String);

/// A list of texts in which none is repeated.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<NonBlank>")]
pub struct Distinct(Vec<NonBlank>);

impl TryFrom<String> for NonBlank {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if is_blank(&text) { Err("must not be blank") } else { Ok(Self(text)) }
    }
}

impl FromStr for NonBlank {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

impl Deref for NonBlank {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl TryFrom<Vec<NonBlank>> for Distinct {
    type Error = String;

    fn try_from(texts: Vec<NonBlank>) -> Result<Self, String> {
        let mut seen = HashSet::new();
        match texts.iter().find(|&text| !seen.insert(text)) {
            Some(NonBlank(repeated)) => Err(format!("{repeated:?} is there twice")),
            None => Ok(Self(texts)),
        }
    }
}

impl Deref for Distinct {
    type Target = [NonBlank];

    fn deref(&self) -> &[NonBlank] {
        &self.0
    }
}

/// Each line with its number, from 1, split wherever Python's `splitlines` does.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends_line =
        |c| matches!(c, '\u{b}'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let by_newline = text.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
    (1..).zip(by_newline.flat_map(move |line| line.split(ends_line)))
}
