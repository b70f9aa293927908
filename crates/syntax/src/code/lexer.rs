//! Splits text that no grammar parsed into tokens, for languages with C-like comments and strings.

use crate::text::pattern;

const TOKEN: &str = r#"(?x)
      /\* (?s:.*?) (?:\*/|\z) | // .* | \\ \r? \n
    | """ (?s:.*?) (?:"""|\z) | " (?:[^"\\\n]|\\(?s:.))* "? | ' (?:[^'\\\n]|\\.[0-9a-f]*) '
    | \.? [0-9] (?:[eE][-+]|[0-9A-Za-z_.])* | (?:[0-9A-Za-z_]|[^\x00-\x7f])+
    | <<=? | >>=? | \.\.\. | -> | \+\+ | -- | && | \|\| | :: | \#\# | [-+*/%&|^<>=!]= | [!-~]"#;

/// Words, numbers, strings and operators, without comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_layout = |token: &str| ["/*", "//", "\\\n", "\\\r"].iter().any(|s| token.starts_with(s));
    let tokens = pattern!(TOKEN).find_iter(text).map(|token| token.as_str());
    tokens.filter(move |token| !is_layout(token))
}
