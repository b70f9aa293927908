//! Turns text into the tokens that search works on. Typed text has no syntax: it is only words.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Words that say little of what a query is about. They are indexed, and count inside phrases.
const FILLER: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "do", "does", "for", "from", "how", "i", "in",
    "is", "it", "of", "on", "or", "our", "that", "the", "this", "to", "was", "we", "what", "when",
    "where", "which", "who", "why", "with",
];

/// Tokens that must stand next to each other, in order.
pub(crate) type Phrase = Vec<String>;

/// The tokens of `text`: stemmed words, and single characters of scripts that set no spaces.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut tokens = Vec::new();
    for run in fold(text).split(|c: char| !is_wordlike(c)) {
        for piece in run.split_inclusive(is_unspaced) {
            let (word, single) = piece.split_at(piece.find(is_unspaced).unwrap_or(piece.len()));
            tokens.extend((!word.is_empty()).then(|| stemmer.stem(word).into_owned()));
            tokens.extend((!single.is_empty()).then(|| single.to_owned()));
        }
    }
    tokens
}

/// The distinct terms of a query. `src/main.rs` is one phrase, and so is a run of Chinese,
/// Japanese or Korean, which therefore matches as a substring.
pub(crate) fn phrases(query: &str, most: usize) -> Vec<Phrase> {
    let is_filler = |word: &str| {
        FILLER.contains(&word.trim_matches(|c| !is_wordlike(c)).to_lowercase().as_str())
    };
    let only_filler =
        query.split_whitespace().all(|word| is_filler(word) || tokens(word).is_empty());
    let words = query.split(|c: char| c.is_whitespace() || "，。、；！？".contains(c));
    let mut phrases: Vec<Phrase> = Vec::new();
    for word in words.filter(|word| only_filler || !is_filler(word)) {
        let same_script =
            |a: &String, b: &String| a.contains(is_unspaced) == b.contains(is_unspaced);
        for phrase in tokens(word).chunk_by(same_script) {
            if phrases.len() < most && !phrases.iter().any(|known| known == phrase) {
                phrases.push(phrase.to_vec());
            }
        }
    }
    phrases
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
        assert_eq!(tokens("ﾃﾞｰﾀ 서버는"), ["デ", "ー", "タ", "서", "버", "는"]);
    }
}
