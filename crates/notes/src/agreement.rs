//! Detects that a claim's text states one value while its cited evidence has another.

use holo_receipts::Citation;

use crate::terms::spelling::{is_number, is_word_char, stems};
use crate::terms::unit::{equivalents, number_word};
use crate::terms::{self, Form, Reading, Stance, switch};

/// What a correction adds to a sentence besides the new value.
const FILLERS: [&str; 6] = ["now", "actually", "really", "instead", "to", "set"];

/// How many words from a value the name of its key may stand.
const REACH: usize = 5;

/// A text gives one value, and its evidence another.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disagreement {
    /// The text's value.
    pub stated: String,
    /// The evidence's.
    pub found: String,
    /// Whether the text was just changed to say so, ahead of the evidence.
    pub is_ahead: bool,
}

/// How `text` disagrees with `cited`, if it does. `earlier` is the claim's last text, with what
/// was cited for that at the same place: whatever changed in one has to change in the other.
pub fn disagreement(
    text: &str,
    cited: &Citation,
    earlier: Option<(&str, &Citation)>,
) -> Option<Disagreement> {
    if let Some(flipped) = flipped_switch(text, cited, earlier) {
        return Some(flipped);
    }
    let now = Evidence::of(cited)?;
    let earlier = earlier.and_then(|(text, cited)| Some((text, Evidence::of(cited)?)));
    let by_change = earlier.and_then(|(old_text, was)| {
        text_is_behind([old_text, text], &was, &now)
            .or_else(|| text_is_ahead([old_text, text], &now))
    });
    by_change.or_else(|| misstated(text, &now))
}

/// The evidence has a switch one way, and the text has it the other way in words.
fn flipped_switch(
    text: &str,
    cited: &Citation,
    earlier: Option<(&str, &Citation)>,
) -> Option<Disagreement> {
    switches(cited).into_iter().find_map(|(key, found, is_on)| {
        let said = switch::stated(text, key)?;
        let before = earlier.and_then(|(old_text, old)| {
            let (.., was_on) = switches(old).into_iter().find(|(own, ..)| *own == key)?;
            Some((old_text, was_on))
        });
        let is_about_it = said.is_by_key || cited.key().is_some();
        // Where the words leave the value open, the same words cannot be true of both values.
        let is_behind = is_about_it && before == Some((text, !is_on));
        if !said.value.map_or(is_behind, |value| value != is_on) {
            return None;
        }
        let said_before = before.and_then(|(old_text, _)| switch::stated(old_text, key)?.value);
        Some(Disagreement {
            stated: switch::opposite_value(found),
            found: found.to_owned(),
            is_ahead: said_before == Some(is_on),
        })
    })
}

/// Each boolean that the cited text sets once: its key, its value as written, and whether it is on.
fn switches(citation: &Citation) -> Vec<(&str, &str, bool)> {
    let text = citation.captured().filter(|_| !matches!(citation, Citation::Mention(_)));
    let settings = text.unwrap_or_default().split(['\n', ',', '{', '}']).filter_map(|piece| {
        let (key, value) = piece.rsplit_once(['=', ':']).or(citation.key().zip(Some(piece)))?;
        let value = scalar(value.split(" #").next()?.split(" //").next()?)?;
        // A type may follow a constant's name.
        let key = key.split(": ").next()?.split_whitespace().next_back()?;
        Some((key.trim_matches('"'), value, switch::state(value)?))
    });
    let mut settings: Vec<_> = settings.collect();
    let keys: Vec<_> = settings.iter().map(|(key, ..)| *key).collect();
    settings.retain(|(key, ..)| keys.iter().filter(|other| *other == key).count() == 1);
    settings
}

/// The values in cited text.
struct Evidence<'a> {
    /// Its key, if it is a single setting or constant.
    key: Option<&'a str>,
    values: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    fn of(citation: &'a Citation) -> Option<Self> {
        if matches!(citation, Citation::Mention(_) | Citation::Env { .. }) {
            return None;
        }
        let text = citation.captured()?.trim();
        let assigned = text.rsplit_once('=').or_else(|| text.split_once(':'));
        let setting = citation.key().map(|key| (key, text)).or(assigned);
        Some(match setting.and_then(|(key, value)| Some((key, scalar(value)?))) {
            Some((key, value)) if !text.contains('\n') => {
                let version = value.trim_start_matches(['^', '~', '>', '=', 'v']);
                let value = if is_numeric(version) { version } else { value };
                Self { key: Some(key), values: vec![value] }
            }
            _ => {
                let quoted = text.split('"').skip(1).step_by(2).filter(|inner| inner.len() > 1);
                Self { key: None, values: numbers(text).chain(quoted).collect() }
            }
        })
    }

    /// How it could write what `text` gives as `stated`, the likeliest first.
    fn spellings(&self, text: &str, stated: &str) -> Vec<String> {
        self.key.map_or_else(|| vec![stated.to_owned()], |key| equivalents(text, stated, key))
    }

    /// How many of its values could be what `text` gives as `stated`.
    fn count(&self, text: &str, stated: &str) -> usize {
        let spellings = self.spellings(text, stated);
        let agrees = |value: &&&str| spellings.iter().any(|spelling| is_same(spelling, value));
        self.values.iter().filter(agrees).count()
    }
}

