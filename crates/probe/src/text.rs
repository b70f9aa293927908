//! The built-in transforms of a text. The word lists are English.
//!
//! Each changes one thing only, and leaves a text in which it finds nothing to change as it is.

mod english;

use crate::seed::Seed;
use crate::{Rng, Transform, to_f64};

const TYPO_RATE: f64 = 0.05;
/// The chance that `punct_add` adds a mark after a word. One word always gets one.
const MARK_RATE: f64 = 0.3;
/// The length of a word distribution: enough that two words of a short reply seldom collide.
const BUCKETS: usize = 4096;

/// The ten transforms, from `case_flip` to `length_double`. None leaves a text blank.
pub fn transforms() -> Vec<Transform<String>> {
    vec![
        transform("case_flip", |text, _| flip_case(text, || true)),
        transform("case_flip_letters", |text, rng| flip_case(text, || rng.bool())),
        transform("whitespace", widen_spaces),
        transform("stopword_drop", |text, _| drop_stop_words(text)),
        transform("punct_strip", |text, _| text.replace(is_punctuation, "")),
        transform("punct_add", add_punctuation),
        transform("synonym_swap", swap_synonyms),
        transform("word_shuffle", shuffle),
        transform("char_typo_5pct", mistype),
        transform("length_double", |text, _| format!("{text} {text}")),
    ]
}

/// The share of `text` that each word has, case and punctuation aside, hashed to a fixed length.
///
/// It is a feature function for [`FeatureModel`](crate::FeatureModel) that needs no second model.
pub fn word_distribution(text: &str) -> Vec<f64> {
    let (words, mut shares) = (words(text), vec![0.0; BUCKETS]);
    for word in &words {
        shares[Seed(0).named(word).rng().usize(..BUCKETS)] += 1.0 / to_f64(words.len());
    }
    shares
}

/// The words of `text`, in lower case and without punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    text.to_lowercase().replace(is_punctuation, "").split_whitespace().map(str::to_owned).collect()
}

fn transform(name: &str, change: fn(&str, &mut Rng) -> String) -> Transform<String> {
    Transform::new(name, move |text: &String, rng| {
        let changed = change(text, rng);
        if changed.trim().is_empty() { text.clone() } else { changed }
    })
}

fn flip_case(text: &str, mut chosen: impl FnMut() -> bool) -> String {
    let mut flipped = String::with_capacity(text.len());
    for c in text.chars() {
        if !chosen() {
            flipped.push(c);
        } else if c.is_uppercase() {
            flipped.extend(c.to_lowercase());
        } else {
            flipped.extend(c.to_uppercase());
        }
    }
    flipped
}

fn widen_spaces(text: &str, rng: &mut Rng) -> String {
    let mut left = text.split_whitespace().count();
    map_words(text, |word| {
        left -= 1;
        word.to_owned() + &" ".repeat(if left == 0 { 0 } else { rng.usize(1..=3) })
    })
}

fn drop_stop_words(text: &str) -> String {
    let mut kept = String::new();
    for piece in text.split_inclusive(char::is_whitespace) {
        let (before, core, after) = split_marks(piece.trim_end());
        if !english::is_stop_word(core) {
            kept += piece;
        } else if after.is_empty() {
            kept += before;
        } else {
            // Its punctuation passes to the word before.
            kept.truncate(kept.trim_end().len());
            kept += &piece.replacen(core, "", 1);
        }
    }
    if kept == text { kept } else { kept.trim_end().to_owned() }
}

fn add_punctuation(text: &str, rng: &mut Rng) -> String {
    let certain = rng.usize(..text.split_whitespace().count().max(1));
    let mut seen = 0;
    map_words(text, |word| {
        seen += 1;
        let marked = seen == certain + 1 || rng.f64() < MARK_RATE;
        word.chars().chain(rng.choice([',', '.', '!', '?', ';']).filter(|_| marked)).collect()
    })
}

