//! Adds up the scores of a query's terms and its meaning, and reads the versions in that order.

use std::collections::{BTreeMap, BinaryHeap};

use holo_claims::Event;

use super::bm25::{self, Term};
use super::overlap::Overlap;
use super::query::{Query, QueryWord};
use super::scores::{Ranked, Scores};
use crate::error::Result;
use crate::index::Row;
use crate::read::Snapshot;

/// What a match on text that has been replaced counts.
const REPLACED_WEIGHT: f32 = 0.5;

/// Notes that are written one after another explain each other, as an answer and its question do.
/// So the best few matches lend their terms to the matches beside them, at this weight.
const LENT_WEIGHT: f32 = 0.6;
const LENDERS: usize = 16;

/// What the version nearest in meaning gains, where having all the words is worth 1.
const MEANING_WEIGHT: f32 = 0.5;

/// The versions that match a query, best first, read from the log as they are asked for. Replaced
/// versions are among them.
pub struct Ranking<'a> {
    snapshot: &'a Snapshot,
    query: Query<'a>,
    words: Vec<QueryWord>,
    terms: Vec<Term>,
    waiting: BinaryHeap<Ranked>,
    /// Rows of one score and depth, with the next last. Their ids order them on every copy alike.
    tied: Vec<Row>,
}

/// One version that matches.
#[derive(Debug)]
#[non_exhaustive]
pub struct Match {
    /// The version.
    pub event: Event,
    /// The words that it shares with the query.
    pub overlap: Overlap,
    /// How near it is in meaning, as a cosine, if that is known.
    pub similarity: Option<f32>,
}

impl Snapshot {
    /// Ranks every version that has a word of `query`, or is near it in meaning.
    pub fn search<'a>(&'a self, query: Query<'a>) -> Result<Ranking<'a>> {
        let words = query.words(&self.index);
        let terms = bm25::terms(&self.index, &words, query.is_quick)?;
        let mut scores =
            terms.iter().fold(Scores::default(), |sum, term| sum.plus(term.scores.iter()));
        if !query.is_quick {
            self.lend_to_neighbours(&terms, &mut scores)?;
        }
        if let Some(meaning) = query.meaning.filter(|_| !words.is_empty()) {
            scores = scores.plus(meaning.scaled_to(MEANING_WEIGHT));
        }
        if let Some(scope) = query.scope {
            scores.keep(&self.index.in_scope(scope)?);
        }
        scores.scale(&self.index.replaced()?, REPLACED_WEIGHT);
        let waiting = scores.into_heap();
        Ok(Ranking { snapshot: self, query, words, terms, waiting, tied: Vec::new() })
    }

    /// A neighbour has to match by itself, and gains only for terms that it is weaker in. So it
    /// does not pass a version that has those terms.
    fn lend_to_neighbours(&self, terms: &[Term], scores: &mut Scores) -> Result<()> {
        let mut lenders_of: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
        for lender in scores.best(LENDERS) {
            for neighbour in self.index.neighbours(lender)? {
                lenders_of.entry(neighbour).or_default().push(lender);
            }
        }
        for (neighbour, lenders) in lenders_of {
            let gain = |term: &Term| {
                let score = |n| term.scores.get(n).unwrap_or(0.0);
                let lent = lenders.iter().map(|&lender| score(lender)).fold(0.0, f32::max);
                (LENT_WEIGHT * lent - score(neighbour)).max(0.0)
            };
            scores.raise(neighbour, terms.iter().map(gain).sum());
        }
        Ok(())
    }
}

impl Ranking<'_> {
    fn next_match(&mut self) -> Result<Option<Match>> {
        let Some(row) = self.next_row()? else { return Ok(None) };
        let read = |event| {
            let sought = (&self.words[..], &self.terms[..]);
            let overlap = Overlap::of(&self.snapshot.index, &event, sought, !self.query.is_quick);
            let similarity = self.query.meaning.and_then(|meaning| meaning.of(row.n));
            Match { event, overlap, similarity }
        };
        Ok(self.snapshot.events(&[row])?.pop().map(read))
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        while self.tied.is_empty()
            && let Some(&best) = self.waiting.peek()
        {
            let is_tied = |other: &&Ranked| {
                other.scores_as(best) && Row::depth_of(other.n()) == Row::depth_of(best.n())
            };
            while let Some(n) = self.waiting.peek().filter(is_tied).map(|tied| tied.n()) {
                self.waiting.pop();
                self.tied.extend(self.snapshot.index.row(n)?.filter(|row| self.snapshot.sees(row)));
            }
            self.tied.sort_unstable_by_key(|row| row.id);
        }
        Ok(self.tied.pop())
    }
}

impl Iterator for Ranking<'_> {
    type Item = Result<Match>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_match().transpose()
    }
}
