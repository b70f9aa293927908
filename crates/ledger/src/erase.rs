//! Destroying text for good.

use holo_claims::{Event, History, normalize};
use holo_receipts::{Kind, Record};

use crate::assess::{history, resolve};
use crate::error::{Error, Result};
use crate::revise::because;
use crate::transaction::under;
use crate::{Ledger, Shown};

impl Ledger {
    /// Destroys the text of every version of a claim, or of a question or handoff, in every file of
    /// the store. Ids, lineage and `reason` remain. Doing it again finishes an interrupted erasure.
    ///
    /// The index is rebuilt, so this takes time in proportion to the whole ledger.
    pub fn erase(&self, id: &str, reason: &str) -> Result<Shown> {
        let mut transaction = self.begin()?;
        let named = resolve(&transaction, id)?;
        let history = history(&transaction, &named)?;
        if matches!(named.kind, Some(Kind::Merge | Kind::Loss | Kind::Contradiction)) {
            return Err(Error::WrongKind {
                id: named.id,
                expected: "a claim, question or handoff",
            });
        }
        if repeats(reason, &history) {
            return Err(Error::ReasonRepeatsText);
        }
        if history.latest(Kind::Erasure).is_none() {
            transaction.append(Record::Erasure(because(reason)), under(history.root()))?;
        }
        transaction.commit()?;
        self.show(&named.id.to_string())
    }
}

fn repeats(reason: &str, history: &History) -> bool {
    let padded = |text: &str| {
        // Outside ASCII a script may have no spaces, so there a word can end anywhere.
        let words = text.chars().flat_map(|c| match c {
            c if c.is_ascii_alphanumeric() => vec![c],
            c if c.is_ascii() => vec![' '],
            c => vec![' ', c, ' '],
        });
        format!(" {} ", normalize(&words.collect::<String>()))
    };
    let mut texts = history.events().iter().filter_map(Event::text);
    texts.any(|text| padded(reason).contains(&padded(text)))
}
