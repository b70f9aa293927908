//! Tells from its spelling whether a word is a path, an identifier, a number or a placeholder, and
//! splits names into words.

use std::ops::Range;

/// Longer text names nothing, and is not worth a look-up.
const MAX_TERM: usize = 256;
const PLACEHOLDERS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "qux",
    "my",
    "your",
    "some",
    "xxx",
    "xyz",
    "yyy",
    "yyyy",
    "nnn",
    "nnnn",
    "whatever",
    "something",
    "placeholder",
];

/// The port in an address on this machine.
pub(super) fn port(address: &str) -> Option<&str> {
    let (_, rest) = ["localhost:", "127.0.0.1:", "0.0.0.0:"]
        .iter()
        .find_map(|host| address.split_once(host))?;
    rest.split(|c: char| !c.is_ascii_digit()).next().filter(|digits| !digits.is_empty())
}

/// Where `part`, which is a slice of `source`, stands in it.
pub(crate) fn span_of(source: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    start..start + part.len()
}

/// Whether `text` could be a path, as far as its characters go.
pub(crate) fn is_path(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "/._-+@*[](){},<>$… ".contains(c);
    let name = text.rsplit('/').next().unwrap_or(text);
    let is_conventional = name.starts_with(char::is_uppercase) && name.ends_with("file");
    text.len() <= MAX_TERM
        && text.chars().all(is_allowed)
        && text.contains(char::is_alphabetic)
        && !text.starts_with('-')
        && (text.contains('/') || has_extension(text) || name.starts_with('.') || is_conventional)
}

/// Whether the last part of `path` ends as a file's name does.
pub(crate) fn has_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 10
            && extension.starts_with(|c: char| c.is_ascii_lowercase())
            && extension.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    })
}

/// The parts of `Type.method`, `module::f`, `Class#method` or `$this->x`, if `text` is such a name.
pub(crate) fn name_parts(text: &str) -> Option<Vec<&str>> {
    let parts =
        text.split("::").flat_map(|part| part.split("->")).flat_map(|part| part.split(['.', '#']));
    let parts: Vec<_> = parts.collect();
    (text.len() <= MAX_TERM && parts.iter().all(|part| is_identifier(part))).then_some(parts)
}

/// Ruby's `valid?` and `save!` are identifiers too.
pub(crate) fn is_identifier(text: &str) -> bool {
    let text = text.strip_suffix(['?', '!']).unwrap_or(text);
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_word_char)
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether an identifier joins several words, as no word of prose does.
pub(crate) fn is_compound(identifier: &str) -> bool {
    !identifier.contains('-') && parts(identifier).filter(|part| part.len() > 1).nth(1).is_some()
}

/// `MAX_RETRIES`, as constants and environment variables are spelled.
pub(crate) fn is_upper_case(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

pub(crate) fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || "._,".contains(c))
        && digits.matches('.').count() <= 1
}

/// `4`, `3.10+`, `18.x` or `1.0.0-beta-2`.
pub(crate) fn is_version(text: &str) -> bool {
    let text = text.trim_end_matches('+').trim_end_matches(".x");
    let (release, label) = text.split_once('-').unwrap_or((text, ""));
    release.split('.').all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit()))
        && (label.is_empty() || release.contains('.') && label.starts_with(char::is_alphabetic))
}

/// Whether `text` stands for a name of the reader's choosing.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let is_stand_in =
        |part: &str| PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(part));
    // `bar` is also what `status_bar` and `ProgressBar` end in.
    let mut distinctive =
        parts(text).enumerate().filter(|(at, part)| *at == 0 || !part.eq_ignore_ascii_case("bar"));
    text.contains(['<', '$'])
        || (text.contains('{') && !text.contains(','))
        || text.contains("path/to")
        || text.eq_ignore_ascii_case("x.y.z")
        || distinctive.any(|(_, part)| is_stand_in(part))
}

/// The words that make up a name: `max`, `HTTP` and `Retries` in `maxHTTPRetries`.
pub(crate) fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let starts_word = |at: &usize| {
                let next_is_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
                bytes[*at].is_ascii_uppercase()
                    && (bytes[at - 1].is_ascii_lowercase()
                        || next_is_lower && bytes.get(at + 2).is_some_and(u8::is_ascii_lowercase))
            };
            let part;
            (part, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            (!part.is_empty()).then_some(part)
        })
    })
}

/// The words of a name in lower case and in the singular, so that `RETRIES` meets "retry".
pub(crate) fn stems(name: &str) -> impl Iterator<Item = String> {
    parts(name).map(|part| {
        let word = part.to_lowercase();
        match (word.strip_suffix("ies"), word.strip_suffix('s')) {
            (Some(start), _) => format!("{start}y"),
            (_, Some(start)) if start.len() > 2 && !start.ends_with('s') => start.to_owned(),
            _ => word,
        }
    })
}