fn swap_synonyms(text: &str, rng: &mut Rng) -> String {
    map_words(text, |word| {
        let (before, core, after) = split_marks(word);
        let Some(mut synonym) = rng.choice(english::synonyms(core)).map(str::to_owned) else {
            return word.to_owned();
        };
        if !core.contains(char::is_lowercase) {
            synonym.make_ascii_uppercase();
        } else if core.starts_with(char::is_uppercase) {
            synonym[..1].make_ascii_uppercase();
        }
        format!("{before}{synonym}{after}")
    })
}

fn shuffle(text: &str, rng: &mut Rng) -> String {
    let mut words: Vec<_> = text.split_whitespace().collect();
    rng.shuffle(&mut words);
    map_words(text, |_| words.pop().unwrap_or_default().to_owned())
}

fn mistype(text: &str, rng: &mut Rng) -> String {
    let typed = |c: char| {
        if !c.is_alphabetic() || rng.f64() >= TYPO_RATE {
            return c;
        }
        loop {
            let other = if c.is_uppercase() { rng.uppercase() } else { rng.lowercase() };
            if other != c {
                return other;
            }
        }
    };
    text.chars().map(typed).collect()
}

/// `text` with each word replaced, and the gaps as they were.
fn map_words(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let piece = |piece: &str| match piece.trim_end() {
        "" => piece.to_owned(),
        word => change(word) + &piece[word.len()..],
    };
    text.split_inclusive(char::is_whitespace).map(piece).collect()
}

/// The punctuation before a word, the word, and the punctuation after it.
fn split_marks(word: &str) -> (&str, &str, &str) {
    let (before, rest) = word.split_at(word.len() - word.trim_start_matches(is_punctuation).len());
    let (core, after) = rest.split_at(rest.trim_end_matches(is_punctuation).len());
    (before, core, after)
}

fn is_punctuation(c: char) -> bool {
    // The range has the dashes, curly quotes and ellipsis that word processors put in.
    c.is_ascii_punctuation()
        || ('\u{2010}'..='\u{2027}').contains(&c)
        || "¡¿«»、。「」！，：；？".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(name: &str, text: &str) -> String {
        let transform =
            transforms().into_iter().find(|transform| transform.name() == name).unwrap();
        transform.apply(&text.to_owned(), &mut Rng::with_seed(1))
    }

    #[test]
    fn each_changes_its_one_thing() {
        assert_eq!(apply("case_flip", "École, 42 B"), "éCOLE, 42 b");
        assert_eq!(apply("stopword_drop", "The cat is not  (on top of it)."), "cat not  (top).");
        assert_eq!(apply("punct_strip", "“Don’t,” she said…"), "Dont she said");
        assert_eq!(
            apply("synonym_swap", "Buy, BUY (buy) zebras"),
            "Purchase, PURCHASE (purchase) zebras"
        );
        assert_eq!(apply("length_double", "a b"), "a b a b");

        let text = "one two three four five six";
        for name in ["case_flip_letters", "whitespace", "punct_add"] {
            assert_ne!(apply(name, text), text);
            assert_eq!(words(&apply(name, text)), words(text));
        }
        assert_ne!(apply("word_shuffle", text), text);
        assert_eq!(word_distribution(&apply("word_shuffle", text)), word_distribution(text));
        assert_ne!(word_distribution("one two"), word_distribution("one ten"));
    }

    #[test]
    fn random_changes_come_at_their_rate() {
        for (name, expected) in [("char_typo_5pct", 900..1100), ("case_flip_letters", 9700..10300)]
        {
            let changed = apply(name, &"a".repeat(20_000)).matches(|c| c != 'a').count();
            assert!(expected.contains(&changed), "{name}: {changed}");
        }
    }

    #[test]
    fn with_nothing_to_change_a_text_stays_as_it_is() {
        for name in ["whitespace", "stopword_drop", "punct_strip", "synonym_swap", "word_shuffle"] {
            assert_eq!(apply(name, " \t日本語  "), " \t日本語  ", "{name}");
        }
        assert_eq!(apply("stopword_drop", "it is"), "it is");
        assert!(transforms().iter().all(|transform| apply(transform.name(), "").is_empty()));
    }
}
