//! Carries a claim's citations, dependencies and expiry over to its next version.

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_evidence::Cited;
use holo_receipts::{Citation, Finding, Status};
use holo_store::Snapshot;
use jiff::Timestamp;

use super::agreement::refuse_disagreement;
use super::grounds::{Binding, Dropped, Grounds};
use super::json_text::prose_of;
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
        let wording = claim.wording(version);
        let before = claim.bindings(wording).next().unwrap_or(wording);
        let old_text = wording.text().unwrap_or_default();
        if grounds.exact {
            for old in before.citations() {
                if !binding.citations.iter().any(|given| is_same_place(given, old)) {
                    binding.warn_of_dropped(&old.to_string(), Dropped::Unasked);
                }
            }
        } else {
            if grounds.captured.is_none() {
                let mut named = self.named_in(text);
                let [old, new] =
                    [old_text, text].map(|text| prose_of(text).unwrap_or_else(|| text.to_owned()));
                self.carry_over(binding, grounds, before, [&old, &new], &mut named.citations)?;
                self.cite_mentions(binding, named);
            }
            if text == old_text {
                refuse_disagreement(binding, text, before)?;
            } else {
                self.cite_as_stated(binding, text, Some((old_text, before)));
            }
            if grounds.depends.is_empty() {
                carry_dependencies(transaction, binding, grounds, before)?;
            }
            binding.expires =
                grounds.expires.or(before.expires().filter(|_| !grounds.never_expires));
        }
        transaction.warnings.append(&mut binding.warnings);
        refuse_cycle(transaction, claim.root(), &binding.depends)
    }

    /// Cites again what `before` cited, beside the evidence that is given.
    ///
    /// A given citation replaces the old one of the same place, or a wider or failing one of the
    /// same file. Each of the others stands in for one citation that fails.
    fn carry_over(
        &self,
        binding: &mut Binding,
        grounds: &Grounds,
        before: &Event,
        [old, new]: [&str; 2],
        fresh: &mut Vec<Citation>,
    ) -> Result<()> {
        let given = binding.citations.clone();
        let earlier: Vec<_> = citations_of(before).collect();
        let earlier: Vec<_> = earlier.iter().zip(self.workspace.examine(&earlier)).collect();
        let replaces = |given: &Citation, cited: &Cited<'_>, finding: &Finding| {
            let gives_way = finding.status() == Status::Stale
                || matches!(cited.citation, Citation::File { .. });
            let is_same_file = given.path().is_some() && given.path() == cited.citation.path();
            is_same_place(given, cited.citation) || gives_way && is_same_file
        };
        let is_spare = |given: &&Citation| {
            !earlier.iter().any(|(cited, finding)| replaces(given, cited, finding))
        };
        let mut spare = given.iter().filter(is_spare);
        for &(&cited, ref finding) in &earlier {
            let cite = cited.citation.to_string();
            if given.iter().any(|given| is_same_place(given, cited.citation)) {
                continue;
            }
            if given.iter().any(|given| replaces(given, &cited, finding))
                || finding.status() == Status::Stale && spare.next().is_some()
            {
                binding.warn_of_dropped(&cite, Dropped::Replaced);
                continue;
            }
            // A text that stays may not shed evidence that speaks against it.
            let may_drop = old != new || matches!(finding, Finding::Gone { .. });
            match self.recapture(binding, cited, [old, new], fresh) {
                Err(_) if grounds.keeps_stale => binding.add(cited.citation.clone()),
                Err(_) if !given.is_empty() && may_drop => {
                    binding.warn_of_dropped(&cite, Dropped::Replaced);
                }
                Err(_) if grounds.settles && may_drop && finding.status() == Status::Stale => {
                    binding.warn_of_dropped(&cite, Dropped::Gone);
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Cites the place of `cited` again, unless only the old text named it.
    fn recapture(
        &self,
        binding: &mut Binding,
        cited: Cited<'_>,
        [old, new]: [&str; 2],
        fresh: &mut Vec<Citation>,
    ) -> Result<()> {
        if let Some(mention) = as_mention(cited.citation, old) {
            return self.carry_mention(binding, (&mention, cited.commit), [old, new], fresh);
        }
        let is_unnamed = |name: &str| old.contains(name) && !new.contains(name);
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
            _ => binding.warn_of_dropped(&cite, Dropped::Unnamed),
        }
        Ok(())
    }

    /// Starts an expiry of `claim` that has passed over again, for as long as it ran.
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

/// Whether two citations are of one file, definition, value or range of lines.
fn is_same_place(one: &Citation, other: &Citation) -> bool {
    let place = |citation: &Citation| {
        if let Citation::Mention(mention) = citation {
            mention.place()
        } else {
            citation.to_string()
        }
    };
    place(one) == place(other)
}

/// Moves each dependency of `before` to the version that stands today.
fn carry_dependencies(
    snapshot: &Snapshot,
    binding: &mut Binding,
    grounds: &Grounds,
    before: &Event,
) -> Result<()> {
    for &on in &before.refs.depends {
        match successor(snapshot, on) {
            Err(Error::DependencyGone(_)) if grounds.settles => {
                binding
                    .warnings
                    .push(format!("no longer depends on {on:.8}, which does not stand"));
            }
            current => binding.depends.push(current?),
        }
    }
    Ok(())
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
