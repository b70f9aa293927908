//! Helpers for text and paths that every language and format uses.

use std::borrow::Cow;

/// The text without a byte order mark, and with Unix line endings.
pub(crate) fn clean(source: &str) -> Cow<'_, str> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    if source.contains('\r') { source.replace("\r\n", "\n").into() } else { source.into() }
}

/// The file's name and its extension, in lower case.
pub(crate) fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned();
    (name, extension)
}

/// Whether `word` is in `list`, which is separated by white space.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn is_boolean(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// A regular expression that is compiled on first use. Its `\w` and `\b` know only ASCII, which
/// makes it far quicker to compile and to run.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let pattern = [$($part),+].concat();
            let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&ascii).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;
