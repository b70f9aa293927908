//! Finds the claim that each note of a document already has.
//!
//! The surest pairs are made first: the same text in the same place, then the same words in
//! another place, then similar words. So a new note never takes the claim of one that is still there.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::path::Path;

use holo_claims::{Claim, Event};
use holo_store::Snapshot;

use super::earlier_claims::{EarlierClaims, says};
use crate::error::Result;
use crate::import::difference::Divergence;
use crate::import::excerpt::{Excerpt, Source};
use crate::import::importer::{Importer, ended, is_revised};
use crate::import::origin::OriginKey;
use crate::import::report::REMEMBERED;
use crate::read::{Precedent, precedent_for};

/// How many claims from other documents each note is compared with. This keeps the work linear.
const COPIES: usize = 64;

pub(crate) enum Pairing {
    /// This version says it already.
    Live(Box<Event>),
    /// A person put an end to this very text, by this version.
    Disowned(Box<Event>),
    Skipped(&'static str),
    Changed(Claim, Divergence),
    New,
}

/// One pairing for each of `excerpts`. The claims that they take leave `earlier`.
pub(crate) fn pair(
    importer: &Importer<'_>,
    source: Source<'_>,
    excerpts: &[Excerpt],
    earlier: &mut EarlierClaims,
) -> Result<Vec<Pairing>> {
    let (snapshot, key) = (&*importer.transaction, &importer.key);
    let mut pairings = Vec::new();
    for excerpt in excerpts {
        pairings.push(
            match precedent_for(snapshot, excerpt.text(), excerpt.item.scope.as_ref())? {
                Precedent::Live(version) => {
                    earlier.pair(version.roots()[0]);
                    Pairing::Live(version.into())
                }
                // What a source withdrew, it may say again. What a person withdrew, it may not.
                Precedent::Disowned(by) if by.refs.origin.is_none() => {
                    earlier.pair(by.roots()[0]);
                    Pairing::Disowned(by.into())
                }
                // With no name, nothing tells this stream from an older one.
                Precedent::Disowned(_) if source.name.is_none() => Pairing::Skipped(REMEMBERED),
                _ => Pairing::New,
            },
        );
    }

    // Many notes can have the same words, so their claims are read once.
    let mut lineages = HashMap::new();
    for (excerpt, pairing) in unpaired(excerpts, &mut pairings) {
        let lineage = match lineages.entry((excerpt.digest(source, key), &excerpt.former)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Lineage::read(snapshot, key, source, excerpt, earlier)?)
            }
        };
        *pairing = lineage.pair(source, excerpt, earlier);
    }

    for (excerpt, pairing) in unpaired(excerpts, &mut pairings) {
        if !excerpt.item.is_named()
            && let Some(claim) = earlier.most_like(snapshot, excerpt)?
        {
            earlier.pair(claim.root());
            *pairing = Pairing::Changed(claim, Divergence::Edited);
        }
    }
    Ok(pairings)
}

fn unpaired<'a, 'b>(
    excerpts: &'a [Excerpt],
    pairings: &'b mut [Pairing],
) -> impl Iterator<Item = (&'a Excerpt, &'b mut Pairing)> {
    excerpts.iter().zip(pairings).filter(|(_, pairing)| matches!(pairing, Pairing::New))
}

/// The claims that came from notes with the same name, or the same words.
struct Lineage {
    /// Why such a note stays out, if a person put an end to one of them.
    ended: Option<&'static str>,
    /// Those from this document.
    own: VecDeque<Claim>,
    /// Some from elsewhere.
    others: Vec<Claim>,
}

impl Lineage {
    fn read(
        snapshot: &Snapshot,
        key: &OriginKey,
        source: Source<'_>,
        excerpt: &Excerpt,
        earlier: &mut EarlierClaims,
    ) -> Result<Self> {
        let mut claims = if excerpt.item.is_named() {
            excerpt.item.claims(snapshot, source.format, key)?
        } else {
            key.claims_saying(snapshot, None, &excerpt.own)?
        };
        if let Some(former) = excerpt.former.as_ref().filter(|&former| *former != excerpt.own) {
            claims.extend(key.claims_saying(snapshot, None, former)?);
        }
        let ended = ended(&claims);
        // Its note is still there, so no other is an edit of it.
        claims
            .iter()
            .filter(|claim| is_revised(claim))
            .for_each(|claim| earlier.pair(claim.root()));

        claims.retain(|claim| claim.stands() && earlier.is_free(claim));
        claims.sort_by_cached_key(|claim| (!is_worded_as(claim, excerpt), claim.current().order()));
        let (own, mut others): (Vec<_>, _) =
            claims.into_iter().partition(|claim| earlier.contains(claim));
        others.truncate(COPIES);
        Ok(Self { ended, own: own.into(), others })
    }

    fn pair(
        &mut self,
        source: Source<'_>,
        excerpt: &Excerpt,
        earlier: &mut EarlierClaims,
    ) -> Pairing {
        if let Some(reason) = self.ended {
            return Pairing::Skipped(reason);
        }
        let own = std::iter::from_fn(|| self.own.pop_front()).find(|claim| earlier.is_free(claim));
        let is_same_note = |claim: &&Claim| {
            earlier.is_free(claim) && (excerpt.item.is_named() || is_copy(claim, source, excerpt))
        };
        let Some(claim) = own.or_else(|| self.others.iter().find(is_same_note).cloned()) else {
            return Pairing::New;
        };
        earlier.pair(claim.root());
        let divergence = if excerpt.item.is_named() {
            Divergence::Edited
        } else if is_worded_as(&claim, excerpt) {
            Divergence::Moved
        } else {
            Divergence::Reverted
        };
        Pairing::Changed(claim, divergence)
    }
}

fn is_worded_as(claim: &Claim, excerpt: &Excerpt) -> bool {
    says(claim, &excerpt.own) || claim.current().text() == excerpt.former.as_deref()
}

/// Whether holo 0.1.0 made `claim` of this very note, though under another document's name or none.
fn is_copy(claim: &Claim, source: Source<'_>, excerpt: &Excerpt) -> bool {
    let version = claim.current();
    let origin = excerpt.origin(source);
    let here = origin.id.as_ref().and_then(|id| id.rsplit_once(':'));
    let is_same_place = match (version.place(), here) {
        // `AGENTS.md` is often a copy of the `CLAUDE.md` beside it, or its new name.
        (Some((document, line)), Some((this_document, this_line))) => {
            let is_beside = Path::new(document).parent() == Path::new(this_document).parent();
            is_beside && line == this_line
        }
        (Some(_), None) => false,
        (None, _) => true,
    };
    let format =
        version.record().and_then(|record| record.origin()).map(|origin| origin.format.as_str());
    is_same_place
        && format == Some(source.format)
        && version.scope() == excerpt.item.scope.as_ref()
        && version.text() == excerpt.former.as_deref()
}
