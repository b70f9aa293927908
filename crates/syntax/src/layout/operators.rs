//! Finds an operator or punctuation next to a passage that changes its meaning, such as `not`.

use std::ops::Range;

use super::regions::Text;
use super::spacing::Spacing;
use crate::text::pattern;

/// The length of the longest operator, with the character that separates it.
const MAX_OPERATOR: usize = 8;

/// What joins `place` to the text before it and after it. Each is empty if nothing does.
pub(super) fn of<'t>(text: &'t Text, place: &Range<usize>, spacing: Spacing) -> [&'t str; 2] {
    let is_in_string = [place.start, place.end].map(|end| text.is_in_string(end));
    let (before, after) = (&text.code[..place.start], &text.code[place.end..]);
    let punctuation = [punctuation_before(before), punctuation_after(after)];
    let operators = [operator_before(text, place, spacing), operator_after(text, place, spacing)];
    [0, 1].map(|side| {
        let punctuation =
            punctuation[side].filter(|_| is_in_string[side] || !spacing.has_expressions());
        punctuation.or(operators[side].filter(|_| !is_in_string[side])).unwrap_or_default()
    })
}

/// As in `staging-api` and `!*.log`.
fn punctuation_before(before: &str) -> Option<&str> {
    let (rest, mark) = before.split_at_checked(before.len().checked_sub(1)?)?;
    let follows_word = rest.ends_with(char::is_alphanumeric);
    (mark == "!" && !follows_word || ["-", "."].contains(&mark) && follows_word).then_some(mark)
}

/// As in `api-staging` and `example.com.test`.
fn punctuation_after(after: &str) -> Option<&str> {
    let (mark, rest) = after.split_at_checked(1)?;
    (["-", "."].contains(&mark) && rest.starts_with(char::is_alphanumeric)).then_some(mark)
}

fn operator_before<'t>(text: &'t Text, place: &Range<usize>, spacing: Spacing) -> Option<&'t str> {
    let before = text.bare[..place.start].trim_end();
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_OPERATOR))..];
    let operator = match spacing {
        _ if spacing.has_expressions() => pattern!(r"(?i)(?:\B!|#_|\b(?:not|or))\z").find(near),
        Spacing::Shell => pattern!(r"\B!\z").find(near),
        Spacing::Prose => pattern!(r"(?i)(?:\b(?:never|no|not)|n['’]t)\z").find(near),
        _ => None,
    };
    Some(operator.filter(|_| spacing.runs_on(text, before.len()..place.start))?.as_str())
}

fn operator_after<'t>(text: &'t Text, place: &Range<usize>, spacing: Spacing) -> Option<&'t str> {
    let after = text.bare[place.end..].trim_start();
    let operator = match spacing {
        _ if text.bare[..place.end].ends_with([',', ';', ':', '{', '}', '(', '[']) => None,
        _ if spacing.has_expressions() => {
            pattern!(r"(?i)\A(?:&&|\|\||\?\?|[=!]=|(?:and|or)\b|[*+%]|[-/][^>])").find(after)
        }
        Spacing::Shell | Spacing::Make | Spacing::Yaml => pattern!(r"\A\|\|").find(after),
        _ => None,
    };
    let gap = place.end..text.bare.len() - after.len();
    // Whatever follows a `-` or a `/` was matched only to rule out `->` and `/>`.
    let operator = operator.filter(|_| spacing.runs_on(text, gap))?.as_str();
    Some(if operator.starts_with(['-', '/']) { &operator[..1] } else { operator })
}
