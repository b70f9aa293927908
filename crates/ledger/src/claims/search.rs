//! Finding claims by their words.

use std::collections::HashSet;

use holo_claims::Claim;
use holo_receipts::Scope;
use holo_store::{Matches, Snapshot};
use serde::Serialize;

use crate::error::Result;
use crate::read::{fold_claims, side_views, with_related};
use crate::view::ClaimView;
use crate::{Error, Ledger, MAX_TEXT_BYTES};

/// How many of the latest matches are ranked, unless more hits than that are asked for.
const CANDIDATES: usize = 500;

/// The same when no claim has all the words, and each candidate is a guess.
const PARTIAL_CANDIDATES: usize = 200;

/// The reply to [`Ledger::search`].
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// Live versions, best first.
    pub hits: Vec<ClaimView>,
    /// Whether no claim has all the words, so that these have only some.
    pub partial: bool,
    /// Whether more matched than were ranked. The latest matches were.
    pub capped: bool,
}

impl Ledger {
    /// Ranks claims by BM25. The query is plain words, whatever it looks like. A match on replaced
    /// text leads to the version that replaced it.
    pub fn search(&self, query: &str, scope: Option<&Scope>, limit: usize) -> Result<Hits> {
        if query.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLong("query"));
        }
        let snapshot = self.store.read()?;
        // "No limit" is often spelled as a huge one, which the index cannot count to.
        let limit = usize::try_from(snapshot.entries()).map_or(limit, |all| limit.min(all));
        // Words joined as in `Config::load` are looked for side by side first, then anywhere.
        let apart = query.replace(|c: char| c.is_ascii_punctuation(), " ");
        for words in [query].into_iter().chain((apart != query).then_some(apart.as_str())) {
            let exact = snapshot.match_all(words, scope, CANDIDATES.max(limit))?;
            let hits = self.live_hits(&snapshot, &exact, scope, limit)?;
            if !hits.is_empty() {
                return Ok(Hits { hits, partial: false, capped: exact.capped });
            }
        }
        let loose = snapshot.match_any(query, scope, PARTIAL_CANDIDATES.max(limit))?;
        let hits = self.live_hits(&snapshot, &loose, scope, limit)?;
        Ok(Hits { partial: !hits.is_empty(), hits, capped: loose.capped })
    }

    fn live_hits(
        &self,
        snapshot: &Snapshot,
        matches: &Matches,
        scope: Option<&Scope>,
        limit: usize,
    ) -> Result<Vec<ClaimView>> {
        let mut seen = HashSet::new();
        let ranked = matches.versions.iter().map(|found| found.event.roots()[0]);
        let (mut claims, mut standing) = (Vec::new(), 0);
        for root in ranked.filter(|&root| seen.insert(root)) {
            // One that was retracted for a change may turn out not to apply here.
            if standing == limit {
                break;
            }
            let found = fold_claims(snapshot.histories([root])?).pop().filter(|claim| {
                let own = claim.wording(claim.current()).scope();
                (claim.stands() || claim.is_retracted_for_change())
                    && scope.is_none_or(|scope| own.is_some_and(|own| own.is_within(scope)))
            });
            standing += usize::from(found.as_ref().is_some_and(Claim::stands));
            claims.extend(found);
        }
        let roots: Vec<_> = claims.iter().map(Claim::root).collect();
        let assessment =
            self.assess(self.with_clearances(snapshot, with_related(snapshot, claims)?)?);
        Ok(roots
            .into_iter()
            .flat_map(|root| side_views(&assessment, root))
            .filter(|view| view.status.is_live())
            .take(limit)
            .collect())
    }
}
