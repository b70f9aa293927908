//! A transaction: the write lock, and the one function through which new entries are appended.

use std::ops::Deref;

use holo_chain::{Draft, EntryId, Refs};
use holo_claims::Event;
use holo_evidence::Unshared;
use holo_permits::Authorization;
use holo_receipts::proposal::Review;
use holo_receipts::{Body, Provenance, Record, WorkspacePath};
use holo_store::{Snapshot, Writer};

use super::backing::{Backed, Backing};
use crate::error::{ProposalError, Result};
use crate::read::{ignored_file, version_view};
use crate::trust::{Guards, REVIEWED_UNDER, guarded_as, needs_review};
use crate::view::Written;
use crate::{Error, Ledger};

/// The write lock. What is appended can be read at once, and is lost unless committed.
pub(crate) struct Transaction<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(crate) writer: Writer,
    pub(crate) by: Provenance,
    pub(crate) backing: Backing,
    /// Read under the lock, so a guard set before it was taken is never missed.
    pub(crate) guards: Guards,
    /// While a proposal is applied: the authority that its entries are written on.
    pub(crate) permitted: Option<Authorization>,
    pub(crate) warnings: Vec<String>,
    unshared: Unshared<'a>,
}

impl Ledger {
    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        let by = self.provenance();
        let writer = self.store.write(self.fresh_strand())?;
        let (backing, guards, warnings) = (Backing::default(), self.guards()?, Vec::new());
        let (permitted, unshared) = (None, self.workspace.unshared());
        Ok(Transaction { ledger: self, writer, by, backing, guards, permitted, warnings, unshared })
    }
}

impl Backed<'_> {
    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        let Review { approval_reference, reviewer } = &self.backing.review;
        for (place, text) in [("reviewer", reviewer), ("approval reference", approval_reference)] {
            text.iter().try_for_each(|text| self.ledger.screen_text(place, text))?;
        }
        let mut transaction = self.ledger.begin()?;
        transaction.backing = self.backing.clone();
        Ok(transaction)
    }
}

impl Transaction<'_> {
    /// Appends to the shared log, unless the entry speaks of a private one, or rests on the content
    /// of a file that git ignores. The latter makes a new claim private, and is refused for a
    /// shared one, which other copies would never see the end of.
    pub(crate) fn append(&mut self, record: Record, refs: Refs) -> Result<Event> {
        let Some(path) = self.ignored_file(&record) else {
            let event = self.writer.append(self.draft(record, refs)?)?;
            self.warn_of_review(&event);
            return Ok(event);
        };
        match refs.roots.first() {
            Some(&root) if !self.is_private(root)? => return Err(Error::IgnoredEvidence(path)),
            Some(_) => {}
            None => self.warn_of_privacy(&path),
        }
        self.append_private(record, refs).map_err(|error| match error {
            Error::Store(holo_store::Error::NoPrivateLog) => Error::IgnoredEvidence(path),
            other => other,
        })
    }

    pub(crate) fn append_private(&mut self, record: Record, refs: Refs) -> Result<Event> {
        Ok(self.writer.append_private(self.draft(record, refs)?)?)
    }

    /// The first file that git ignores and whose content `record` rests on.
    pub(crate) fn ignored_file(&mut self, record: &Record) -> Option<WorkspacePath> {
        ignored_file(record, &mut self.unshared)
    }

    fn warn_of_privacy(&mut self, path: &WorkspacePath) {
        let warning =
            format!("git does not carry {path}, so what rests on it is private, and is never sent");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn warn_of_review(&mut self, event: &Event) {
        let is_guarded = || REVIEWED_UNDER.iter().any(|&action| self.guards.on(action).is_some());
        if event.kind.is_some_and(needs_review) && self.permitted.is_none() && is_guarded() {
            self.warn_of_approval(event.id);
        }
    }

    pub(crate) fn warn_of_approval(&mut self, id: EntryId) {
        self.warnings.push(format!(
            "guards are set, so this bears on no packet until a person runs \
             `holo proposal approve {id:.8}`"
        ));
    }

    fn draft(&self, record: Record, mut refs: Refs) -> Result<Draft> {
        self.ledger.screen(&record)?;
        let guard = guarded_as(record.kind(), &refs).and_then(|action| self.guards.on(action));
        match (&self.permitted, guard) {
            (Some(authorization), _) => refs.permit = Some(authorization.permit()),
            (None, Some(guard)) => return Err(ProposalError::PermitRequired(guard.action).into()),
            (None, None) => {}
        }
        let sources = &self.ledger.sources;
        let mut body = Body::new(self.by.clone(), record, sources.random());
        let review = &self.backing.review;
        body.review = (*review != Review::default()).then(|| review.clone().into());
        Ok(body.draft(refs, sources.now())?)
    }

    /// Commits, and returns what the writer should be told.
    pub(crate) fn commit(self) -> Result<Vec<String>> {
        Ok(self.commit_and_read()?.0)
    }

    /// The same, keeping the view for reading that other hosts need not wait for.
    pub(crate) fn commit_and_read(mut self) -> Result<(Vec<String>, Option<Snapshot>)> {
        let (mended, view) = self.writer.commit_and_read()?;
        self.warnings.extend(mended.iter().map(ToString::to_string));
        Ok((self.warnings, view))
    }

    /// Commits, and reports how `version` then stands.
    pub(crate) fn finish(self, version: &Event, auto_cited: Vec<String>) -> Result<Written> {
        Ok(self.finish_all(vec![(version.clone(), auto_cited)])?.remove(0))
    }

    /// The same for several versions, each with what was cited for it unasked.
    pub(crate) fn finish_all(self, versions: Vec<(Event, Vec<String>)>) -> Result<Vec<Written>> {
        let roots = versions.iter().map(|(version, _)| version.roots()[0]);
        let claims = self.ledger.load(&self, roots)?;
        let (ledger, mut warnings) = (self.ledger, self.commit()?);
        let assessment = ledger.assess(claims);
        let written = |(version, auto_cited): (Event, _)| {
            let claim = version_view(&assessment, version.id)?;
            Ok(Written { claim, auto_cited, warnings: std::mem::take(&mut warnings) })
        };
        versions.into_iter().map(written).collect()
    }
}

impl Deref for Transaction<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.writer
    }
}
