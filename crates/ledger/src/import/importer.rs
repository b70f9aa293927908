//! An import under way, and the rules that every kind of import shares.

use std::collections::HashMap;

use holo_chain::Refs;
use holo_claims::{Event, State};
use holo_identity::Digest;
use holo_notes::{Bound, Resolver, Text};
use holo_receipts::proposal::Change;
use holo_receipts::{Citation, Claim, Kind, Record, Verdict};
use holo_store::Tag;

use super::item::Item;
use super::options::{Import, Note};
use super::origin::OriginKey;
use super::report::{DISOWNED, ERASED, Imported, Outcome, REMEMBERED};
use crate::claims::Binding;
use crate::error::Result;
use crate::read::{Precedent, load_claims, precedent_for, under, version_view};
use crate::view::Stage;
use crate::write::{PlannedChange, Transaction};
use crate::{Error, Ledger};

/// What the notes of a document name, by each note's headings and text.
pub(crate) type Resolved = HashMap<(Vec<String>, String), Bound>;

/// An import under way. It holds the write lock, and writes nothing unless finished.
pub(crate) struct Importer<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(crate) transaction: Transaction<'a>,
    pub(crate) how: &'a Import,
    pub(crate) tally: Imported,
    pub(crate) key: OriginKey,
    /// Finds what the notes name, as seen from `folder`, unless that is `resolved` already.
    pub(crate) resolver: Resolver<'a>,
    pub(crate) folder: String,
    pub(crate) resolved: Resolved,
}

impl Ledger {
    /// Imports a stream of notes in one commit. The first bad one is named, and nothing is imported.
    ///
    /// A note that was imported before is skipped, also if it has since been corrected or erased.
    pub fn import(
        &self,
        notes: impl IntoIterator<Item = Result<Note>>,
        how: &Import,
    ) -> Result<Imported> {
        let mut importer = Importer::begin(self, how)?;
        for note in notes {
            let mut note = note?;
            let place = std::mem::take(&mut note.place);
            let outcome = importer.add_note(note).map_err(|error| error.at(place))?;
            importer.tally.count(outcome);
        }
        importer.finish()
    }

    /// Resolves the notes of a document together, history included. Hold no lock for this.
    pub(crate) fn resolve_notes<'a>(
        &self,
        document: Option<&str>,
        items: impl Iterator<Item = &'a Item>,
        how: &Import,
    ) -> Resolved {
        let items: Vec<_> = items.filter(|item| item.is_local && !how.no_cite).collect();
        let folder = self.folder();
        let text = |item: &&'a Item| Text {
            text: item.first_text(),
            folder: &folder,
            headings: &item.headings,
        };
        let texts: Vec<_> = items.iter().map(text).collect();
        let bound = Resolver::new(&self.workspace).bind_older(&texts, document);
        texts.iter().map(|text| (text.headings.to_vec(), text.text.to_owned())).zip(bound).collect()
    }
}

impl<'a> Importer<'a> {
    pub(crate) fn begin(ledger: &'a Ledger, how: &'a Import) -> Result<Self> {
        let tally = Imported { private: how.private, ..Imported::default() };
        let (resolver, folder) = (Resolver::new(&ledger.workspace), ledger.folder());
        let transaction = ledger.begin()?;
        let (key, resolved) = (OriginKey::of(ledger), Resolved::new());
        Ok(Self { ledger, transaction, how, tally, key, resolver, folder, resolved })
    }

    pub(crate) fn finish(mut self) -> Result<Imported> {
        self.tally.warnings = if self.how.dry_run {
            self.transaction.warnings
        } else {
            self.key.save()?;
            self.transaction.commit()?
        };
        Ok(self.tally)
    }

    /// Writes a change to the item `origin`, or proposes it if a guard covers it.
    pub(crate) fn write(
        &mut self,
        mut planned: PlannedChange,
        origin: Digest,
    ) -> Result<(Outcome, Option<Event>)> {
        planned.proposal.origin = Some(origin);
        planned.private = self.how.private && planned.root.is_none();
        if self.transaction.guard_on(&planned).is_none() {
            let written = self.transaction.write(&planned)?;
            if let Some(written) = &written {
                self.tally.note(written, self.how);
            }
            return Ok((Outcome::Imported, written));
        }
        let earlier = self.transaction.tagged(Tag::Origin(origin))?;
        if earlier.iter().any(|event| event.is(Kind::Proposal) && event.record().is_none()) {
            return Ok((Outcome::Skipped(ERASED), None));
        }
        Ok(match self.transaction.file_proposal(planned)?.0.decided() {
            Stage::Rejected => (Outcome::Skipped("proposed and rejected before"), None),
            _ => (Outcome::Proposed, None),
        })
    }

