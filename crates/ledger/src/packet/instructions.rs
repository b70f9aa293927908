//! The notes that an agent has already read in its instruction files, such as `CLAUDE.md`.

use std::collections::HashSet;
use std::path::PathBuf;

use holo_claims::{Claim, fold_case};
use holo_notes::markdown::{self, Lines};
use holo_receipts::Record;

use crate::view::ClaimView;

/// The notes of some instruction files. A usable claim that says the same need not be told again.
#[derive(Debug, Clone, Default)]
pub struct Instructions(HashSet<String>);

impl Instructions {
    /// The notes in those of `files` that can be read.
    pub fn read(files: &[PathBuf]) -> Self {
        let texts = files.iter().filter_map(|file| holo_notes::read_document(file));
        let notes = texts.flat_map(|text| markdown::split(&text, Lines::Joined).list);
        let wordings = notes.flat_map(|note| note.former.into_iter().chain([note.text]));
        Self(wordings.map(|text| fold_case(&text)).collect())
    }

    /// Whether they say what `claim` does.
    pub fn say(&self, claim: &ClaimView) -> bool {
        self.have(claim.text.as_deref(), claim.scope.is_none() || claim.origin.is_some())
    }

    pub(super) fn say_version(&self, claim: &Claim, version: holo_chain::EntryId) -> bool {
        claim.history().event(version).is_some_and(|version| {
            let is_imported = version.record().and_then(Record::origin).is_some();
            self.have(version.text(), version.scope().is_none() || is_imported)
        })
    }

    /// A scope that a person chose may change what the words mean. An import's is only the heading.
    fn have(&self, text: Option<&str>, is_scope_implied: bool) -> bool {
        is_scope_implied
            && !self.0.is_empty()
            && text.is_some_and(|text| self.0.contains(&fold_case(text)))
    }
}
