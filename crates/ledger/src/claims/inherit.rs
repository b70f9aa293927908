//! Carries a claim's citations, dependencies and expiry over to its next version.

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_receipts::Citation;
use holo_store::Snapshot;
use jiff::Timestamp;

use super::agreement::refuse_disagreement;
use super::grounds::{Binding, Grounds};
use super::mentions::as_mention;
use crate::error::Result;
use crate::read::{citations_of, claim_of, refuse_cycle, resolve};
use crate::write::Transaction;
use crate::{Error, Ledger};

impl Ledger {
    /// Completes `binding` for a new `text` of `version`, taking afresh whatever was not given.
    pub(crate) fn inherit(
        &self,
        transaction: &mut Transaction<'_>,
        binding: &mut Binding,
        grounds: &Grounds,
        (claim, version): (&Claim, &Event),
        text: &str,
    ) -> Result<()> {
        binding.depends = self.dependencies(transaction, &grounds.depends)?;
        if !grounds.exact {
            let wording = claim.wording(version);
            let before = claim.bindings(wording).next().unwrap_or(wording);
            let old_text = wording.text().unwrap_or_default();
            let mut named = self.named_in(text);
            if grounds.cite.is_empty() {
                self.recapture(binding, before, [old_text, text], &mut named.citations)?;
            }
            self.cite_mentions(binding, named);
            if text == old_text {
                refuse_disagreement(binding, text, before)?;
            } else {
                self.cite_as_stated(binding, text, Some((old_text, before)));
            }
            transaction.warnings.append(&mut binding.warnings);
            if grounds.depends.is_empty() {
                let current = before.refs.depends.iter().map(|&on| successor(transaction, on));
                binding.depends = current.collect::<Result<_>>()?;
            }
            binding.expires = grounds.expires.or(before.expires());
        }
        refuse_cycle(transaction, claim.root(), &binding.depends)
    }

    /// Cites again what `before` cited, less what only the old text named.
    fn recapture(
        &self,
        binding: &mut Binding,
        before: &Event,
        [old, new]: [&str; 2],
        fresh: &mut Vec<Citation>,
    ) -> Result<()> {
        let is_unnamed = |name: &str| old.contains(name) && !new.contains(name);
        for cited in citations_of(before) {
            if let Some(mention) = as_mention(cited.citation, old) {
                self.carry_mention(binding, (&mention, cited.commit), [old, new], fresh)?;
                continue;
            }
            let (cite, path) = (cited.citation.to_string(), cited.citation.path());
            let file_name = path.and_then(|path| path.as_str().rsplit('/').next());
            let is_part = matches!(cited.citation, Citation::Symbol(_) | Citation::Value(_));
            let names_another = path.is_some_and(|path| {
                [format!("{path}::"), format!("{path}#")].iter().any(|path| new.contains(path))
            });
            match self.workspace.recapture(cited) {
                Ok(citation) if !(is_part && is_unnamed(&cite) && names_another) => {
                    binding.add(citation);
                }
                Err(source) if !is_unnamed(&cite) && !file_name.is_some_and(is_unnamed) => {
                    return Err(Error::CannotRecapture { cite, source });
                }
                _ => binding.warn_of_dropped(&cite),
            }
        }
        Ok(())
    }

    /// For a confirmation of `claim`: an expiry that has passed starts over, for as long as it ran.
    pub(crate) fn renew(&self, binding: &mut Binding, claim: &Claim) -> Option<String> {
        let now = self.sources.now();
        let lapsed = binding.expires.filter(|&at| at <= now)?;
        let events = claim.history().events();
        let set = events.iter().find(|event| event.expires() == Some(lapsed))?.written;
        let renewed = now.checked_add(lapsed.duration_since(set).abs()).unwrap_or(Timestamp::MAX);
        binding.expires = Some(renewed);
        Some(format!("it had expired, and now expires at {renewed:.0}"))
    }
}

/// The version that today stands in place of `version`.
fn successor(snapshot: &Snapshot, version: EntryId) -> Result<EntryId> {
    let claim =
        resolve(snapshot, &version.to_string()).and_then(|event| claim_of(snapshot, &event));
    match claim {
        Ok(claim) if claim.state() == State::Settled => Ok(claim.current().id),
        Err(error @ Error::Store(_)) => Err(error),
        _ => Err(Error::DependencyGone(version)),
    }
}
