//! Scores every version that has a token of the query, by BM25.

use super::query::QueryWord;
use super::scores::Scores;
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
    /// The score of a version of the usual length that has it once.
    pub(super) weight: f32,
    pub(super) scores: Scores,
}

struct Corpus<'a> {
    index: &'a Index,
    texts: f32,
    usual_len: f32,
}

/// The distinct tokens of `words`, those with the fewest matches first.
pub(super) fn terms(index: &Index, words: &[QueryWord], is_quick: bool) -> Result<Vec<Term>> {
    let texts = index.count("texts").max(1) as f32;
    let corpus = Corpus { index, texts, usual_len: index.count("words").max(1) as f32 / texts };
    let most_uses = if is_quick { QUICK_USES } else { usize::MAX };
    let mut terms: Vec<Term> = Vec::new();
    for QueryWord { word, unstemmed } in words {
        for token in word.tokens() {
            if terms.len() == MAX_TERMS || terms.iter().any(|term| term.token == *token) {
                continue;
            }
            let weight = if word.pairs.contains(token) { PAIR_WEIGHT } else { 1.0 };
            let mut term = corpus.term(token, weight, most_uses)?;
            if !is_quick && can_be_prefix(token) {
                corpus.add_prefixes(&mut term, unstemmed.as_deref())?;
            }
            terms.push(term);
        }
    }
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

impl Corpus<'_> {
    fn term(&self, token: &Token, weight: f32, most_uses: usize) -> Result<Term> {
        let (postings, having) = self.index.list_end(token, most_uses)?;
        let weight = weight * self.rarity(having);
        let scores = Scores::new(self.scored(postings, weight).collect());
        Ok(Term { token: token.clone(), having, weight, scores })
    }

    fn add_prefixes(&self, term: &mut Term, unstemmed: Option<&str>) -> Result<()> {
        let token = &*term.token;
        let unstemmed = unstemmed.filter(|word| !word.starts_with(token));
        let mut postings = Vec::new();
        for start in [token].into_iter().chain(unstemmed) {
            postings.extend(self.index.lists_starting_with(start, &longer_than(start))?);
        }
        for shorter in shorter_than(token) {
            postings.extend(self.index.list(shorter)?);
        }
        if !postings.is_empty() {
            let weight = PREFIX_WEIGHT * self.rarity(term.having + postings.len());
            let all = term.scores.iter().chain(self.scored(postings, weight));
            term.scores = Scores::new(all.collect());
        }
        Ok(())
    }

    fn rarity(&self, having: usize) -> f32 {
        let having = (having as f32).min(self.texts);
        ((self.texts - having + 0.5) / (having + 0.5)).ln_1p()
    }

    fn scored(&self, postings: Vec<u64>, weight: f32) -> impl Iterator<Item = (i64, f32)> {
        postings.into_iter().map(Posting).map(move |posting| {
            let damping = K1 * (1.0 - B + B * posting.len() / self.usual_len);
            (posting.n(), weight * posting.uses() * (K1 + 1.0) / (posting.uses() + damping))
        })
    }
}
