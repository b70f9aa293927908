//! A score for each of some rows.

use std::collections::BinaryHeap;

/// By ascending row.
#[derive(Debug, Default)]
pub(super) struct Scores(Vec<(i64, f32)>);

impl Scores {
    /// Of several scores for one row, the highest counts.
    pub(super) fn new(mut scores: Vec<(i64, f32)>) -> Self {
        // They mostly come in long ascending runs, which a stable sort merges.
        scores.sort_by_key(|&(n, _)| n);
        scores.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                kept.1 = kept.1.max(later.1);
            }
            is_same
        });
        Self(scores)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (i64, f32)> {
        self.0.iter().copied()
    }

    pub(super) fn get(&self, n: i64) -> Option<f32> {
        self.position(n).map(|at| self.0[at].1)
    }

    /// Adds to the score of row `n`, if it has one.
    pub(super) fn raise(&mut self, n: i64, by: f32) {
        if let Some(at) = self.position(n) {
            self.0[at].1 += by;
        }
    }

    /// The rows of both, with their scores added up.
    pub(super) fn plus(&self, other: impl Iterator<Item = (i64, f32)>) -> Self {
        let mut sum = Vec::with_capacity(self.len() + other.size_hint().1.unwrap_or(0));
        let mut own = self.iter().peekable();
        for (n, score) in other {
            while let Some(earlier) = own.next_if(|&(earlier, _)| earlier < n) {
                sum.push(earlier);
            }
            let same = own.next_if(|&(same, _)| same == n);
            sum.push((n, score + same.map_or(0.0, |(_, score)| score)));
        }
        sum.extend(own);
        Self(sum)
    }

    /// Keeps only `rows`, which ascend.
    pub(super) fn keep(&mut self, rows: &[i64]) {
        let mut is_among = among(rows);
        self.0.retain(|&(n, _)| is_among(n));
    }

    /// Multiplies the scores of `rows`, which ascend.
    pub(super) fn scale(&mut self, rows: &[i64], by: f32) {
        let mut is_among = among(rows);
        self.0.iter_mut().filter(|(n, _)| is_among(*n)).for_each(|(_, score)| *score *= by);
    }

    /// The `count` best rows. Of equals, the later is the better.
    pub(super) fn best(&self, count: usize) -> Vec<i64> {
        let mut best: Vec<(i64, f32)> = Vec::with_capacity(count + 1);
        for (n, score) in self.0.iter().copied().rev() {
            if best.len() < count || best.last().is_some_and(|&(_, least)| score > least) {
                best.insert(best.partition_point(|&(_, other)| other >= score), (n, score));
                best.truncate(count);
            }
        }
        best.into_iter().map(|(n, _)| n).collect()
    }

    /// Each row behind the bits of its score, which is positive and so orders as they do.
    pub(super) fn into_heap(self) -> BinaryHeap<(u32, i64)> {
        self.0.into_iter().map(|(n, score)| (score.to_bits(), n)).collect()
    }

    fn position(&self, n: i64) -> Option<usize> {
        self.0.binary_search_by_key(&n, |&(n, _)| n).ok()
    }
}

/// A test for being one of `rows`, to be asked of ascending rows.
fn among(rows: &[i64]) -> impl FnMut(i64) -> bool {
    let mut rows = rows.iter().copied().peekable();
    move |n| {
        while rows.next_if(|&earlier| earlier < n).is_some() {}
        rows.peek() == Some(&n)
    }
}
