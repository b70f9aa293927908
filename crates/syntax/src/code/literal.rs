//! Reads the value of a plain number, string or boolean literal, in any of the languages.

use super::directive::Directive;
use super::tree::Node;
use crate::text::is_boolean;

const STRINGS: &[&str] = &[
    "char_literal",
    "character_literal",
    "encapsed_string",
    "interpreted_string_literal",
    "line_string_literal",
    "multi_line_string_literal",
    "multiline_string_literal",
    "raw_string",
    "raw_string_literal",
    "rune_literal",
    "string",
    "string_literal",
    "template_string",
    "verbatim_string_literal",
];

/// A number or boolean as it is written, or what stands between the quotes of a string.
pub(super) fn literal(node: Node<'_>) -> Option<&str> {
    let node = node.bare();
    let text = node.text();
    if let Some(directive) = Directive::of(node) {
        return replacement(directive);
    }
    match node.kind() {
        // C++ has a delimiter and parentheses within the quotes.
        "raw_string_literal" if node.has("(") => node.after("(").map(Node::text),
        // A word of the shell is a string that needs no quotes.
        "word" => Some(text).filter(|text| !text.contains(['\\', '~'])),
        _ if node.is(STRINGS) => unquoted(text).filter(|_| !node.children().any(interpolates)),
        _ => {
            let sign = node.first().filter(|first| first.text() == "-");
            let magnitude = sign.and_then(Node::next).unwrap_or(node);
            let is_one_token = || node.leaves().count() == 1 + usize::from(sign.is_some());
            (is_scalar(magnitude.text()) && is_one_token()).then_some(text)
        }
    }
}

/// The `1` of `#define A 1` or `#define A (1)`.
fn replacement(directive: Directive<'_>) -> Option<&str> {
    let tokens: Vec<_> = directive.arguments().skip(1).collect();
    let bare = tokens.strip_prefix(&["("]).and_then(|rest| rest.strip_suffix(&[")"]));
    match bare.unwrap_or(&tokens) {
        [text] if text.starts_with(['"', '\'']) => unquoted(text),
        [text] if is_scalar(text) => Some(text),
        ["-", number] if is_scalar(number) => directive.joined("-", number),
        _ => None,
    }
}

fn interpolates(part: Node<'_>) -> bool {
    let marks = ["expansion", "expression", "interpolation", "substitution", "variable_name"];
    // Kotlin's grammar leaves the `$` of `$name` as a piece of its own.
    let is_template = || {
        part.text() == "$"
            && part.next().is_some_and(|name| {
                name.is_operand()
                    && name.text().starts_with(|c: char| c.is_alphabetic() || c == '_')
            })
    };
    marks.iter().any(|mark| part.kind().ends_with(mark)) || is_template()
}

/// Whether a token is a number or a boolean.
fn is_scalar(token: &str) -> bool {
    token.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit())
        || is_boolean(token)
}

/// Drops the quotes, single or triple, and any marks outside them, as in `r#"a"#`.
fn unquoted(text: &str) -> Option<&str> {
    let is_quote = |c| matches!(c, '"' | '\'' | '`');
    let quoted = text.get(text.find(is_quote)?..=text.rfind(is_quote)?)?;
    let triple = ["\"\"\"", "'''"].iter().find_map(|q| quoted.strip_prefix(q)?.strip_suffix(q));
    triple.or_else(|| quoted.get(1..quoted.len() - 1))
}
