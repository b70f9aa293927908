//! Booleans as prose writes them: "debug is off", "caching is not enabled", "we do not minify".

use std::ops::Range;

use super::spelling::stems;
use super::surroundings::{Surroundings, is_any, placed_words, shared_words};

/// A word for on, and its word for off.
type Pair = [&'static str; 2];

/// As files write them.
const VALUES: &[Pair] = &[["true", "false"], ["on", "off"], ["yes", "no"], ["enabled", "disabled"]];

/// As prose does.
const PAIRS: &[Pair] = &[
    ["true", "false"],
    ["on", "off"],
    ["enabled", "disabled"],
    ["enables", "disables"],
    ["active", "inactive"],
    ["activated", "deactivated"],
    ["allowed", "disallowed"],
    ["allowed", "forbidden"],
    ["required", "optional"],
];

/// "On" and "off" are a state only after one of these, and before nothing or one of the next.
const BEFORE_STATES: &str = "is are s be stays stay remains turned switched left kept not always \
    now currently to default";
const AFTER_STATES: &str = "by in for on at during everywhere here locally now because when \
    unless globally";

/// A key with one of these is true when the thing is off.
const NEGATIVE_KEYS: &str = "no not disable disabled disallow skip hide ignore off without";

/// Where a text says that something is on or off.
#[derive(Debug, Clone)]
pub(crate) struct Switch {
    pub(crate) span: Range<usize>,
    /// What to write there to say the opposite, unless that takes more than one word.
    pub(crate) opposite: Option<String>,
    /// The value that it gives the key. `None` if the words leave that open.
    pub(crate) value: Option<bool>,
    /// Whether its clause has a word of the key.
    pub(crate) is_by_key: bool,
}

/// The state that a value in a file stands for.
pub(crate) fn state(value: &str) -> Option<bool> {
    side(VALUES, value).map(|(_, side)| side == 0)
}

/// How a file that has the switch at `value` would have it the other way.
pub(crate) fn opposite_value(value: &str) -> String {
    side(VALUES, value).map_or_else(String::new, |(pair, side)| in_case_of(value, pair[1 - side]))
}

/// Whether the word at `span` says that something is on or off, as in "debug is off by default".
pub(crate) fn is_state_at(text: &str, span: &Range<usize>) -> bool {
    let around = Surroundings::of(text, span);
    is_any(Some(&text[span.clone()]), "on off enabled disabled")
        && is_any(around.before().next(), "is are")
        && around.after().next().is_none_or(|next| is_any(Some(next), AFTER_STATES))
}

/// Where `text` says how the switch `key` is set: in the one clause that has most words of the key.
pub(crate) fn stated(text: &str, key: &str) -> Option<Switch> {
    let all = placed_words(text).filter_map(|(span, _)| read(text, span, key));
    let all: Vec<_> = all.collect();
    let fit = |switch: &Switch| Surroundings::of(text, &switch.span).words_of(key);
    let best = all.iter().map(fit).max().filter(|&best| best > 0 || shared_words(key, text) == 0);
    let Some(best) = best else { return denied(text, key) };
    let mut fitting = all.iter().filter(|switch| fit(switch) == best);
    fitting.next().filter(|_| fitting.next().is_none()).cloned()
}

fn read(text: &str, span: Range<usize>, key: &str) -> Option<Switch> {
    let (word, around) = (&text[span.clone()], Surroundings::of(text, &span));
    let (pair, side) = side(PAIRS, word)?;
    let [before, after] = around.clause();
    let is_state = match pair[0] {
        "true" => true,
        "on" => {
            let follows_key = before.trim_end_matches([' ', '`']).ends_with([':', '=', '|']);
            (follows_key || is_any(around.before().next(), BEFORE_STATES))
                && around.after().next().is_none_or(|next| is_any(Some(next), AFTER_STATES))
        }
        // These say nothing of a key that is not about what is allowed or required.
        "allowed" | "required" => shared_words(key, pair[0]) > 0,
        _ => !around.is_in_code(),
    };
    let is_in_name = before.ends_with(['.', '-']) || after.starts_with('-');
    if !is_state || is_in_name || around.is_past() || around.is_supposed() {
        return None;
    }
    let (is_negated, is_by_key) = (around.is_negated(), around.words_of(key) > 0);
    let is_plain = is_by_key && (pair[0] == "true" || !is_negative(key));
    Some(Switch {
        opposite: (!is_negated).then(|| in_case_of(word, pair[1 - side])),
        value: is_plain.then_some((side == 0) != is_negated),
        is_by_key,
        span,
    })
}

/// A word of the key that is denied, as in "we do not minify".
fn denied(text: &str, key: &str) -> Option<Switch> {
    let is_denied = |(span, word): &(Range<usize>, &str)| {
        let around = Surroundings::of(text, span);
        shared_words(key, word) > 0 && around.is_negated() && !around.is_supposed()
    };
    let (span, _) = placed_words(text).find(is_denied)?;
    Some(Switch { span, opposite: None, value: None, is_by_key: true })
}

/// The pair that has `word`, and which of the two it is.
fn side(pairs: &[Pair], word: &str) -> Option<(Pair, usize)> {
    let place = |pair: &Pair| pair.iter().position(|own| own.eq_ignore_ascii_case(word));
    pairs.iter().find_map(|pair| Some((*pair, place(pair)?)))
}

fn is_negative(key: &str) -> bool {
    stems(key).any(|stem| is_any(Some(&stem), NEGATIVE_KEYS))
}

/// `word`, which is in lower case, capitalised as `model` is.
pub(crate) fn in_case_of(model: &str, word: &str) -> String {
    let capitals = model.chars().take_while(char::is_ascii_uppercase).count();
    let (start, rest) = word.split_at(if capitals > 1 { word.len() } else { capitals });
    start.to_ascii_uppercase() + rest
}
