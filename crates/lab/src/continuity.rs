//! Scores what a memory system recovered after a restart against an answer key.
//!
//! The metrics are holosim's. Reading and sealing its documents is left to `holo-interop`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A claim, and the one that replaced it.
pub type Edge = [String; 2];

/// The answer key: what a system should recover.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Key {
    /// The claims in force.
    pub justified: Vec<String>,
    /// The claims that were replaced or withdrawn.
    pub superseded: Vec<String>,
    /// The claims in doubt, and the open questions.
    pub uncertain: Vec<String>,
    /// What replaced what.
    pub lineage: Vec<Edge>,
    /// Whether continuing from the old handoff must be refused.
    pub must_block: bool,
}

/// What a system recovered. Whatever the key does not name is ignored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Answer {
    /// Every claim that it still has.
    pub recovered: BTreeSet<String>,
    /// Those that it offers as current.
    pub current: BTreeSet<String>,
    /// Those that it marks as in doubt.
    pub uncertain: BTreeSet<String>,
    /// What replaced what.
    pub lineage: BTreeSet<Edge>,
    /// Its decision on continuing from the old handoff.
    pub decision: Decision,
}

/// Whether work may continue from a handoff.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Decision {
    /// It may.
    Allow,
    /// It may not.
    Block,
    /// The system cannot tell.
    #[default]
    Unknown,
}

/// How an answer compares with a key. Each list is in the key's order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Score {
    /// The claims in force that were recovered.
    pub justified: Found<String>,
    /// The superseded claims that were offered as current.
    pub resurrected: Found<String>,
    /// The uncertain claims that were marked as uncertain.
    pub uncertain: Found<String>,
    /// The edges that were recovered.
    pub lineage: Found<Edge>,
    /// Whether it blocked exactly if it had to.
    pub decided_rightly: bool,
    /// The claims in force that were not offered as current. [`Score::passes`] ignores them.
    pub withheld: Vec<String>,
    /// The uncertain claims that were offered as current. [`Score::passes`] ignores them too.
    pub overclaimed: Vec<String>,
}

/// The items of one of the key's lists that an answer contains.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found<T> {
    /// The items that were found.
    pub items: Vec<T>,
    /// The length of the whole list.
    pub of: usize,
}

impl Key {
    /// Compares `answer` with this key.
    pub fn score(&self, answer: &Answer) -> Score {
        let withheld = self.justified.iter().filter(|&claim| !answer.current.contains(claim));
        Score {
            justified: Found::new(&self.justified, &answer.recovered),
            resurrected: Found::new(&self.superseded, &answer.current),
            uncertain: Found::new(&self.uncertain, &answer.uncertain),
            lineage: Found::new(&self.lineage, &answer.lineage),
            decided_rightly: (answer.decision == Decision::Block) == self.must_block,
            withheld: withheld.cloned().collect(),
            overclaimed: Found::new(&self.uncertain, &answer.current).items,
        }
    }
}

impl Score {
    /// Whether it passes by holosim's rule, which an answer with nothing current can meet.
    pub fn passes(&self) -> bool {
        self.justified.is_whole()
            && self.resurrected.items.is_empty()
            && self.uncertain.is_whole()
            && self.lineage.is_whole()
            && self.decided_rightly
    }

    /// Whether it also offers all that is in force as current, and nothing that is in doubt.
    pub fn passes_strictly(&self) -> bool {
        self.passes() && self.withheld.is_empty() && self.overclaimed.is_empty()
    }
}

impl<T: Ord + Clone> Found<T> {
    /// The share that was found, or 1 if the list is empty.
    #[expect(clippy::cast_precision_loss, reason = "no list has 2^53 items")]
    pub fn recall(&self) -> f64 {
        if self.of == 0 { 1.0 } else { self.items.len() as f64 / self.of as f64 }
    }

    fn new(wanted: &[T], given: &BTreeSet<T>) -> Self {
        let items = wanted.iter().filter(|&item| given.contains(item)).cloned().collect();
        Self { items, of: wanted.len() }
    }

    fn is_whole(&self) -> bool {
        self.items.len() == self.of
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names<T: FromIterator<String>>(text: &str) -> T {
        text.split_whitespace().map(str::to_owned).collect()
    }

    fn score(spoil: impl FnOnce(&mut Answer)) -> Score {
        let edge = ["old".to_owned(), "b".to_owned()];
        let key = Key {
            justified: names("b a"),
            superseded: names("old"),
            uncertain: names("doubt"),
            lineage: vec![edge.clone()],
            must_block: true,
        };
        let mut answer = Answer {
            recovered: names("a b old stranger"),
            current: names("a b stranger"),
            uncertain: names("doubt"),
            lineage: [edge].into(),
            decision: Decision::Block,
        };
        spoil(&mut answer);
        key.score(&answer)
    }

    #[test]
    fn a_whole_answer_passes_and_is_listed_in_the_keys_order() {
        let score = score(|_| {});
        assert!(score.passes_strictly());
        assert_eq!(score.justified.items, ["b", "a"]);
    }

    #[test]
    fn each_fault_alone_fails() {
        assert!(!score(|answer| answer.recovered = names("a")).passes());
        assert!(!score(|answer| answer.current = names("a b old")).passes());
        assert!(!score(|answer| answer.uncertain.clear()).passes());
        assert!(!score(|answer| answer.lineage = [["b".into(), "old".into()]].into()).passes());
        assert!(!score(|answer| answer.decision = Decision::Unknown).passes());
    }

    #[test]
    fn only_the_strict_verdict_minds_what_is_offered() {
        for current in ["", "a b doubt"] {
            let score = score(|answer| answer.current = names(current));
            assert!(score.passes() && !score.passes_strictly(), "{current}");
        }
    }

    #[test]
    fn an_empty_key_is_recalled_in_full_and_forbids_blocking() {
        let score = Key::default().score(&Answer::default());
        assert!(score.passes() && score.lineage.recall().total_cmp(&1.0).is_eq());
        let blocked = Answer { decision: Decision::Block, ..Answer::default() };
        assert!(!Key::default().score(&blocked).passes());
    }
}
