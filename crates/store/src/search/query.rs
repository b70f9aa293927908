//! A query, and the words that are read from it. Typed text has no syntax.

use std::sync::LazyLock;

use foldhash::HashSet;
use holo_receipts::Scope;

use super::meaning::Similarities;
use crate::index::{Index, Tokenizer, Word};

/// A pasted page is a fine query, but so many words from its start and its end have to do.
const MAX_WORDS: usize = 64;

/// Words that say nothing of what a text is about. They count only where a query has no others.
const FILLER: &str = "a about above after again all also am an and any anyone anything are aren as \
    at be because been before being between both but by can could couldn did didn do does doesn \
    doing don done during each for from had has hasn have haven having he her here hers him his \
    how i if in into is isn it its just many may me might more most much must my no nor not of on \
    once one only or other our ours out over own shall she should shouldn so some someone \
    something such than that the their them then there these they this those through to too under \
    until up us very was wasn we were what when where whether which while who whom whose why will \
    with would wouldn you your";

/// What to search for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Query<'a> {
    /// Plain words.
    pub text: &'a str,
    /// Only versions in or under this scope.
    pub scope: Option<&'a Scope>,
    /// How near each version is to the text in meaning, as the same snapshot computed it.
    pub meaning: Option<&'a Similarities>,
    /// For a caller that wants candidates to judge by their [`Overlap`](super::Overlap), at a cost
    /// that does not grow with the ledger. No word then matches the start of another, and a common
    /// word only its latest few thousand uses.
    pub is_quick: bool,
}

/// One distinct word of a query.
pub(super) struct QueryWord {
    pub(super) word: Word,
    /// The word in lower case, if it is a single part. Stemming may have changed its ending.
    pub(super) unstemmed: Option<String>,
}

impl Query<'_> {
    pub(super) fn words(&self, index: &Index) -> Vec<QueryWord> {
        let (mut telling, mut filler) = (Vec::new(), Vec::new());
        let mut seen = HashSet::default();
        index.each_word(self.text, |spelling, word| {
            for word in split_unspaced(word) {
                if seen.insert(word.tokens().cloned().collect::<Vec<_>>()) {
                    let list = if is_filler(spelling) { &mut filler } else { &mut telling };
                    let unstemmed = (word.parts.len() == 1).then(|| letters(spelling));
                    list.push(QueryWord { word, unstemmed });
                }
            }
        });
        let mut words = if telling.is_empty() { filler } else { telling };
        if words.len() > MAX_WORDS {
            words.drain(MAX_WORDS / 2..words.len() - MAX_WORDS / 2);
        }
        words
    }
}

/// Whether `text` has a word that says what it is about.
pub fn has_subject(text: &str) -> bool {
    let mut has_subject = false;
    Tokenizer::default().each_word(text, |spelling, _| has_subject |= !is_filler(spelling));
    has_subject
}

/// Where words are not spaced, a run may be a whole sentence and one character says little. So
/// each two characters stand for a word.
pub(super) fn split_unspaced(word: &Word) -> Vec<Word> {
    if !word.is_unspaced() || word.pairs.is_empty() {
        return vec![word.clone()];
    }
    word.pairs.iter().map(|pair| Word { parts: vec![pair.clone()], ..Word::default() }).collect()
}

pub(super) fn is_filler(spelling: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    let letters = letters(spelling);
    letters.is_empty() || !spelling.starts_with("--") && WORDS.contains(letters.as_str())
}

fn letters(spelling: &str) -> String {
    spelling.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
