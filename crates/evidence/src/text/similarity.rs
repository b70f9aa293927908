//! Measures how alike two texts are by their shared words, and suggests names for a mistyped one.

use foldhash::HashMap;

use super::flat::words;

/// Compares a fixed text with another that gains and loses lines, by the words they share.
pub(crate) struct Overlap<'a> {
    /// For each word of the fixed text, how many more of it the other would need.
    lacking: HashMap<&'a str, isize>,
    fixed: usize,
    other: usize,
    shared: usize,
}

impl<'a> Overlap<'a> {
    pub(crate) fn new(fixed: &'a str) -> Self {
        let mut lacking = HashMap::default();
        let fixed = words(fixed).inspect(|word| *lacking.entry(*word).or_default() += 1).count();
        Self { lacking, fixed, other: 0, shared: 0 }
    }

    pub(crate) fn add(&mut self, text: &str) {
        for word in words(text) {
            self.other += 1;
            if let Some(lacking) = self.lacking.get_mut(word) {
                self.shared += usize::from(*lacking > 0);
                *lacking -= 1;
            }
        }
    }

    /// Takes back text that was added.
    pub(crate) fn remove(&mut self, text: &str) {
        for word in words(text) {
            self.other -= 1;
            if let Some(lacking) = self.lacking.get_mut(word) {
                *lacking += 1;
                self.shared -= usize::from(*lacking > 0);
            }
        }
    }

    /// The percentage of both texts' words that they share.
    pub(crate) fn mutual(&self) -> usize {
        (200 * self.shared).checked_div(self.fixed + self.other).unwrap_or(0)
    }

    /// The percentage of the fixed text's words that the other has.
    pub(crate) fn contained(&self) -> usize {
        (100 * self.shared).checked_div(self.fixed).unwrap_or(0)
    }
}

/// The few `names` that `typed` is most likely a typo of. `separator` precedes a name's last part.
pub(crate) fn nearest(
    typed: &str,
    separator: char,
    names: impl IntoIterator<Item = String>,
) -> Vec<String> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const MAX_NAME: usize = 256;
    let last = |name: &str| name.rsplit(separator).next().unwrap_or(name).to_lowercase();
    let typed_last = last(typed);
    let score = |name: String| {
        let own = strsim::normalized_damerau_levenshtein(&typed_last, &last(&name));
        let close = own >= 0.6 || typed_last.len() >= 3 && last(&name).starts_with(&typed_last);
        close.then(|| (own + strsim::normalized_levenshtein(typed, &name), name))
    };
    let names = names.into_iter().filter(|name| name.len().max(typed.len()) <= MAX_NAME);
    let mut scored: Vec<_> = names.filter_map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    scored.dedup();
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_shared_only_as_often_as_both_have_it() {
        let mut overlap = Overlap::new("port = 80");
        overlap.add("port port port port port port");
        assert_eq!((overlap.mutual(), overlap.contained()), (25, 50));
        overlap.add("port: 80");
        overlap.remove("port port port port port port");
        assert_eq!((overlap.mutual(), overlap.contained()), (100, 100));
    }

    #[test]
    fn slips_are_suggested_and_strangers_are_not() {
        let names = || ["src/main.rs", "tests/main.rs", "README.md"].map(String::from);
        assert_eq!(nearest("src/mian.rs", '/', names()), ["src/main.rs", "tests/main.rs"]);
        assert_eq!(nearest("readme", '/', names()), ["README.md"]);
        assert!(nearest("src/ledger.rs", '/', names()).is_empty());
    }
}
