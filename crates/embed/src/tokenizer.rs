//! Splits a text into the tokens that the model knows, by the rules of uncased BERT.
//!
//! It is our own because it must open quickly, match the original and stop at the last token that
//! counts. Unlike the publisher's tokenizer, it reads `[SEP]` in a text as text, not as a marker.

use foldhash::{HashMap, HashMapExt};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// Where sentence-transformers cuts a text for this model, the two markers included.
pub(crate) const MAX_TOKENS: usize = 256;
/// A longer word is one unknown token.
const MAX_WORD_CHARS: usize = 100;

// The lines of `[UNK]`, `[CLS]` and `[SEP]` in the vocabulary.
const UNKNOWN: Token = 100;
const START: Token = 101;
const END: Token = 102;

/// A line of the vocabulary, and so a row of the model's table of words.
pub(crate) type Token = usize;

pub(crate) struct Tokenizer {
    /// The pieces that can start a word.
    first_pieces: HashMap<Box<str>, Token>,
    /// The pieces that can follow another, which the vocabulary marks with `##`.
    later_pieces: HashMap<Box<str>, Token>,
}

impl Tokenizer {
    pub(crate) fn new(vocabulary: &str) -> Self {
        let mut first_pieces = HashMap::with_capacity(vocabulary.lines().count());
        let mut later_pieces = HashMap::new();
        for (token, line) in vocabulary.lines().enumerate() {
            match line.strip_prefix("##") {
                Some(piece) => later_pieces.insert(piece.into(), token),
                None => first_pieces.insert(line.into(), token),
            };
        }
        Self { first_pieces, later_pieces }
    }

    /// At least the two markers, and at most [`MAX_TOKENS`].
    pub(crate) fn tokenize(&self, text: &str) -> Vec<Token> {
        let mut tokens = vec![START];
        let mut word = String::new();
        for character in normalize(text) {
            let stands_alone = is_punctuation(character) || is_ideograph(character);
            if stands_alone || character.is_whitespace() {
                self.push_word(&word, &mut tokens);
                word.clear();
            } else {
                word.push(character);
            }
            if stands_alone {
                self.push_word(character.encode_utf8(&mut [0; 4]), &mut tokens);
            }
            if tokens.len() >= MAX_TOKENS {
                break;
            }
        }
        self.push_word(&word, &mut tokens);
        tokens.truncate(MAX_TOKENS - 1);
        tokens.push(END);
        tokens
    }

    fn push_word(&self, word: &str, tokens: &mut Vec<Token>) {
        match self.pieces(word) {
            Some(pieces) => tokens.extend(pieces),
            None => tokens.push(UNKNOWN),
        }
    }

    /// Takes the longest known piece, again and again. Nothing, if some part of the word has none.
    fn pieces(&self, word: &str) -> Option<Vec<Token>> {
        if word.chars().nth(MAX_WORD_CHARS).is_some() {
            return None;
        }
        let (mut pieces, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let known = if pieces.is_empty() { &self.first_pieces } else { &self.later_pieces };
            let mut ends = (1..=rest.len()).rev();
            let (token, end) = ends.find_map(|end| Some((*known.get(rest.get(..end)?)?, end)))?;
            pieces.push(token);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

/// Drops invisible characters and accents, and lowers the case.
fn normalize(text: &str) -> impl Iterator<Item = char> {
    let is_accent = |character: char| {
        !character.is_ascii() && character.general_category() == GeneralCategory::NonspacingMark
    };
    text.chars()
        .filter(|&character| !is_invisible(character))
        .nfd()
        .filter(move |&character| !is_accent(character))
        .flat_map(char::to_lowercase)
}

fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    match character {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        char::REPLACEMENT_CHARACTER => true,
        _ => matches!(character.general_category(), Control | Format | PrivateUse),
    }
}

fn is_punctuation(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_punctuation()
    } else {
        character.general_category_group() == GeneralCategoryGroup::Punctuation
    }
}

/// The blocks of Chinese characters that the publisher's tokenizer takes one at a time.
fn is_ideograph(character: char) -> bool {
    matches!(
        character,
        '\u{3400}'..='\u{4DBF}'
            | '\u{4E00}'..='\u{9FFF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{2A6DF}'
            | '\u{2A700}'..='\u{2B81F}'
            | '\u{2B920}'..='\u{2CEAF}'
            | '\u{2F800}'..='\u{2FA1F}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pieces between the markers, with a space after each.
    fn split(text: &str) -> String {
        let mut lines = vec!["[unused]"; UNKNOWN];
        lines.extend("[UNK] [CLS] [SEP] a ##a port ##s ##al portal cafe . _ — 日 本".split(' '));
        let tokens = Tokenizer::new(&lines.join("\n")).tokenize(text);
        let [START, inner @ .., END] = &tokens[..] else { panic!("no markers in {tokens:?}") };
        inner.iter().flat_map(|&token| [lines[token], " "]).collect()
    }

    #[test]
    fn words_are_cleaned_and_split_into_their_longest_pieces() {
        for (text, expected) in [
            ("", ""),
            ("Ports\tportals", "port ##s portal ##s "),
            ("CAFÉ\u{a0}cafe\u{301}", "cafe cafe "),
            ("a.a_a—a", "a . a _ a — a "),
            ("a日本語a", "a 日 本 [UNK] a "),
            ("\u{feff}po\0r\u{200b}t\u{fffd}", "port "),
            ("portx 🦀 a", "[UNK] [UNK] a "),
            ("[SEP]", "[UNK] [UNK] [UNK] "),
        ] {
            assert_eq!(split(text), expected, "{text:?}");
        }
    }

    #[test]
    fn a_long_word_is_unknown_and_a_long_text_is_cut() {
        assert_eq!(split(&"a".repeat(100)), format!("a {}", "##a ".repeat(99)));
        assert_eq!(split(&"a".repeat(101)), "[UNK] ");
        assert_eq!(split(&"a ".repeat(9999)), "a ".repeat(254));
        assert_eq!(split(&format!("{}ports", "a ".repeat(253))), "a ".repeat(253) + "port ");
    }
}
