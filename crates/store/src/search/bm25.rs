//! Scores every version that has a token of the query, by BM25.

use super::query::QueryWord;
use super::scores::{Scored, Scores};
use crate::error::Result;
use crate::index::{Index, Posting, Token};

/// How soon repeats stop counting, and how much length matters. Claims are short, so both are
/// lower than is usual for documents.
const K1: f32 = 0.9;
const B: f32 = 0.3;

/// What two parts of a name add by standing side by side.
const PAIR_WEIGHT: f32 = 0.5;

/// What a token counts that only starts like the one sought, as `kubernetes` does for `kube`.
const PREFIX_WEIGHT: f32 = 0.5;
const SHORTEST_PREFIX_TYPED: usize = 3;
/// The other way round, as `config` for `configuration`, chance matches are likelier.
const SHORTEST_PREFIX_STORED: usize = 5;

/// How many of a token's uses a quick search reads.
const QUICK_USES: usize = 2048;

/// A pasted path or digest can have any number of parts.
const MAX_TERMS: usize = 128;

/// One token of a query, and the versions that have it.
pub(super) struct Term {
    pub(super) token: Token,
    /// How many versions have it.
    pub(super) having: usize,
    /// A version of the usual length that has each term of the query once scores 1 in all.
    pub(super) scores: Scores,
}

/// The postings of one token, and of those that start like it, each with how much they weigh.
struct Uses {
    token: Token,
    having: usize,
    exact: (f32, Vec<u64>),
    by_prefix: (f32, Vec<u64>),
}

/// The distinct tokens of `words`, those with the fewest matches first.
pub(super) fn terms(index: &Index, words: &[QueryWord], is_quick: bool) -> Result<Vec<Term>> {
    let texts = index.count("texts").max(1) as f32;
    let rarity = |having: usize| {
        let having = (having as f32).min(texts);
        ((texts - having + 0.5) / (having + 0.5)).ln_1p()
    };
    let mut all: Vec<Uses> = Vec::new();
    for QueryWord { word, unstemmed } in words {
        for token in word.tokens() {
            if all.len() == MAX_TERMS || all.iter().any(|uses| uses.token == *token) {
                continue;
            }
            let weight = if word.pairs.contains(token) { PAIR_WEIGHT } else { 1.0 };
            let (exact, having) =
                index.list_end(token, if is_quick { QUICK_USES } else { usize::MAX })?;
            let by_prefix =
                if is_quick { Vec::new() } else { by_prefix(index, token, unstemmed.as_deref())? };
            all.push(Uses {
                token: token.clone(),
                having,
                exact: (weight * rarity(having), exact),
                by_prefix: (PREFIX_WEIGHT * rarity(having + by_prefix.len()), by_prefix),
            });
        }
    }

    let usual_len = index.count("words").max(1) as f32 / texts;
    let total_weight: f32 = all.iter().map(|uses| uses.exact.0).sum();
    let scored = |(weight, postings): (f32, Vec<u64>)| {
        let weight = weight / total_weight * (K1 + 1.0);
        postings.into_iter().map(Posting).map(move |posting| {
            let damping = K1 * (1.0 - B + B * posting.len() / usual_len);
            Scored::new(posting.n(), weight * posting.uses() / (posting.uses() + damping))
        })
    };
    let term = |Uses { token, having, exact, by_prefix }| {
        let mut scores: Vec<_> = scored(exact).collect();
        scores.extend(scored(by_prefix));
        Term { token, having, scores: Scores::new(scores) }
    };
    let mut terms: Vec<_> = all.into_iter().map(term).collect();
    terms.sort_by_key(|term| term.scores.len());
    Ok(terms)
}

/// Whether a search for `sought` also finds `stored`, because one starts with the other.
pub(super) fn is_prefix_match(sought: &str, stored: &str) -> bool {
    let is_longer = stored.starts_with(sought) && *stored > *longer_than(sought);
    can_be_prefix(sought) && (is_longer || shorter_than(sought).any(|shorter| shorter == stored))
}

fn can_be_prefix(token: &str) -> bool {
    token.len() >= SHORTEST_PREFIX_TYPED && token.chars().all(char::is_alphanumeric)
}

/// What the tokens that continue `token` sort after. More digits make another number, so `808` finds
/// `808ms` and not `8080`. Only a commit's id is commonly cut short at any place.
fn longer_than(token: &str) -> String {
    let is_commit = token.len() >= 7
        && token.chars().all(|c| c.is_ascii_hexdigit())
        && token.contains(char::is_alphabetic);
    let ends_number = token.ends_with(|c: char| c.is_ascii_digit()) && !is_commit;
    [token, if ends_number { ":" } else { "" }].concat()
}

/// The starts of `token` that may be words themselves.
fn shorter_than(token: &str) -> impl Iterator<Item = &str> {
    let starts = (SHORTEST_PREFIX_STORED..token.len()).filter_map(|end| token.get(..end));
    starts.filter(|start| start.ends_with(char::is_alphabetic))
}

/// The postings of the tokens that `token` starts, or that start it.
fn by_prefix(index: &Index, token: &str, unstemmed: Option<&str>) -> Result<Vec<u64>> {
    let mut postings = Vec::new();
    if can_be_prefix(token) {
        for start in [token].into_iter().chain(unstemmed.filter(|word| !word.starts_with(token))) {
            postings.extend(index.lists_starting_with(start, &longer_than(start))?);
        }
        for shorter in shorter_than(token) {
            postings.extend(index.list(shorter)?);
        }
    }
    Ok(postings)
}
