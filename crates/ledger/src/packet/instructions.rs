//! The notes that an agent has already read in its instruction files, such as `CLAUDE.md`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use holo_chain::EntryId;
use holo_claims::{Claim, fold_case};
use holo_notes::markdown::{self, Lines};
use holo_receipts::Record;

use crate::view::ClaimView;

/// A note ends with its own words, whatever heading or table cell is put before them.
const LAST_WORDS: usize = 3;

/// The notes of some instruction files. A usable claim that says the same need not be told again.
#[derive(Debug, Clone, Default)]
pub struct Instructions {
    documents: Vec<String>,
    lower_case: String,
    /// Splitting takes longer than a hook otherwise runs, so it waits for a text that may be there.
    notes: OnceLock<HashSet<String>>,
}

impl Instructions {
    /// Those of `files` that can be read.
    pub fn read(files: &[PathBuf]) -> Self {
        let documents: Vec<_> =
            files.iter().filter_map(|file| holo_notes::read_document(file)).collect();
        Self { lower_case: documents.join("\n").to_lowercase(), documents, notes: OnceLock::new() }
    }

    /// Whether they say what `claim` does.
    pub fn say(&self, claim: &ClaimView) -> bool {
        self.have(claim.text.as_deref(), claim.scope.is_none() || claim.origin.is_some())
    }

    pub(super) fn say_version(&self, claim: &Claim, version: EntryId) -> bool {
        claim.history().event(version).is_some_and(|version| {
            let is_imported = version.record().and_then(Record::origin).is_some();
            self.have(version.text(), version.scope().is_none() || is_imported)
        })
    }

    /// A scope that a person chose may change what the words mean. An import's is only the heading.
    fn have(&self, text: Option<&str>, is_scope_implied: bool) -> bool {
        let Some(text) = text.filter(|_| is_scope_implied) else { return false };
        let words = text.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.take(LAST_WORDS).all(|word| self.lower_case.contains(&word.to_lowercase()))
            && self.notes().contains(&fold_case(text))
    }

    fn notes(&self) -> &HashSet<String> {
        self.notes.get_or_init(|| {
            let notes =
                self.documents.iter().flat_map(|text| markdown::split(text, Lines::Joined).list);
            let wordings = notes.flat_map(|note| note.former.into_iter().chain([note.text]));
            wordings.map(|text| fold_case(&text)).collect()
        })
    }
}
