//! Finding claims by their words and their meaning.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use holo_claims::Claim;
use holo_receipts::Scope;
use holo_store::{Match, Query, Snapshot};
use serde::Serialize;

use crate::error::Result;
use crate::meaning::Comparison;
use crate::read::{fold_claims, side_views, with_related};
use crate::view::ClaimView;
use crate::{Error, Ledger, MAX_TEXT_BYTES};

/// How long a search spends on giving vectors to claims that lack one, as after a sync or an import.
const EMBEDDING_TIME: Duration = Duration::from_secs(5);

/// The reply to [`Ledger::search`].
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// Live versions, best first.
    pub hits: Vec<ClaimView>,
    /// Whether there are hits, and none has all the words.
    pub partial: bool,
    /// Whether claims were compared by meaning too.
    pub semantic: bool,
    /// What limited the search.
    pub warnings: Vec<String>,
}

impl Ledger {
    /// The claims that match `query` best. It is plain words, whatever it looks like. A match on
    /// replaced text leads to the version that replaced it.
    pub fn search(&self, query: &str, scope: Option<&Scope>, limit: usize) -> Result<Hits> {
        if query.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLong("query"));
        }
        let Comparison { snapshot, meaning, warning } = self.compare(query, EMBEDDING_TIME)?;
        let query = Query { text: query, scope, meaning: meaning.as_ref(), is_quick: false };
        let matches = matching_claims(&snapshot, snapshot.search(query)?, scope, limit)?;
        let has_all_words: HashMap<_, _> = (matches.iter())
            .map(|(claim, found)| (claim.root(), found.overlap.shared == found.overlap.asked))
            .collect();
        let mut hits = self.live_views(snapshot, matches.into_iter().map(|(claim, _)| claim))?;
        hits.truncate(limit);
        Ok(Hits {
            partial: !hits.is_empty() && !hits.iter().any(|hit| has_all_words[&hit.claim]),
            hits,
            semantic: meaning.is_some(),
            warnings: warning.into_iter().collect(),
        })
    }

    /// The live versions of `claims`, in their order. The lock is gone before files are examined.
    pub(super) fn live_views(
        &self,
        snapshot: Snapshot,
        claims: impl IntoIterator<Item = Claim>,
    ) -> Result<Vec<ClaimView>> {
        let claims: Vec<_> = claims.into_iter().collect();
        let roots: Vec<_> = claims.iter().map(Claim::root).collect();
        let claims = self.with_clearances(&snapshot, with_related(&snapshot, claims)?)?;
        drop(snapshot);
        let assessment = self.assess(claims);
        let views = roots.into_iter().flat_map(|root| side_views(&assessment, root));
        Ok(views.filter(|view| view.status.is_live()).collect())
    }
}

/// The claims of `matches` that may be live, each with its best match, until `limit` of them stand.
pub(super) fn matching_claims(
    snapshot: &Snapshot,
    mut matches: impl Iterator<Item = Result<Match, holo_store::Error>>,
    scope: Option<&Scope>,
    limit: usize,
) -> Result<Vec<(Claim, Match)>> {
    let (mut claims, mut seen, mut standing) = (Vec::new(), HashSet::new(), 0);
    while standing < limit
        && let Some(found) = matches.next().transpose()?
    {
        let root = found.event.roots()[0];
        if !seen.insert(root) {
            continue;
        }
        let Some(claim) = fold_claims(snapshot.histories([root])?).pop() else { continue };
        let own = claim.wording(claim.current()).scope();
        // One that was retracted for a change may turn out not to apply here.
        if (claim.stands() || claim.is_retracted_for_change())
            && scope.is_none_or(|scope| own.is_some_and(|own| own.is_within(scope)))
        {
            standing += usize::from(claim.stands());
            claims.push((claim, found));
        }
    }
    Ok(claims)
}
