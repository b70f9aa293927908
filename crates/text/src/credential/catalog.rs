//! The tokens of some two hundred providers, by the rules of gitleaks. `build.rs` makes the table.
//!
//! Most text pays nothing for them: only one with a long word is searched for the rules' keywords,
//! and a rule is compiled when its keyword is first met.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use super::value::is_filler;

const RULES: &[Rule] = include!(concat!(env!("OUT_DIR"), "/catalog.rs"));
/// No provider's secret is shorter.
const SHORTEST: usize = 14;

static KEYWORDS: LazyLock<Keywords> = LazyLock::new(Keywords::new);
static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

struct Rule {
    kind: &'static str,
    /// The pattern is tried only on a text that has one of these.
    keywords: &'static [&'static str],
    pattern: &'static str,
    /// In bits for each byte. A match that has no more is no secret.
    entropy: f64,
}

struct Keywords {
    finder: AhoCorasick,
    /// For each keyword, the index of its rule.
    rules: Vec<usize>,
}

pub(super) fn find(text: &str) -> Option<&'static str> {
    text.split_ascii_whitespace().find(|word| word.len() >= SHORTEST && may_be_random(word))?;
    let hits = KEYWORDS.finder.find_overlapping_iter(text);
    let mut is_due = [false; RULES.len()];
    hits.for_each(|hit| is_due[KEYWORDS.rules[hit.pattern().as_usize()]] = true);
    let mut due = RULES.iter().zip(&PATTERNS).zip(is_due).filter(|&(_, is_due)| is_due);
    let found = due.find(|((rule, compiled), _)| rule.matches(compiled, text));
    found.map(|((rule, _), _)| rule.kind)
}

impl Rule {
    fn matches(&self, compiled: &OnceLock<Regex>, text: &str) -> bool {
        compiled.get_or_init(|| self.compile()).captures_iter(text.as_bytes()).any(|groups| {
            let secret =
                groups.iter().flatten().take(2).last().filter(|group| group.len() >= SHORTEST);
            let secret = String::from_utf8_lossy(secret.unwrap_or(groups.get_match()).as_bytes());
            let last_part = secret.rsplit(['-', '_', '.', '/']).find(|part| part.len() >= 8);
            may_be_random(&secret)
                && entropy(secret.as_bytes()) > self.entropy
                && !last_part.is_some_and(is_filler)
        })
    }

    fn compile(&self) -> Regex {
        // The patterns are written for Go, whose classes are ASCII.
        let mut builder = RegexBuilder::new(self.pattern);
        builder.unicode(false).size_limit(usize::MAX).build().expect("a test compiles every rule")
    }
}

impl Keywords {
    fn new() -> Self {
        let own =
            |(index, rule): (usize, &Rule)| rule.keywords.iter().map(move |&word| (word, index));
        let (keywords, rules): (Vec<_>, _) = RULES.iter().enumerate().flat_map(own).unzip();
        let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
        Self { finder: finder.expect("there are few"), rules }
    }
}

/// Names and paths seldom have a digit, or a capital at every third letter.
fn may_be_random(word: &str) -> bool {
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    let rarer_case = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase));
    count(u8::is_ascii_digit) > 0 || rarer_case * 4 >= word.len()
}

fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0.0_f64; 256];
    for &byte in bytes {
        counts[usize::from(byte)] += 1.0;
    }
    let total: f64 = counts.iter().sum();
    let shares = counts.iter().filter(|&&count| count > 0.0).map(|count| count / total);
    -shares.map(|share| share * share.log2()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles_and_has_a_keyword() {
        assert!(RULES.len() > 150, "{}", RULES.len());
        for rule in RULES {
            assert!(!rule.keywords.is_empty() && !rule.compile().is_match(b""), "{}", rule.kind);
        }
    }
}
