//! Splits text into words, and each word into the tokens under which it can be found.

use std::sync::Arc;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

const STEMS_KEPT: usize = 1 << 15;

/// A longer run of letters is a digest or other data, and its start tells it apart.
const MAX_PART_BYTES: usize = 40;

/// What may stand before a name and belong to it, as in `.env`, `--force` and `$HOME`.
const SIGILS: [char; 5] = ['.', '-', '$', '@', '#'];

/// What stands around a word and is no part of it.
const ENCLOSING: [char; 16] =
    ['`', '"', '\'', '“', '”', '‘', '’', '(', ')', '[', ']', '{', '}', '*', ',', ';'];

pub(crate) type Token = Arc<str>;

/// What stands between two spaces, such as `port`, `loadInvoice` or `src/main.rs`.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(crate) struct Word {
    /// Its stemmed pieces: `load` and `invoic`. In a script without spaces, its characters.
    pub(crate) parts: Vec<Token>,
    /// Each two pieces that stand side by side, which rank the very name above its loose pieces.
    pub(crate) pairs: Vec<Token>,
    /// Each run of letters that was split at its capitals, so that `github` finds `GitHub`.
    pub(crate) wholes: Vec<Token>,
}

/// Reads words. Case and accents make no difference to them.
#[derive(Default)]
pub(crate) struct Tokenizer {
    /// Stemming is most of the cost, and most words have been seen before.
    stems: foldhash::HashMap<String, Token>,
}

impl Word {
    pub(crate) fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.parts.iter().chain(&self.pairs).chain(&self.wholes)
    }

    pub(crate) fn is_unspaced(&self) -> bool {
        self.parts.first().is_some_and(|part| part.starts_with(is_unspaced))
    }

    fn push(&mut self, part: Token) {
        self.pairs.extend(self.parts.last().map(|last| pair(last, &part)));
        self.parts.push(part);
    }
}

impl Tokenizer {
    /// Visits each word of `text`, with its spelling there.
    pub(crate) fn each_word(&mut self, text: &str, mut visit: impl FnMut(&str, &Word)) {
        // In a JSON object, the `n` of an escaped line break would join the word after it.
        let unescaped;
        let text = if text.starts_with("{\"") {
            unescaped = ["\\\\", "\\n", "\\r", "\\t"]
                .iter()
                .fold(text.to_owned(), |text, escape| text.replace(escape, " "));
            &unescaped
        } else {
            text
        };
        let unaccented;
        let text = if text.is_ascii() {
            text
        } else {
            unaccented = without_accents(text);
            &unaccented
        };
        let mut word = Word::default();
        for spelling in text.split(is_separator).flat_map(split_by_script) {
            let spelling = without_contraction(spelling.trim_matches(ENCLOSING));
            self.read(spelling, &mut word);
            if !word.parts.is_empty() {
                visit(spelling, &word);
            }
        }
    }

    fn read(&mut self, spelling: &str, word: &mut Word) {
        word.parts.clear();
        word.pairs.clear();
        word.wholes.clear();
        let Some(start) = spelling.find(is_wordlike) else {
            // An operator, such as `??`.
            if (2..=3).contains(&spelling.len()) && spelling.is_ascii() {
                word.push(spelling.into());
            }
            return;
        };
        if spelling.starts_with(is_unspaced) {
            spelling.matches(is_wordlike).for_each(|character| word.push(character.into()));
            return;
        }
        for run in runs(spelling) {
            let before = word.parts.len();
            split_at_capitals(run).for_each(|part| word.push(self.stem(part)));
            if word.parts.len() > before + 1 {
                word.wholes.push(self.stem(run));
            }
        }
        let sigil = &spelling[..start];
        if (1..=2).contains(&sigil.len()) && sigil.chars().all(|c| SIGILS.contains(&c)) {
            word.pairs.insert(0, pair(sigil, &word.parts[0]));
        }
    }

    fn stem(&mut self, part: &str) -> Token {
        let part = &part[..part.floor_char_boundary(MAX_PART_BYTES)];
        if !part.ends_with(|c: char| c.is_ascii_alphabetic()) {
            return part.to_lowercase().into();
        }
        if let Some(stem) = self.stems.get(part) {
            return stem.clone();
        }
        let stem = Token::from(Stemmer::create(Algorithm::English).stem(&part.to_lowercase()));
        if self.stems.len() < STEMS_KEPT {
            self.stems.insert(part.to_owned(), stem.clone());
        }
        stem
    }
}

