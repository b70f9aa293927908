//! Drafts a correction where a claim spells out a cited value, and only that value changed.

use std::ops::Range;

use holo_chain::EntryId;
use holo_evidence::Unshared;
use holo_ledger::{CitationKind, CitationView, ClaimView, Concern, Correct, Status};

use crate::privacy::quotes_ignored_file;

/// The correction that `claim` calls for, unless anything about it would be a guess, or it
/// would copy a value from an ignored file into the shared ledger.
pub(super) fn correction(claim: &ClaimView, unshared: &mut Unshared<'_>) -> Option<Correct> {
    let text = claim.text.as_deref().filter(|_| claim.status == Status::Stale)?;
    let (mut edits, mut reasons) = (Vec::new(), Vec::new());
    for citation in claim.citations.iter().filter(|citation| citation.status != Some(Status::Holds))
    {
        let (old, new) = change(citation)?;
        edits.push((old, new));
        reasons.push(format!("{} was {old}, is now {new}", citation.cite));
    }
    let draft = Correct::new(rewrite(text, &edits)?, reasons.join("; "));
    (claim.private || !quotes_ignored_file(claim, unshared)).then_some(draft)
}

/// The proposal that already says `draft`, whatever has become of it.
pub(super) fn filed(concern: &Concern, draft: &Correct) -> Option<EntryId> {
    concern.proposed.iter().rfind(|(_, text)| *text == draft.text).map(|&(id, _)| id)
}

/// Whether `text` names something that a change took out of the cited evidence.
pub(super) fn names_what_went(text: &str, citation: &CitationView) -> bool {
    let (Some(was), Some(now)) = (&citation.was, &citation.now) else { return false };
    words(was).any(|word| places(now, word).is_empty() && !places(text, word).is_empty())
}

fn change(citation: &CitationView) -> Option<(&str, &str)> {
    let (was, now) = (citation.was.as_deref()?, citation.now.as_deref()?);
    match citation.kind {
        CitationKind::Value => scalar(was).zip(scalar(now)),
        CitationKind::Lines | CitationKind::Quote => one_word(was, now),
        _ => None,
    }
}

/// Not a table, a list, a note in brackets, or something cut short or escaped.
fn scalar(shown: &str) -> Option<&str> {
    let unquoted = |quote| shown.strip_prefix(quote)?.strip_suffix(quote);
    let value = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(shown);
    let is_plain =
        !value.contains(['{', '[', '(', '"', '\\', '…']) && !value.starts_with("digest ");
    (is_plain && !value.trim().is_empty()).then_some(value)
}

/// The one word in which two lines differ.
fn one_word<'a>(was: &'a str, now: &'a str) -> Option<(&'a str, &'a str)> {
    let mut differing = words(was).zip(words(now)).filter(|(old, new)| old != new);
    let (old, new) = differing.next()?;
    let is_all = places(was, old)
        .into_iter()
        .any(|at| [&was[..at.start], new, &was[at.end..]].concat() == now);
    (is_all && !was.contains('…')).then_some((old, new))
}

fn rewrite(text: &str, edits: &[(&str, &str)]) -> Option<String> {
    let only_place = |&(old, new)| Some((<[_; 1]>::try_from(places(text, old)).ok()?, new));
    let mut edits: Vec<_> = edits.iter().map(only_place).collect::<Option<_>>()?;
    edits.sort_by_key(|([at], _)| at.start);
    edits.dedup();
    let (mut rewritten, mut done) = (String::new(), 0);
    for ([at], new) in edits {
        rewritten.extend([text.get(done..at.start)?, new]);
        done = at.end;
    }
    Some(rewritten + &text[done..]).filter(|rewritten| rewritten != text)
}

/// Where `word` stands by itself: `80` is not in `8080`, nor `1.2` in `1.2.3`.
fn places(text: &str, word: &str) -> Vec<Range<usize>> {
    fn continues(mut beside: impl Iterator<Item = char>) -> bool {
        let next = beside.next();
        next.is_some_and(is_letter)
            || (next.is_some_and(|c| ".-,".contains(c)) && beside.next().is_some_and(is_letter))
    }
    let found = text.match_indices(word).map(|(start, _)| start..start + word.len());
    found
        .filter(|at| {
            !continues(text[..at.start].chars().rev()) && !continues(text[at.end..].chars())
        })
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c| !is_letter(c) && !".-".contains(c));
    runs.map(|run| run.trim_matches(['.', '-'])).filter(|word| !word.is_empty())
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_replaced_only_where_it_stands_once_by_itself() {
        let check =
            |text, edits: &[_], expected| assert_eq!(rewrite(text, edits).as_deref(), expected);
        check("Port 80, not 8080.", &[("80", "81")], Some("Port 81, not 8080."));
        check("Né à :80.", &[("80", "81")], Some("Né à :81."));
        check("1 of 2", &[("2", "3"), ("1", "2")], Some("2 of 3"));
        check("Port 80", &[("80", "81"), ("80", "81")], Some("Port 81"));
        check("Port 80", &[("80", "81"), ("80", "82")], None);
        check("Version 1.2.3", &[("1.2", "1.3")], None);
        check("At most 1,000", &[("1", "2")], None);
        check("From 80 to 80", &[("80", "81")], None);
        check("The usual port", &[("80", "81")], None);
        check("Expired", &[], None);
    }

    #[test]
    fn only_plain_values_and_single_words_count_as_a_change() {
        assert_eq!(scalar("\"eu-west-1\""), Some("eu-west-1"));
        for shown in ["[1, 2]", "{\"a\":1}", "(a token, not shown)", "long…", "\"\""] {
            assert_eq!(scalar(shown), None, "{shown}");
        }
        assert_eq!(one_word("PORT = 80;", "PORT = 81;"), Some(("80", "81")));
        assert_eq!(one_word("PORT = 80;", "HOST = 81;"), None);
        assert_eq!(one_word("limit < 80", "limit > 81"), None);
    }
}
