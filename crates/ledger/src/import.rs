//! Bringing in many notes at once, and the rules and counts that every kind of import shares.

use std::collections::BTreeMap;

use holo_chain::Refs;
use holo_claims::{Event, State};
use holo_identity::Digest;
use holo_notes::Resolver;
use holo_receipts::proposal::Change;
use holo_receipts::{Claim, Kind, Record, Scope, Verdict};
use holo_store::Tag;
use serde::Serialize;

use crate::assess::load;
use crate::error::{Error, Result};
use crate::mentions::Resolved;
use crate::origin::OriginKey;
use crate::proposal::{Drafted, Stage};
use crate::remember::{Precedent, precedent};
use crate::transaction::{Transaction, under};
use crate::{Difference, Grounds, Ledger, view};

/// Enough to see that a file is being read as meant, whatever its size.
const PREVIEWED: usize = 20;

pub(crate) const REMEMBERED: &str = "already remembered";
pub(crate) const DISOWNED: &str = "corrected or retracted before";
pub(crate) const ERASED: &str = "erased before";

/// One item of a source, on its way to becoming a claim.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Note {
    /// Where in the source it stands, for errors: `line 7`.
    pub place: String,
    /// What it says.
    pub text: String,
    /// Where to file it.
    pub scope: Option<Scope>,
    /// What it rests on.
    pub grounds: Grounds,
}

/// How to import.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of its own")]
pub struct Import {
    /// Check and count, but write nothing.
    pub dry_run: bool,
    /// Do not cite what the notes mention.
    pub no_cite: bool,
    /// File everything under this scope, in front of the source's own.
    pub scope: Option<Scope>,
    /// Write to the private log only, which is never sent.
    pub private: bool,
    /// Take a document for the whole truth, and retract the notes that have left it.
    pub prune: bool,
}

/// What an import did, or in a dry run would do.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// How many items added something to the ledger.
    pub imported: u64,
    /// How many corrections came with them.
    pub corrections: u64,
    /// How many retractions came with them.
    pub retractions: u64,
    /// How many of the source's checks came with them.
    pub verdicts: u64,
    /// How many items became proposals instead, because a guard covers them.
    pub proposed: u64,
    /// How many things were left out.
    pub skipped: u64,
    /// How many were left out for each reason.
    pub skipped_by: BTreeMap<&'static str, u64>,
    /// Whether it went to the private log.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// The claims from an earlier import of the document that no longer stand in it as they did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// In a dry run: the first few entries that would be written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preview: Vec<Previewed>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

/// An entry that a dry run would have written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Previewed {
    /// Its kind, as in a history.
    pub kind: &'static str,
    /// What it says; for a retraction, why.
    pub text: String,
    /// Where it would be filed.
    pub scope: Option<Scope>,
    /// What it would cite.
    pub citations: Vec<String>,
}

impl Import {
    /// Where something goes that the source files under `own`.
    pub(crate) fn filed(&self, own: Option<Scope>) -> Result<Option<Scope>> {
        let (Some(outer), Some(inner)) = (&self.scope, &own) else {
            return Ok(own.or_else(|| self.scope.clone()));
        };
        let joined = format!("{outer}/{inner}").parse::<Scope>();
        joined.map(Some).map_err(|error| holo_identity::JsonError::Shape(error.to_string()).into())
    }
}

impl Imported {
    /// Counts one thing as left out.
    pub fn skip(&mut self, reason: &'static str) {
        self.skipped += 1;
        *self.skipped_by.entry(reason).or_default() += 1;
    }

    /// Counts one item by its outcome.
    pub(crate) fn count(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Imported => self.imported += 1,
            Outcome::Proposed => self.proposed += 1,
            Outcome::Skipped(reason) => self.skip(reason),
        }
    }

    pub(crate) fn note(&mut self, written: &Event, how: &Import) {
        let Some(record) = written.record() else { return };
        self.corrections += u64::from(matches!(record, Record::Correction(_)));
        self.retractions += u64::from(matches!(record, Record::Retraction(_)));
        self.verdicts += u64::from(matches!(record, Record::Verdict(_)));
        if how.dry_run && self.preview.len() < PREVIEWED {
            self.preview.push(Previewed {
                kind: view::kind_of(written),
                text: record.text().or(record.reason()).unwrap_or_default().to_owned(),
                scope: record.scope().cloned(),
                citations: record.citations().iter().map(ToString::to_string).collect(),
            });
        }
    }
}

/// What became of one item.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Imported,
    Proposed,
    Skipped(&'static str),
}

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
        mut drafted: Drafted,
        origin: Digest,
    ) -> Result<(Outcome, Option<Event>)> {
        drafted.proposal.origin = Some(origin);
        drafted.private = self.how.private && drafted.root.is_none();
        if self.transaction.demand(&drafted).is_none() {
            let written = self.transaction.write(&drafted)?;
            if let Some(written) = &written {
                self.tally.note(written, self.how);
            }
            return Ok((Outcome::Imported, written));
        }
        let earlier = self.transaction.tagged(Tag::Origin(origin))?;
        if earlier.iter().any(|it| it.is(Kind::Proposal) && it.record().is_none()) {
            return Ok((Outcome::Skipped(ERASED), None));
        }
        Ok(match self.transaction.file(drafted)?.0.decided() {
            Stage::Rejected => (Outcome::Skipped("proposed and rejected before"), None),
            _ => (Outcome::Proposed, None),
        })
    }

    /// Skips an item because of `version`, and ties the two by a verdict, which changes no status.
    /// Otherwise erasing that claim would let the next import bring its text back. The tie is of
    /// use to this copy alone, so it is private wherever it can be.
    pub(crate) fn defer_to(
        &mut self,
        version: &Event,
        origin: Digest,
        reason: &'static str,
    ) -> Result<Outcome> {
        let root = version.roots()[0];
        let is_tied = version.refs.origin == Some(origin)
            || self.transaction.tagged(Tag::Origin(origin))?.iter().any(|it| it.roots()[0] == root);
        if !is_tied {
            let assessment = self.ledger.assess(load(&self.transaction, [root])?);
            let status = view::of_version(&assessment, version.id)?.status;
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

    fn add_note(&mut self, note: Note) -> Result<Outcome> {
        let Note { text, scope: own_scope, grounds, .. } = note;
        let origin = self.key.digest(own_scope.as_ref(), &text);
        let scope = self.how.filed(own_scope.clone())?;
        match precedent(&self.transaction, &text, scope.as_ref())? {
            Precedent::Live(version) => return self.defer_to(&version, origin, REMEMBERED),
            Precedent::Disowned(by) => return self.defer_to(&by, origin, DISOWNED),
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
        let drafted = Drafted::new(Change::Remember(claim), None, Vec::new());
        Ok(self.write(drafted.depending_on(depends), origin)?.0)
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
