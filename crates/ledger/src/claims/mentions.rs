//! Citing what a claim's text names, so that a writer need not. `holo-notes` does the finding.

use holo_evidence::Cited;
use holo_notes::{Bound, Carried, Resolver, Text};
use holo_receipts::{Citation, Mention, Status, Subject};

use super::grounds::{Binding, Dropped};
use super::json_text::prose_of;
use crate::error::Result;
use crate::{Error, Ledger, MAX_CITATIONS};

impl Ledger {
    /// What `text` names, read from the current directory.
    pub(crate) fn named_in(&self, text: &str) -> Bound {
        let (resolver, folder) = (Resolver::new(&self.workspace), &self.folder());
        let bind = |text| resolver.bind(Text { text, folder, headings: &[] });
        let Some(prose) = prose_of(text) else { return bind(text) };
        // A program's data can be about anything. Only agreement shows that it is about this project.
        let mut named = bind(&prose);
        let cited = named.citations.iter().map(|citation| Cited { citation, commit: None });
        let mut findings = self.workspace.examine(&cited.collect::<Vec<_>>()).into_iter();
        named
            .citations
            .retain(|_| findings.next().is_some_and(|found| found.status() != Status::Stale));
        named
    }

    /// Cites what a text names, unless that adds nothing to what is cited already.
    pub(crate) fn cite_mentions(&self, binding: &mut Binding, named: Bound) {
        let Bound { mut citations, warnings, .. } = named;
        // A correction cites a value that its file does not have yet.
        let is_cited = |warning: &String| {
            citations.iter().any(|citation| warning.starts_with(&citation.to_string()))
        };
        binding.warnings.extend(warnings.into_iter().filter(|warning| !is_cited(warning)));
        if binding.citations.len() + citations.len() > MAX_CITATIONS {
            // Checking some of its values would let the claim hold while others are false.
            citations.retain(
                |cited| matches!(cited, Citation::Mention(mention) if mention.value().is_none()),
            );
            binding
                .warnings
                .push(format!("it names more than {MAX_CITATIONS} things, so no value is checked"));
        }
        for mention in citations {
            let covers = |cited: &Citation| covers(cited, &mention);
            // Nobody asked for this citation, so it is no reason to refuse the claim.
            let welcome =
                binding.citations.len() < MAX_CITATIONS && self.screen_citation(&mention).is_ok();
            if welcome && !binding.citations.iter().any(covers) {
                binding.auto_cited.push(mention.to_string());
                binding.citations.push(mention);
            }
        }
    }

    /// What takes the place of `mention` when a claim's text goes from `old` to `new`, which
    /// names `fresh`. A text that still names what is gone, or spells a value that has changed,
    /// is refused.
    pub(crate) fn carry_mention(
        &self,
        binding: &mut Binding,
        (mention, commit): (&Mention, Option<&str>),
        [old, new]: [&str; 2],
        fresh: &mut Vec<Citation>,
    ) -> Result<()> {
        let citation = Citation::Mention(mention.clone());
        let recapture = || {
            let afresh = self.workspace.recapture(Cited { citation: &citation, commit });
            afresh.map_err(|source| Error::CannotRecapture { cite: mention.place(), source })
        };
        match holo_notes::carry(mention, [old, new], fresh) {
            Carried::Replaced(by) if fresh[by] == citation => binding.add(recapture()?),
            // The same words, read from another folder, could name another file.
            Carried::Replaced(by) if old == new => {
                if let Ok(kept) = recapture() {
                    fresh.remove(by);
                    binding.add(kept);
                }
            }
            Carried::Replaced(_) => {}
            Carried::Named => binding.add(recapture()?),
            Carried::Restated(mention) => {
                binding.is_ahead = true;
                fresh.push(Citation::Mention(mention));
            }
            Carried::Dropped => binding.warn_of_dropped(&mention.place(), Dropped::Unnamed),
        }
        Ok(())
    }

    /// The current directory, from the workspace root.
    pub(crate) fn folder(&self) -> String {
        self.workspace.path(".").map(|path| path.to_string()).unwrap_or_default()
    }
}

/// The mention that a stored citation is. A path that the text names was once cited as existing.
pub(crate) fn as_mention(citation: &Citation, text: &str) -> Option<Mention> {
    if let Citation::Mention(mention) = citation {
        return Some(mention.clone());
    }
    let Citation::Exists(Subject::Path(path)) = citation else { return None };
    let mention = Mention { declared: None, path: path.clone() };
    (holo_notes::carry(&mention, [text, text], &[]) == Carried::Named).then_some(mention)
}

/// Whether `named`, which a text names, adds nothing to `cited`.
fn covers(cited: &Citation, named: &Citation) -> bool {
    if matches!(cited, Citation::Mention(_)) {
        return cited == named;
    }
    let Citation::Mention(mention) = named else {
        return cited.to_string().ends_with(&named.to_string());
    };
    match mention.declared {
        Some(_) => cited.to_string().contains(&mention.place()),
        None => cited.path() == Some(&mention.path),
    }
}