/// A value has changed in the evidence, and the text still has the old one.
fn text_is_behind([old, new]: [&str; 2], was: &Evidence, now: &Evidence) -> Option<Disagreement> {
    let is_spelled = |text: &str, value: &str| {
        stated(text).iter().any(|stated| is_same(stated, value)) || has_word(text, value)
    };
    let mut candidates = stated(new);
    candidates.extend(was.values.iter().filter(|value| has_word(new, value)).map(|&v| v.into()));
    let stated =
        candidates.into_iter().find(|value| was.count(new, value) > now.count(new, value))?;
    let is_new = |value: &&&str| now.count("", value) > was.count("", value);
    let mut came = now.values.iter().filter(is_new).filter(|value| is_alike(value, &stated));
    let found = *came.clone().next()?;
    // "It went from 8080 to 9090" has caught up.
    let has_caught_up = came.any(|value| is_spelled(new, value) && !is_spelled(old, value));
    (!has_caught_up).then(|| Disagreement { stated, found: found.to_owned(), is_ahead: false })
}

/// A value has changed in the text, and the evidence still has the old one.
fn text_is_ahead([old, new]: [&str; 2], now: &Evidence) -> Option<Disagreement> {
    let (before, after) = (stated(old), stated(new));
    let spells = |values: &[String], text: &str, value: &str| {
        values.iter().any(|stated| is_same(stated, value))
            || !is_numeric(value) && has_word(text, value)
    };
    let is_dropped = |value: &&&str| spells(&before, old, value) && !spells(&after, new, value);
    let found = *now.values.iter().find(is_dropped)?;
    let added: Vec<&str> = if is_numeric(found) {
        let added = after.iter().filter(|value| is_numeric(value) && !before.contains(value));
        added.map(String::as_str).collect()
    } else {
        words(new).filter(|word| !has_word(old, word) && !FILLERS.contains(word)).collect()
    };
    let [stated] = added[..] else { return None };
    let is_there = now.values.iter().any(|value| is_same(stated, value));
    (!is_there).then(|| Disagreement { stated: stated.into(), found: found.into(), is_ahead: true })
}

/// The evidence is a single value, and the text gives another value and never that one.
fn misstated(text: &str, now: &Evidence) -> Option<Disagreement> {
    let (key, &[found]) = (now.key?, &now.values[..]) else { return None };
    let is_spelled = has_word(text, found) && now.count(text, found) > 0;
    if is_spelled || numbers(text).any(|number| now.count(text, number) > 0) {
        return None;
    }
    let key: Vec<_> = stems(key).collect();
    let is_only_number = numbers(text).count() == 1;
    for sentence in terms::sentences(text, &[]) {
        for term in sentence.terms.iter().filter(|term| term.stance == Stance::Asserted) {
            let mut around = sentence.words_around(term, REACH);
            let is_by_key =
                around.any(|word| stems(&text[word.clone()]).any(|own| key.contains(&own)));
            let before = text[..term.span.start].trim_end_matches([' ', '`', '"', '\'']);
            let is_meant = if is_numeric(found) {
                let is_date = [" in", "In", "ince", "ntil", "#"]
                    .iter()
                    .any(|ending| before.ends_with(ending));
                let is_bare =
                    is_only_number && sentence.is_brief() && term.readings == [Reading::Value];
                is_numeric(&term.text) && !is_date && (is_by_key || is_bare)
            } else {
                let is_literal = term.form == Form::Marked || is_boolean(&term.text);
                let is_value =
                    term.readings.contains(&Reading::Value) && is_alike(&term.text, found);
                is_literal && is_value && is_by_key && before.ends_with(" is")
            };
            if is_meant {
                let stated = now.spellings(text, &term.text).swap_remove(0);
                let found = found.to_owned();
                return Some(Disagreement { stated, found, is_ahead: false });
            }
        }
    }
    None
}

/// The numbers that `text` asserts, in digits or in words.
fn stated(text: &str) -> Vec<String> {
    let asserted = terms::undenied(text).into_iter().filter(|term| is_numeric(&term.text));
    let in_words = words(text).filter_map(number_word);
    asserted.map(|term| term.text).chain(in_words.map(|number| number.to_string())).collect()
}

/// A literal without its quotes, unless it is an expression, a list or a table.
pub(crate) fn scalar(written: &str) -> Option<&str> {
    let written = written.trim().trim_end_matches([';', ',']);
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| written.strip_prefix(quote)?.strip_suffix(quote));
    let is_bare = !written.contains([' ', '(', ')', '[', '{']);
    unquoted.or(is_bare.then_some(written)).filter(|value| !value.is_empty())
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let words = text.split(|c: char| !is_word_char(c) && !".-/".contains(c));
    words.map(|word| word.trim_end_matches(['.', '-'])).filter(|word| !word.is_empty())
}

/// The numbers and versions in `text` that are not the end of a name.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_word_char(c) && c != '.');
    words.filter_map(|word| {
        let end = word.find(char::is_alphabetic).unwrap_or(word.len());
        Some(word[..end].trim_end_matches(['.', '_'])).filter(|number| is_numeric(number))
    })
}

fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (text.to_lowercase(), word.to_lowercase());
    text.match_indices(&word).any(|(start, _)| {
        !text[..start].ends_with(is_word_char)
            && !text[start + word.len()..].starts_with(is_word_char)
    })
}

fn is_numeric(text: &str) -> bool {
    text.split('.').all(is_number)
}

fn is_boolean(text: &str) -> bool {
    ["true", "false"].iter().any(|own| own.eq_ignore_ascii_case(text))
}

fn is_alike(one: &str, other: &str) -> bool {
    (is_numeric(one), is_boolean(one)) == (is_numeric(other), is_boolean(other))
}

/// A version agrees to as many digits as the text gives.
fn is_same(stated: &str, value: &str) -> bool {
    let plain = |number: &str| number.replace(['_', ','], "");
    if !is_numeric(stated) {
        return stated == value;
    }
    let (stated, value) = (plain(stated), plain(value));
    stated.trim_end_matches(".0") == value || format!("{value}.").starts_with(&format!("{stated}."))
}