/// It starts with a space, which keeps it apart from every part and every prefix of one.
fn pair(first: &str, second: &str) -> Token {
    [" ", first, " ", second].concat().into()
}

/// The runs of letters and digits in `spelling`. `C++` and `C#` keep their symbols.
fn runs(spelling: &str) -> impl Iterator<Item = &str> {
    let mut rest = spelling;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(is_wordlike)?..];
        let letters = rest.find(|c| !is_wordlike(c)).unwrap_or(rest.len());
        let symbols = match rest[letters..].strip_prefix('#') {
            Some(after) => usize::from(!after.starts_with(is_wordlike)),
            None if rest[letters..].starts_with("++") => 2,
            None => 0,
        };
        let (run, after) = rest.split_at(letters + symbols);
        rest = after;
        Some(run)
    })
}

/// `parse`, `HTTP` and `Header` for `parseHTTPHeader`. The plural `URLs` stays whole.
fn split_at_capitals(run: &str) -> impl Iterator<Item = &str> {
    split_where(run, |before, after| {
        let mut after = after.chars();
        after.next().is_some_and(char::is_uppercase)
            && (!before.is_uppercase() || after.take(2).filter(|c| c.is_lowercase()).count() == 2)
    })
}

/// `Redis` and `缓存` for `Redis缓存`.
fn split_by_script(spelling: &str) -> impl Iterator<Item = &str> {
    split_where(spelling, |before, after| is_unspaced(before) != after.starts_with(is_unspaced))
}

/// Splits `text` at each place where `is_break` holds of the character before and the text after.
fn split_where(text: &str, is_break: fn(char, &str) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let mut places = rest.char_indices().map(|(at, c)| (c, at + c.len_utf8()));
        let (_, end) = places.find(|&(c, end)| end == rest.len() || is_break(c, &rest[end..]))?;
        let (piece, after) = rest.split_at(end);
        rest = after;
        Some(piece)
    })
}

/// `team` for `team's`, and `don` for `don't`.
fn without_contraction(spelling: &str) -> &str {
    let is_ending = |ending: &str| {
        let ending = ending.trim_end_matches(|c| !is_wordlike(c));
        ["s", "t", "d", "m", "ll", "re", "ve"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(ending))
    };
    match spelling.rsplit_once(['\'', '’']) {
        Some((word, ending)) if word.ends_with(is_wordlike) && is_ending(ending) => word,
        _ => spelling,
    }
}

/// Compatibility forms unified, and accents off Latin, Greek and Cyrillic letters.
fn without_accents(text: &str) -> String {
    text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().collect()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '—' | '。' | '、')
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

    /// The tokens of `text`, with a pair written as `first+second`.
    fn tokens(text: &str) -> String {
        let mut tokens = Vec::new();
        Tokenizer::default().each_word(text, |_, word| {
            tokens.extend(word.tokens().map(|token| token.trim().replace(' ', "+")));
        });
        tokens.join(" ")
    }

    #[test]
    fn words_are_folded_and_stemmed() {
        assert_eq!(tokens("Listening CAFÉ, ｐｏｒｔｓ. The team’s"), "listen cafe port the team");
        assert_eq!(tokens("don't. ENV='s'"), "don env s env+s");
    }

    #[test]
    fn an_escape_in_a_json_object_parts_words() {
        assert_eq!(tokens(r#"{"a": "tea\npizza\\night"}"#), "a tea pizza night");
        assert!(tokens(r"src\night").contains(" night"));
    }

    #[test]
    fn a_name_is_its_parts_and_their_order() {
        assert_eq!(tokens("`src/main.rs`"), "src main rs src+main main+rs");
        assert_eq!(tokens("get_url"), "get url get+url");
        assert_eq!(tokens("getURL()"), "get url get+url geturl");
        assert_eq!(tokens("HTTPHost URLs"), "http host http+host httphost url");
    }

    #[test]
    fn symbols_that_belong_to_a_name_are_kept() {
        assert_eq!(tokens("C++, C#. C a#b"), "c++ c# c a b a+b");
        assert_eq!(tokens(".env --dry ?? * -"), "env .+env dri --+dri ??");
    }

    #[test]
    fn scripts_without_spaces_are_read_by_character() {
        assert_eq!(tokens("API服务v2"), "api 服 务 服+务 v2");
        assert_eq!(tokens("ﾃﾞｰ。서"), "デ ー デ+ー 서");
    }
}
