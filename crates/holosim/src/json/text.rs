//! Python's strings: any code points, surrogates included.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A string that may hold lone surrogates. It displays them as U+FFFD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(Repr);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Repr {
    Unicode(String),
    /// At least one is a surrogate.
    Points(Vec<u32>),
}

/// `text` without the white space that Python strips, which includes U+001C to U+001F.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c))
}

/// Whether [`trim`] leaves nothing.
pub(crate) fn is_blank(text: &str) -> bool {
    trim(text).is_empty()
}

impl Text {
    /// The string, unless it holds a lone surrogate.
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            Repr::Unicode(text) => Some(text),
            Repr::Points(_) => None,
        }
    }

    /// How many code points it has, which is what Python calls its length.
    pub(crate) fn length(&self) -> usize {
        self.as_str().map_or_else(|| self.points().count(), |text| text.chars().count())
    }

    pub(super) fn points(&self) -> impl Iterator<Item = u32> {
        let (text, points) = match &self.0 {
            Repr::Unicode(text) => (text.as_str(), &[][..]),
            Repr::Points(points) => ("", points.as_slice()),
        };
        text.chars().map(u32::from).chain(points.iter().copied())
    }

    pub(super) fn push_str(&mut self, more: &str) {
        match &mut self.0 {
            Repr::Unicode(text) => text.push_str(more),
            Repr::Points(points) => points.extend(more.chars().map(u32::from)),
        }
    }

    pub(super) fn push(&mut self, point: u32) {
        match (&mut self.0, char::from_u32(point)) {
            (Repr::Unicode(text), Some(c)) => text.push(c),
            (Repr::Unicode(_), None) => {
                self.0 = Repr::Points(self.points().chain([point]).collect());
            }
            (Repr::Points(points), _) => points.push(point),
        }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Repr::Unicode(text))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = self.as_str() {
            return f.write_str(text);
        }
        self.points()
            .map(|point| char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER))
            .try_for_each(|c| c.fmt(f))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.points().cmp(other.points())
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

// Hashes like the `str` it holds, so that objects can be searched by one.
impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Unicode(text) => text.hash(state),
            Repr::Points(points) => points.hash(state),
        }
    }
}

impl indexmap::Equivalent<Text> for str {
    fn equivalent(&self, key: &Text) -> bool {
        key.as_str() == Some(self)
    }
}
