//! A score for each of some rows.
//!
//! A common word scores a million rows, and the time for that goes into memory. So a row and its
//! score share one number, as a posting does, and the postings become scores where they lie.

use std::collections::BinaryHeap;

const SCORE_BITS: u32 = 16;

/// So many steps make a score of 1. No sum of scores reaches 2.5.
const STEPS: f32 = 26_000.0;

/// A row with its score. They order by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scored(u64);

/// The same, ordered by score. Of equals, the later row is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(u64);

/// By ascending row.
#[derive(Debug, Default)]
pub(super) struct Scores(Vec<Scored>);

impl Scored {
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it saturates")]
    pub(super) fn new(n: i64, score: f32) -> Self {
        Self::of_steps(n, (score * STEPS) as u16)
    }

    pub(super) fn n(self) -> i64 {
        (self.0 >> SCORE_BITS).cast_signed()
    }

    pub(super) fn score(self) -> f32 {
        f32::from(self.steps()) / STEPS
    }

    fn of_steps(n: i64, steps: u16) -> Self {
        Self(n.cast_unsigned() << SCORE_BITS | u64::from(steps))
    }

    fn steps(self) -> u16 {
        (self.0 & 0xffff) as u16
    }

    fn plus(self, other: Self) -> Self {
        Self::of_steps(self.n(), self.steps().saturating_add(other.steps()))
    }

    fn ranked(self) -> Ranked {
        Ranked(self.0.rotate_right(SCORE_BITS))
    }
}

impl Ranked {
    pub(super) fn n(self) -> i64 {
        self.scored().n()
    }

    pub(super) fn scores_as(self, other: Self) -> bool {
        self.scored().steps() == other.scored().steps()
    }

    fn scored(self) -> Scored {
        Scored(self.0.rotate_left(SCORE_BITS))
    }
}

impl Scores {
    /// Of several scores for one row, the highest counts.
    pub(super) fn new(mut scores: Vec<Scored>) -> Self {
        // They mostly come in long ascending runs, which a stable sort merges.
        if !scores.is_sorted() {
            scores.sort();
        }
        scores.dedup_by(|higher, kept| {
            let is_same_row = higher.n() == kept.n();
            if is_same_row {
                *kept = *higher;
            }
            is_same_row
        });
        Self(scores)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Scored> {
        self.0.iter().copied()
    }

    pub(super) fn get(&self, n: i64) -> Option<f32> {
        self.position(n).map(|at| self.0[at].score())
    }

    /// Adds to the score of row `n`, if it has one.
    pub(super) fn raise(&mut self, n: i64, by: f32) {
        if let Some(at) = self.position(n) {
            self.0[at] = self.0[at].plus(Scored::new(n, by));
        }
    }

    /// The rows of both, with their scores added up. Those of `other` ascend.
    pub(super) fn plus(&self, other: impl Iterator<Item = Scored>) -> Self {
        let mut sum = Vec::with_capacity(self.len() + other.size_hint().1.unwrap_or(0));
        let mut own = &self.0[..];
        for scored in other {
            while let [earlier, rest @ ..] = own
                && earlier.n() < scored.n()
            {
                sum.push(*earlier);
                own = rest;
            }
            match own {
                [same, rest @ ..] if same.n() == scored.n() => {
                    sum.push(same.plus(scored));
                    own = rest;
                }
                _ => sum.push(scored),
            }
        }
        sum.extend_from_slice(own);
        Self(sum)
    }

    /// Keeps only `rows`, which ascend.
    pub(super) fn keep(&mut self, rows: &[i64]) {
        let mut is_among = among(rows);
        self.0.retain(|scored| is_among(scored.n()));
    }

    /// Multiplies the scores of `rows`, which ascend.
    pub(super) fn scale(&mut self, rows: &[i64], by: f32) {
        let mut is_among = among(rows);
        for scored in self.0.iter_mut().filter(|scored| is_among(scored.n())) {
            *scored = Scored::new(scored.n(), scored.score() * by);
        }
    }

    /// The `count` best rows.
    pub(super) fn best(&self, count: usize) -> Vec<i64> {
        let mut best: Vec<Ranked> = Vec::with_capacity(count + 1);
        for ranked in self.0.iter().rev().map(|scored| scored.ranked()) {
            if best.len() < count || best.last().is_some_and(|&least| ranked > least) {
                best.insert(best.partition_point(|&other| other > ranked), ranked);
                best.truncate(count);
            }
        }
        best.into_iter().map(Ranked::n).collect()
    }

    pub(super) fn into_heap(mut self) -> BinaryHeap<Ranked> {
        // With the latest first, equal scores are a heap already.
        self.0.reverse();
        self.0.into_iter().map(Scored::ranked).collect()
    }

    fn position(&self, n: i64) -> Option<usize> {
        self.0.binary_search_by_key(&n, |scored| scored.n()).ok()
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
