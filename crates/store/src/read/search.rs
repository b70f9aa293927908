//! Ranked search. The full-text table only nominates candidates; they are scored from the log.
//!
//! SQLite's own `bm25()` walks every match of every term. Here each lookup stops at a cap, so a
//! search costs the same however large the ledger grows.
#![expect(clippy::cast_precision_loss, reason = "scores need no more than a double holds")]

use std::collections::HashMap;

use holo_claims::Event;
use holo_receipts::Scope;

use super::snapshot::Snapshot;
use crate::error::Result;
use crate::index::tokenizer::Phrase;
use crate::index::{scope_token, tokenizer};

/// A pasted page is a fine query, but its first words have to do.
const MAX_TERMS: usize = 32;

/// BM25's usual constants: how soon repeats stop counting, and how much length matters.
const K1: f64 = 1.2;
const B: f64 = 0.75;

/// The versions that match a query, best first. Replaced versions are among them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Matches {
    /// The versions.
    pub versions: Vec<Match>,
    /// Whether more matched than were ranked. The latest ones were.
    pub capped: bool,
}

/// One version that matches.
#[derive(Debug)]
#[non_exhaustive]
pub struct Match {
    /// The version.
    pub event: Event,
    /// Its BM25 score.
    pub score: f64,
    /// The share of the query's terms that it has, from 0 to 1.
    pub coverage: f64,
}

struct Term {
    phrase: Phrase,
    /// The latest rows that have it, up to the cap.
    rows: Vec<i64>,
    weight: f64,
}

impl Snapshot {
    /// Ranks the latest `cap` versions that have every word of `query`.
    pub fn match_all(&self, query: &str, scope: Option<&Scope>, cap: usize) -> Result<Matches> {
        let terms = self.terms(tokenizer::phrases(query, MAX_TERMS), scope, cap)?;
        let rows = match &terms[..] {
            [only] => only.rows.clone(),
            _ if terms.is_empty() || terms.iter().any(|term| term.rows.is_empty()) => Vec::new(),
            _ => self.lookup(terms.iter().map(|term| &term.phrase), scope, cap)?,
        };
        Ok(Matches { capped: rows.len() > cap, versions: self.rank(&terms, rows, cap)? })
    }

    /// Ranks the `cap` versions that share the rarest words with `query`.
    pub fn match_any(&self, query: &str, scope: Option<&Scope>, cap: usize) -> Result<Matches> {
        let phrases = tokenizer::loosen(tokenizer::phrases(query, MAX_TERMS), MAX_TERMS);
        let terms = self.terms(phrases, scope, cap.saturating_mul(2))?;
        let mut weights: HashMap<i64, f64> = HashMap::new();
        for term in &terms {
            term.rows.iter().for_each(|&n| *weights.entry(n).or_default() += term.weight);
        }
        let mut rows: Vec<_> = weights.keys().copied().collect();
        rows.sort_by(|a, b| weights[b].total_cmp(&weights[a]).then(b.cmp(a)));
        Ok(Matches { capped: rows.len() > cap, versions: self.rank(&terms, rows, cap)? })
    }

    fn terms(&self, phrases: Vec<Phrase>, scope: Option<&Scope>, cap: usize) -> Result<Vec<Term>> {
        let texts = self.index.count("texts") as f64;
        let latest = self.index.segments().iter().map(|segment| segment.last_n).max().unwrap_or(0);
        let term = |phrase: Phrase| {
            let rows = self.lookup([&phrase], scope, cap)?;
            // Past the cap, assume that the term is as dense throughout as among the latest rows.
            let reach = match rows.get(cap) {
                Some(&earliest) => (latest - earliest).max(1) as f64 / latest as f64,
                None => 1.0,
            };
            let having = (rows.len() as f64 / reach).min(texts);
            Ok(Term { phrase, rows, weight: ((texts - having + 0.5) / (having + 0.5)).ln_1p() })
        };
        phrases.into_iter().map(term).collect()
    }

    /// The latest rows with all these phrases: one more than `cap`, if there are that many.
    fn lookup<'a>(
        &self,
        phrases: impl IntoIterator<Item = &'a Phrase>,
        scope: Option<&Scope>,
        cap: usize,
    ) -> Result<Vec<i64>> {
        // Tokens hold no quotes, so nothing typed can become syntax.
        let phrases = phrases.into_iter().map(|phrase| phrase.join(" "));
        let all = phrases.chain(scope.map(|scope| scope_token(scope.as_str())));
        let expression: Vec<_> = all.map(|phrase| format!("\"{phrase}\"")).collect();
        self.index.matching(&expression.join(" AND "), self.row_limit(), cap.saturating_add(1))
    }

    fn rank(&self, terms: &[Term], numbers: Vec<i64>, cap: usize) -> Result<Vec<Match>> {
        let rows = numbers.into_iter().take(cap).filter_map(|n| self.index.row(n).transpose());
        let mut rows: Vec<_> = rows.collect::<Result<_>>()?;
        rows.retain(|row| self.sees(row));
        rows.sort_by_key(|row| row.n);

        let usual_len =
            self.index.count("tokens").max(1) as f64 / self.index.count("texts").max(1) as f64;
        let score = |event: Event| {
            let tokens = self.index.tokens(event.text().unwrap_or_default());
            let damping = K1 * (1.0 - B + B * tokens.len() as f64 / usual_len);
            let (mut score, mut found) = (0.0, 0.0);
            for Term { phrase, weight, .. } in terms {
                let count =
                    tokens.windows(phrase.len()).filter(|window| window == phrase).count() as f64;
                score += weight * count * (K1 + 1.0) / (count + damping);
                found += count.min(1.0);
            }
            Match { event, score, coverage: found / terms.len() as f64 }
        };
        let mut matches: Vec<_> = self.events(&rows)?.into_iter().map(score).collect();
        matches.sort_by(|a, b| {
            b.score.total_cmp(&a.score).then(b.event.order().cmp(&a.event.order()))
        });
        Ok(matches)
    }
}
