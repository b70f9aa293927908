//! The claims that earlier imports made of a document, and that no note has been paired with yet.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, Event, fold_case};
use holo_store::{Query, Snapshot, Tag};

use crate::error::Result;
use crate::import::excerpt::{Excerpt, Source};
use crate::import::importer::is_revised;
use crate::import::options::Import;
use crate::read::fold_claims;

/// How many versions are weighed as the one that a note is an edit of.
const CANDIDATES: usize = 16;

/// An edit leaves at least this percentage of the two texts' words in common.
const LEAST_LIKENESS: usize = 60;

pub(crate) struct EarlierClaims {
    unpaired: HashMap<EntryId, Claim>,
    paired: HashSet<EntryId>,
    /// A private import may not change a shared claim, since the change would be shared too.
    only_private: bool,
}

impl EarlierClaims {
    pub(crate) fn load(snapshot: &Snapshot, source: Source<'_>, how: &Import) -> Result<Self> {
        let versions = source.name.map(|name| snapshot.tagged(Tag::Document(name))).transpose()?;
        let roots = versions.iter().flatten().map(|version| version.roots()[0]);
        let claims = fold_claims(snapshot.histories(roots)?).into_iter().filter(|claim| {
            let Some(version) = last_imported(claim) else { return false };
            let is_within = |outer| version.scope().is_some_and(|scope| scope.is_within(outer));
            version.place().map(|(document, _)| document) == source.name
                && how.scope.as_ref().is_none_or(is_within)
                && (claim.stands() || is_revised(claim))
        });
        let unpaired = claims.map(|claim| (claim.root(), claim)).collect();
        Ok(Self { unpaired, paired: HashSet::new(), only_private: how.private })
    }

    pub(crate) fn contains(&self, claim: &Claim) -> bool {
        self.unpaired.contains_key(&claim.root())
    }

    /// Whether a note may be paired with `claim`, whichever document that came from.
    pub(crate) fn is_free(&self, claim: &Claim) -> bool {
        !self.paired.contains(&claim.root()) && (claim.current().private || !self.only_private)
    }

    pub(crate) fn pair(&mut self, root: EntryId) {
        self.paired.insert(root);
        self.unpaired.remove(&root);
    }

    /// The claim in the same scope that `excerpt` is most likely an edit of.
    ///
    /// A wrong guess is cheap: it can only supersede a note that is gone from its document anyway.
    pub(crate) fn most_like(
        &self,
        snapshot: &Snapshot,
        excerpt: &Excerpt,
    ) -> Result<Option<Claim>> {
        if self.unpaired.is_empty() {
            return Ok(None);
        }
        let scope = excerpt.item.scope.as_ref();
        let query = Query { text: &excerpt.own, scope, meaning: None, is_quick: true };
        let found = snapshot.search(query)?.take(CANDIDATES).collect::<Result<Vec<_>, _>>()?;
        let alike = found.iter().filter_map(|found| {
            let claim =
                self.unpaired.get(&found.event.roots()[0]).filter(|claim| self.is_free(claim))?;
            let version = last_imported(claim).filter(|version| version.scope() == scope)?;
            let likeness = likeness(excerpt, version.text()?);
            (likeness >= LEAST_LIKENESS).then_some((likeness, claim))
        });
        let best = alike.max_by_key(|&(likeness, claim)| (likeness, claim.current().order()));
        Ok(best.map(|(_, claim)| claim.clone()))
    }

    /// The claims whose notes have left, oldest first. One that a person revised is theirs now.
    pub(crate) fn rest(self) -> impl Iterator<Item = Claim> {
        let mut rest: Vec<_> =
            self.unpaired.into_values().filter(|claim| !is_revised(claim)).collect();
        rest.sort_by_key(|claim| claim.current().order());
        rest.into_iter()
    }
}

/// Whether `claim` now says `words`, after whatever governs them.
pub(crate) fn says(claim: &Claim, words: &str) -> bool {
    claim.current().text().is_some_and(|text| fold_case(text).ends_with(&fold_case(words)))
}

fn last_imported(claim: &Claim) -> Option<&Event> {
    let events = claim.history().events();
    events.iter().rfind(|event| event.is_version() && event.refs.origin.is_some())
}

/// The percentage of their words that a note and `earlier` share. What governs the note does not
/// count, since its siblings have that too.
fn likeness(excerpt: &Excerpt, earlier: &str) -> usize {
    let texts = [excerpt.text(), &excerpt.own, earlier].map(fold_case);
    let [whole, own, mut earlier] = texts.each_ref().map(|text| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<HashSet<_>>()
    });
    earlier.retain(|word| own.contains(word) || !whole.contains(word));
    200 * own.intersection(&earlier).count() / (own.len() + earlier.len()).max(1)
}
