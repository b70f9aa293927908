//! Counts the words that a version shares with a query. A score only compares one match with
//! another; this says whether it is a good one.

use holo_claims::Event;

use super::bm25::{Term, is_prefix_match};
use super::query::{QueryWord, is_filler, split_unspaced};
use crate::index::{Index, Token, Word};

/// A word is common if this share of the versions has it, and more than a few do.
const COMMON_SHARE: usize = 10;
const A_FEW: usize = 20;

/// What a version, with its scope and citations, has of a query's words. Filler does not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// How many words the query has.
    pub asked: usize,
    /// How many the version's text has.
    pub written: usize,
    /// How many of the query's it has.
    pub shared: usize,
    /// How many of those are not common in this ledger.
    pub rare: usize,
    /// Whether one of those is a name in several parts, such as `main.rs` or `loadInvoice`.
    pub has_name: bool,
    /// Whether one of those is what the text seems to be about: its first word, or a capitalised one.
    pub has_topic: bool,
}

impl Overlap {
    pub(super) fn of(
        index: &Index,
        event: &Event,
        (words, terms): (&[QueryWord], &[Term]),
        with_prefixes: bool,
    ) -> Self {
        let mut overlap = Self { asked: words.len(), ..Self::default() };
        let [mut tokens, mut names, mut topics] = <[foldhash::HashSet<Token>; 3]>::default();
        index.each_word(event.text().unwrap_or_default(), |spelling, word| {
            tokens.extend(word.tokens().cloned());
            names.extend(name_tokens(word).cloned());
            if !is_filler(spelling) {
                if overlap.written == 0 || spelling.starts_with(char::is_uppercase) {
                    topics.extend(word.parts.first().cloned());
                }
                overlap.written += split_unspaced(word).len();
            }
        });
        index.each_label_word(event, |_, word| tokens.extend(word.tokens().cloned()));

        let has = |token: &Token| {
            tokens.contains(token)
                || with_prefixes && tokens.iter().any(|stored| is_prefix_match(token, stored))
        };
        let texts = usize::try_from(index.count("texts")).unwrap_or(usize::MAX);
        let is_rare = |token: &Token| {
            let term = terms.iter().find(|term| term.token == *token);
            term.is_some_and(|term| term.having <= A_FEW.max(texts / COMMON_SHARE))
        };
        for QueryWord { word, .. } in words {
            // The text may name a folder of the path that is asked about.
            let name = name_tokens(word).find(|&token| tokens.contains(token));
            let name = name.or_else(|| word.pairs.iter().find(|&pair| names.contains(pair)));
            if name.is_some() || word.parts.iter().all(has) {
                overlap.shared += 1;
                overlap.rare +=
                    usize::from(word.tokens().any(|token| has(token) && is_rare(token)));
                overlap.has_name |= name.is_some_and(is_rare);
                overlap.has_topic |=
                    word.parts.iter().any(|part| topics.contains(part) && is_rare(part));
            }
        }
        overlap
    }
}

/// What is enough to recognise a name by: the file at the end of a path, or one of its identifiers.
fn name_tokens(word: &Word) -> impl Iterator<Item = &Token> {
    word.wholes.iter().chain(word.pairs.last())
}