    /// Skips an item because of `version`, and ties the two by a verdict, which changes no status.
    /// Otherwise erasing that claim would let the next import bring its text back. The tie is of
    /// use to this copy alone, so it is private wherever it can be.
    pub(crate) fn skip_because_of(
        &mut self,
        version: &Event,
        origin: Digest,
        reason: &'static str,
    ) -> Result<Outcome> {
        let root = version.roots()[0];
        let is_tied = version.refs.origin == Some(origin)
            || self
                .transaction
                .tagged(Tag::Origin(origin))?
                .iter()
                .any(|event| event.roots()[0] == root);
        if !is_tied {
            let assessment = self.ledger.assess(load_claims(&self.transaction, [root])?);
            let status = version_view(&assessment, version.id)?.status;
            let refs = Refs { about: vec![version.id], origin: Some(origin), ..under(root) };
            let tie = Record::Verdict(Verdict::from(status));
            match self.transaction.append_private(tie.clone(), refs.clone()) {
                Err(Error::Store(holo_store::Error::NoPrivateLog)) => {
                    self.transaction.append(tie, refs)
                }
                written => written,
            }?;
        }
        Ok(Outcome::Skipped(reason))
    }

    /// What an imported `text` names, unless the import is not to cite.
    pub(crate) fn named_in(&self, text: &str, headings: &[String]) -> Bound {
        if self.how.no_cite {
            return Bound::default();
        }
        self.resolver.bind(Text { text, folder: &self.folder, headings })
    }

    /// The citations for `text`, which is a version of `item`.
    pub(crate) fn cite(&self, item: &Item, text: &str) -> Vec<Citation> {
        let resolved = self.resolved.get(&(item.headings.clone(), text.to_owned())).cloned();
        let named = resolved.unwrap_or_else(|| self.named_in(text, &item.headings));
        let mut binding = Binding::default();
        self.ledger.cite_mentions(&mut binding, named);
        binding.citations
    }

    fn add_note(&mut self, note: Note) -> Result<Outcome> {
        let Note { text, scope: own_scope, grounds, .. } = note;
        let origin = self.key.digest(own_scope.as_ref(), &text);
        let scope = self.how.filed(own_scope.clone())?;
        match precedent_for(&self.transaction, &text, scope.as_ref())? {
            Precedent::Live(version) => return self.skip_because_of(&version, origin, REMEMBERED),
            Precedent::Disowned(by) => return self.skip_because_of(&by, origin, DISOWNED),
            Precedent::None => {}
        }
        if let Some(reason) =
            ended(&self.key.claims_saying(&self.transaction, own_scope.as_ref(), &text)?)
        {
            return Ok(Outcome::Skipped(reason));
        }
        let mut binding = self.ledger.capture(&grounds)?;
        if !grounds.exact {
            self.ledger.cite_mentions(&mut binding, self.named_in(&text, &[]));
            self.ledger.cite_as_stated(&mut binding, &text, None);
        }
        let depends = self.ledger.dependencies(&self.transaction, &grounds.depends)?;
        let claim = Claim {
            citations: binding.citations,
            expires: binding.expires,
            origin: None,
            scope,
            text,
        };
        let planned = PlannedChange::new(Change::Remember(claim), None, Vec::new());
        Ok(self.write(planned.depending_on(depends), origin)?.0)
    }
}

/// Why an item must stay out in every scope, if someone here put an end to one of its `claims`.
pub(crate) fn ended(claims: &[holo_claims::Claim]) -> Option<&'static str> {
    let erased = claims.iter().any(|claim| matches!(claim.state(), State::Erased(_)));
    erased.then_some(ERASED).or(claims.iter().any(is_revised).then_some(DISOWNED))
}

/// Whether a correction or retraction that stands was made here, and not by an import.
pub(crate) fn is_revised(claim: &holo_claims::Claim) -> bool {
    claim.live().any(|version| version.refs.origin.is_none() && version.id != claim.root())
}
