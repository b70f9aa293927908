//! Escapes stored text for display, so that it cannot start a new line, move the cursor or reorder
//! other text.

/// `text` on one line, with line breaks, control and invisible characters spelled out.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            '\r' => shown.push_str("\\r"),
            '\t' => shown.push_str("\\t"),
            c if needs_escape(c) => shown.extend(c.escape_unicode()),
            c => shown.push(c),
        }
    }
    shown
}

/// [`line()`] in double quotes, so that it is also plain where the text ends.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", line(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// At most `chars` characters of `text`, with an ellipsis if that is not all of it.
pub fn clip(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `most` of `items` with commas between them, and a count of the rest: `a, b and 3 more`.
pub fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let named = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

fn needs_escape(c: char) -> bool {
    // Line and paragraph separators, direction overrides, and tag characters that hide text.
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_escapes_its_line_or_its_quotes() {
        assert_eq!(line("naïve 日本 \"x\""), "naïve 日本 \"x\"");
        assert_eq!(line("a\n## b\u{1b}[2J\u{202e}\u{85}"), r"a\n## b\u{1b}[2J\u{202e}\u{85}");
        assert_eq!(quote(r#"a\" b"#), r#""a\\\" b""#);
    }
}
