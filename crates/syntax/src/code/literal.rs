//! The value of a plain number, string or boolean, in any of the languages.

use super::tree::Node;

const STRINGS: &[&str] = &[
    "char_literal",
    "character_literal",
    "interpreted_string_literal",
    "raw_string_literal",
    "rune_literal",
    "string",
    "string_literal",
    "template_string",
];

const INTERPOLATIONS: &[&str] = &["interpolation", "template_substitution"];

/// A number or boolean as it is written, or what stands between the quotes of a string.
pub(super) fn literal(node: Node<'_>) -> Option<&str> {
    let node = node.bare();
    let text = node.text();
    if node.is(STRINGS) {
        return unquoted(text).filter(|_| !node.children().any(|part| part.is(INTERPOLATIONS)));
    }
    let is_boolean = text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false");
    (is_boolean || is_number(node)).then_some(text)
}

fn is_number(node: Node<'_>) -> bool {
    let sign = node.first().filter(|first| first.text() == "-");
    let magnitude = sign.and_then(Node::next).unwrap_or(node);
    let digits = magnitude.text().trim_start_matches(['-', '.']);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && node.leaves().count() == 1 + usize::from(sign.is_some())
}

/// Drops the quotes, single or triple, and any marks outside them, as in `r#"a"#`.
fn unquoted(text: &str) -> Option<&str> {
    let is_quote = |c| matches!(c, '"' | '\'' | '`');
    let quoted = text.get(text.find(is_quote)?..=text.rfind(is_quote)?)?;
    let triple = ["\"\"\"", "'''"].iter().find_map(|q| quoted.strip_prefix(q)?.strip_suffix(q));
    triple.or_else(|| quoted.get(1..quoted.len() - 1))
}
