//! Tokens of text that no grammar has seen, in languages whose comments and strings are like C's.

use std::sync::LazyLock;

use regex::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
          /\* (?s:.*?) (?:\*/|\z) | // .* | \\ \r? \n
        | """ (?s:.*?) (?:"""|\z) | " (?:[^"\\\n]|\\(?s:.))* "? | ' (?:[^'\\\n]|\\.[0-9a-f]*) '
        | \.? [0-9] (?:[eE][-+]|[0-9A-Za-z_.])* | (?:[0-9A-Za-z_]|[^\x00-\x7f])+
        | <<=? | >>=? | \.\.\. | -> | \+\+ | -- | && | \|\| | :: | \#\# | [-+*/%&|^<>=!]= | [!-~]"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Words, numbers, strings and operators, without comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_layout = |token: &str| ["/*", "//", "\\\n", "\\\r"].iter().any(|s| token.starts_with(s));
    TOKEN.find_iter(text).map(|token| token.as_str()).filter(move |token| !is_layout(token))
}
