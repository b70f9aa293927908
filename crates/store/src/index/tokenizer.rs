//! Turns text into the tokens that search works on. Typed text has no syntax: it is only words.

use std::sync::Arc;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Words that say little of what a query is about. They are indexed, and count inside phrases.
const FILLER: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "do", "does", "for", "from", "how", "i", "in",
    "is", "it", "of", "on", "or", "our", "that", "the", "this", "to", "was", "we", "what", "when",
    "where", "which", "who", "why", "with",
];

const STEMS_KEPT: usize = 1 << 15;

pub(crate) type Token = Arc<str>;

/// Tokens that must stand next to each other, in order.
pub(crate) type Phrase = Vec<Token>;

/// Splits texts into stemmed words, and single characters of scripts that set no spaces.
#[derive(Default)]
pub(crate) struct Tokenizer {
    /// Stemming is most of the cost, and most words have been seen before.
    stems: foldhash::HashMap<String, Token>,
}

impl Tokenizer {
    pub(crate) fn tokens(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(16);
        for run in fold(text).split(|c: char| !is_wordlike(c)) {
            for piece in run.split_inclusive(is_unspaced) {
                let (word, single) = piece.split_at(piece.find(is_unspaced).unwrap_or(piece.len()));
                let parts = [word, single].into_iter().filter(|part| !part.is_empty());
                tokens.extend(parts.map(|part| self.stem(part)));
            }
        }
        tokens
    }

    fn stem(&mut self, word: &str) -> Token {
        if !word.ends_with(|c: char| c.is_ascii_alphabetic()) {
            return word.into();
        }
        if let Some(stem) = self.stems.get(word) {
            return stem.clone();
        }
        let stem = Token::from(Stemmer::create(Algorithm::English).stem(word));
        if self.stems.len() < STEMS_KEPT {
            self.stems.insert(word.to_owned(), stem.clone());
        }
        stem
    }
}

/// The distinct terms of a query. `src/main.rs` is one phrase, and so is a run of Chinese,
/// Japanese or Korean, which therefore matches as a substring.
pub(crate) fn phrases(query: &str, most: usize) -> Vec<Phrase> {
    let mut tokenizer = Tokenizer::default();
    let is_filler = |word: &str| {
        FILLER.contains(&word.trim_matches(|c| !is_wordlike(c)).to_lowercase().as_str())
    };
    let only_filler =
        query.split_whitespace().all(|word| is_filler(word) || tokenizer.tokens(word).is_empty());
    let words = query.split(|c: char| c.is_whitespace() || "，。、；！？".contains(c));
    let mut phrases: Vec<Phrase> = Vec::new();
    for word in words.filter(|word| only_filler || !is_filler(word)) {
        let same_script = |a: &Token, b: &Token| a.contains(is_unspaced) == b.contains(is_unspaced);
        for phrase in tokenizer.tokens(word).chunk_by(same_script) {
            if phrases.len() < most && !phrases.iter().any(|known| known == phrase) {
                phrases.push(phrase.to_vec());
            }
        }
    }
    phrases
}

/// Loosens terms for a search by similarity. Where words are not spaced a phrase may be a whole
/// sentence, so it gives way to its pairs of characters.
pub(crate) fn loosen(phrases: Vec<Phrase>, most: usize) -> Vec<Phrase> {
    let split = |phrase: Phrase| {
        let is_sentence = phrase.len() > 3 && phrase[0].contains(is_unspaced);
        if is_sentence { phrase.windows(2).map(<[_]>::to_vec).collect() } else { vec![phrase] }
    };
    phrases.into_iter().flat_map(split).take(most).collect()
}

/// Lower case, compatibility forms unified, and accents off Latin, Greek and Cyrillic letters.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let unaccented = text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}'));
    unaccented.nfc().flat_map(char::to_lowercase).collect()
}

fn is_wordlike(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && unicode_normalization::char::is_combining_mark(c))
}

fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' // Thai, Lao
        | '\u{1100}'..='\u{11ff}' // Hangul letters
        | '\u{2e80}'..='\u{9fff}' // Han, kana, Bopomofo
        | '\u{ac00}'..='\u{d7ff}' // Hangul syllables
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // more Han
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Vec<String> {
        Tokenizer::default().tokens(text).iter().map(ToString::to_string).collect()
    }

    fn terms(query: &str) -> Vec<String> {
        phrases(query, 8).iter().map(|phrase| phrase.join(" ")).collect()
    }

    #[test]
    fn words_are_folded_and_stemmed() {
        assert_eq!(tokens("Listening CAFÉ, ｐｏｒｔｓ_8080"), ["listen", "cafe", "port", "8080"]);
    }

    #[test]
    fn a_query_has_no_syntax() {
        assert_eq!(terms("\"src/main.rs\" AND NEAR(x*"), ["src main rs", "near x"]);
        assert_eq!(terms("AND"), ["and"]);
        assert_eq!(terms("\" * -"), [""; 0]);
    }

    #[test]
    fn unspaced_scripts_match_by_character() {
        assert_eq!(terms("API服务器v2"), ["api", "服 务 器", "v2"]);
        let loose = loosen(phrases("服务器 数据怎么", 8), 8);
        assert_eq!(
            loose.iter().map(|phrase| phrase.concat()).collect::<Vec<_>>(),
            ["服务器", "数据", "据怎", "怎么"]
        );
        assert_eq!(tokens("ﾃﾞｰﾀ 서버는"), ["デ", "ー", "タ", "서", "버", "는"]);
    }
}
