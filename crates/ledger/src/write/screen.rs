//! Refuses text that is empty, too long or holds a credential, before it is written.

use holo_receipts::{Citation, Record};
use holo_text::credential;

use crate::error::Result;
use crate::{Error, Ledger, MAX_CITATIONS, MAX_TEXT_BYTES};

impl Ledger {
    /// Refuses a record that is empty, past a limit, or holds a credential.
    pub(crate) fn screen(&self, record: &Record) -> Result<()> {
        if record.citations().len() > MAX_CITATIONS {
            return Err(Error::TooMany("citations"));
        }
        let mut texts = vec![("text", record.text()), ("reason", record.reason())];
        texts.push(("scope", record.scope().map(holo_receipts::Scope::as_str)));
        match record {
            Record::Proposal(proposal) => {
                return proposal.change.record().iter().try_for_each(|record| self.screen(record));
            }
            Record::Handoff(handoff) => {
                texts[0].0 = "objective";
                texts.push(("next action", handoff.next.as_deref()));
                let items = [&handoff.done, &handoff.constraints, &handoff.questions];
                texts.extend(items.into_iter().flatten().map(|item| ("item", Some(item.as_str()))));
            }
            Record::Revocation(revocation) => texts.push(("reason", revocation.reason.as_deref())),
            // These have no other text, or `episode` and `authority` screened it as they read it.
            Record::Answer(_)
            | Record::Claim(_)
            | Record::Closing(_)
            | Record::Completion(_)
            | Record::Confirmation(_)
            | Record::Contradiction(_)
            | Record::Correction(_)
            | Record::Decision(_)
            | Record::Episode(_)
            | Record::Erasure(_)
            | Record::Loss(_)
            | Record::Merge(_)
            | Record::Observation(_)
            | Record::Pin(_)
            | Record::Question(_)
            | Record::Redemption(_)
            | Record::Retraction(_)
            | Record::Verdict(_)
            | Record::Verification(_) => {}
        }
        for (place, text) in texts {
            text.into_iter().try_for_each(|text| self.screen_text(place, text))?;
        }
        record.citations().iter().try_for_each(|citation| self.screen_citation(citation))
    }

    pub(crate) fn screen_citation(&self, citation: &Citation) -> Result<()> {
        // A command is shown as it is typed, so naming it would repeat the secret.
        let place =
            || citation.path().map_or("citation".into(), |_| format!("evidence in {citation}"));
        self.refuse_credential(place, &exposed(citation))
    }

    pub(crate) fn screen_text(&self, place: &'static str, text: &str) -> Result<()> {
        let is_blank =
            |c: char| c.is_whitespace() || "\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}".contains(c);
        if text.chars().all(is_blank) {
            return Err(Error::Empty(place));
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLong(place));
        }
        self.refuse_credential(|| place.to_owned(), text)
    }

    fn refuse_credential(&self, place: impl FnOnce() -> String, text: &str) -> Result<()> {
        match credential::find(text).filter(|_| !self.allows_credentials) {
            Some(kind) => Err(Error::Credential { place: place(), kind }),
            None => Ok(()),
        }
    }
}

/// All that a citation would copy into the ledger. A value is judged together with its key.
fn exposed(citation: &Citation) -> String {
    if let Citation::Check { argv, .. } = citation {
        return argv.join(" ");
    }
    match citation.key().zip(citation.captured()) {
        Some((key, value)) => format!("{key} = {value}"),
        None => citation.captured().unwrap_or_default().to_owned(),
    }
}
