//! Bringing in many notes at once: all of them, or none.

use std::collections::BTreeMap;

use holo_chain::Refs;
use holo_claims::normalize;
use holo_identity::Digest;
use holo_receipts::{Claim, Record, Scope};
use holo_store::Tag;
use serde::Serialize;

use crate::error::Result;
use crate::remember::{Precedent, precedent};
use crate::transaction::Transaction;
use crate::{Grounds, Ledger};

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
pub struct Import {
    /// Check and count, but write nothing.
    pub dry_run: bool,
    /// Do not cite what the notes mention.
    pub no_cite: bool,
}

/// The reply to [`Ledger::import`].
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// How many notes became claims.
    pub imported: u64,
    /// How many did not.
    pub skipped: u64,
    /// How many were skipped for each reason.
    pub skipped_by: BTreeMap<&'static str, u64>,
    /// What the writer should know.
    pub warnings: Vec<String>,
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
        let mut transaction = self.begin()?;
        let mut tally = Imported::default();
        for note in notes {
            let mut note = note?;
            let place = std::mem::take(&mut note.place);
            match self.import_note(&mut transaction, note, how).map_err(|error| error.at(place))? {
                None => tally.imported += 1,
                Some(reason) => {
                    tally.skipped += 1;
                    *tally.skipped_by.entry(reason).or_default() += 1;
                }
            }
        }
        if !how.dry_run {
            tally.warnings = transaction.commit()?;
        }
        Ok(tally)
    }

    /// Returns why the note was skipped, if it was.
    fn import_note(
        &self,
        transaction: &mut Transaction<'_>,
        Note { text, scope, grounds, .. }: Note,
        how: &Import,
    ) -> Result<Option<&'static str>> {
        let origin = origin(scope.as_ref(), &text);
        match precedent(transaction, &text, scope.as_ref())? {
            Precedent::Live(_) => return Ok(Some("already remembered")),
            Precedent::Disowned(_) => return Ok(Some("corrected or retracted before")),
            Precedent::None if transaction.has(Tag::Origin(origin))? => {
                return Ok(Some("erased before"));
            }
            Precedent::None => {}
        }
        let mut binding = self.capture(&grounds)?;
        if !(grounds.exact || how.no_cite) {
            self.cite_mentions(&mut binding, &text);
        }
        let depends = self.dependencies(transaction, &grounds.depends)?;
        let claim = Claim {
            citations: binding.citations,
            expires: binding.expires,
            origin: None,
            scope,
            text,
        };
        transaction.append(
            Record::Claim(claim),
            Refs { depends, origin: Some(origin), ..Refs::default() },
        )?;
        Ok(None)
    }
}

/// Identifies a note that has no id of its own. It outlives erasure, which is its purpose.
fn origin(scope: Option<&Scope>, text: &str) -> Digest {
    let key = format!("{}\n{}", scope.map_or("", Scope::as_str), normalize(text));
    Digest::tagged("holo/origin/note", key.as_bytes())
}
