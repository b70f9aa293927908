//! Importing a document, and bringing the ledger back into agreement with it after it has changed.
//!
//! Each note is paired with the claim that an earlier import made of it, if there is one. The
//! claims that are left over have left the document.

mod earlier_claims;
mod pairing;

use earlier_claims::EarlierClaims;
use holo_claims::{Claim, Event};
use holo_receipts::proposal::Change;
use holo_receipts::{Cause, Correction, Origin, Retraction};
use pairing::Pairing;

use super::adopt::reason_to_skip;
use super::difference::{Difference, Divergence, Remedy};
use super::excerpt::{Document, Excerpt, Source};
use super::importer::{Importer, is_revised};
use super::options::Import;
use super::report::{DISOWNED, Imported, Outcome, REMEMBERED};
use crate::Ledger;
use crate::error::Result;
use crate::read::{Precedent, precedent_for};
use crate::view::MOVED;
use crate::write::PlannedChange;

impl Ledger {
    /// Imports `document`, which is in `format`, in one commit.
    ///
    /// A note that was moved or edited since the last import corrects its claim, unless that was
    /// revised or erased here. A claim whose note has left is named among the differences.
    pub fn adopt_document(
        &self,
        format: &str,
        document: Document,
        how: &Import,
    ) -> Result<Imported> {
        let Document { name, is_whole, excerpts } = document;
        let resolved =
            self.resolve_notes(name.as_deref(), excerpts.iter().map(|excerpt| &excerpt.item), how);
        let mut importer = Importer { resolved, ..Importer::begin(self, how)? };
        let source = Source { format, name: name.as_deref() };
        let mut fit = Vec::new();
        for mut excerpt in excerpts {
            match importer.admit(&mut excerpt) {
                Ok(()) => fit.push(excerpt),
                Err(error) => importer.tally.skip(reason_to_skip(error)?),
            }
        }

        let mut earlier = EarlierClaims::load(&importer.transaction, source, how)?;
        let pairings = pairing::pair(&importer, source, &fit, &mut earlier)?;
        for (excerpt, pairing) in fit.iter().zip(pairings) {
            let outcome = importer.settle(source, excerpt, pairing);
            let outcome = outcome.or_else(|error| reason_to_skip(error).map(Outcome::Skipped))?;
            importer.tally.count(outcome);
        }
        if is_whole {
            earlier.rest().try_for_each(|claim| importer.note_departure(source, &claim))?;
        }
        importer.finish()
    }
}

impl Importer<'_> {
    /// Files `excerpt` under the import's scope, and refuses it if it may not be written.
    fn admit(&self, excerpt: &mut Excerpt) -> Result<()> {
        excerpt.item.scope = self.how.filed(excerpt.item.scope.take())?;
        self.ledger.screen_text("id", &excerpt.item.name())?;
        self.ledger.screen_text("text", excerpt.text())
    }

    fn settle(
        &mut self,
        source: Source<'_>,
        excerpt: &Excerpt,
        pairing: Pairing,
    ) -> Result<Outcome> {
        let digest = excerpt.digest(source, &self.key);
        let (claim, divergence) = match pairing {
            Pairing::Live(version) => return self.skip_because_of(&version, digest, REMEMBERED),
            Pairing::Disowned(by) => return self.skip_because_of(&by, digest, DISOWNED),
            Pairing::Skipped(reason) => return Ok(Outcome::Skipped(reason)),
            Pairing::New => return self.add(source, excerpt),
            Pairing::Changed(claim, divergence) => (claim, divergence),
        };
        if is_revised(&claim) {
            return self.skip_because_of(claim.current(), digest, DISOWNED);
        }
        // An earlier wording may only mean an earlier copy of the file.
        let outcome = if divergence == Divergence::Reverted && !self.how.prune {
            Outcome::Skipped(REMEMBERED)
        } else {
            self.correct(source, excerpt, &claim, divergence)?
        };
        let difference =
            Difference::new(&claim, divergence, Remedy::of(outcome, Remedy::Corrected));
        self.tally.differences.push(difference.now(excerpt));
        Ok(outcome)
    }

    fn add(&mut self, source: Source<'_>, excerpt: &Excerpt) -> Result<Outcome> {
        let (item, text, digest) =
            (&excerpt.item, excerpt.text(), excerpt.digest(source, &self.key));
        // The document may say it twice.
        if let Precedent::Live(version) =
            precedent_for(&self.transaction, text, item.scope.as_ref())?
        {
            return self.skip_because_of(&version, digest, REMEMBERED);
        }
        let claim = holo_receipts::Claim {
            citations: self.cite(item, text),
            expires: item.expires,
            origin: Some(excerpt.origin(source).into()),
            scope: item.scope.clone(),
            text: text.to_owned(),
        };
        Ok(self.write(PlannedChange::new(Change::Remember(claim), None, Vec::new()), digest)?.0)
    }

    fn correct(
        &mut self,
        source: Source<'_>,
        excerpt: &Excerpt,
        claim: &Claim,
        divergence: Divergence,
    ) -> Result<Outcome> {
        let (item, text) = (&excerpt.item, excerpt.text());
        let is_moved = divergence == Divergence::Moved;
        // Moving a note does not look at it again, so one that is stale has to stay so.
        let binding = claim.bindings(claim.current()).next().filter(|binding| {
            is_moved && binding.is_checkable() && earlier_claims::says(claim, &excerpt.own)
        });
        let correction = Correction {
            // Not `Changed`: no checkout is to be offered what the source has given up.
            cause: Cause::Wrong,
            citations: binding
                .map_or_else(|| self.cite(item, text), |binding| binding.citations().to_vec()),
            expires: binding.map_or(item.expires, Event::expires),
            origin: Some(excerpt.origin(source).into()),
            reason: if is_moved {
                MOVED.to_owned()
            } else {
                format!("updated at the source ({})", source.format)
            },
            scope: item.scope.clone(),
            text: text.to_owned(),
        };
        let depends = binding.map(|binding| binding.refs.depends.clone()).unwrap_or_default();
        let planned = replacing(claim, Change::Correct(correction)).depending_on(depends);
        Ok(self.write(planned, excerpt.digest(source, &self.key))?.0)
    }

    /// Names a claim whose note has left the document, and retracts it if the import prunes.
    fn note_departure(&mut self, source: Source<'_>, claim: &Claim) -> Result<()> {
        let mut remedy = Remedy::Kept;
        if let Some(digest) = claim.current().refs.origin.filter(|_| self.how.prune) {
            let earlier = claim.current().record().and_then(|record| record.origin());
            let retraction = Retraction {
                cause: None,
                origin: earlier.map(|origin| Origin { time: None, ..origin.clone() }.into()),
                reason: format!("no longer in {}", source.name.unwrap_or("the source")),
            };
            let (outcome, _) = self.write(replacing(claim, Change::Retract(retraction)), digest)?;
            remedy = Remedy::of(outcome, Remedy::Retracted);
            self.tally.proposed += u64::from(remedy == Remedy::Proposed);
        }
        self.tally.differences.push(Difference::new(claim, Divergence::Left, remedy));
        Ok(())
    }
}

fn replacing(claim: &Claim, change: Change) -> PlannedChange {
    PlannedChange::new(change, Some(claim.root()), claim.live().map(|version| version.id).collect())
}
