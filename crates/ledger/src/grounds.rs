//! Turns what a writer offers in support of a claim into what is stored.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_evidence::Request;
use holo_receipts::Citation;
use holo_store::Snapshot;
use jiff::Timestamp;

use crate::agreement::refuse_disagreement;
use crate::assess::{self, cited, resolve};
use crate::error::{Error, Result};
use crate::mentions::as_mention;
use crate::transaction::Transaction;
use crate::{Ledger, MAX_CITATIONS};

/// What a claim is to rest on.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Grounds {
    /// The evidence to capture now.
    pub cite: Vec<Request>,
    /// The ids of the versions that must stand.
    pub depends: Vec<String>,
    /// When it stops holding.
    pub expires: Option<Timestamp>,
    /// Use only what is given here: nothing the text mentions, and nothing from an earlier version.
    pub exact: bool,
}

/// Grounds as they are stored.
#[derive(Debug, Clone, Default)]
pub(crate) struct Binding {
    pub(crate) citations: Vec<Citation>,
    pub(crate) depends: Vec<EntryId>,
    pub(crate) expires: Option<Timestamp>,
    pub(crate) auto_cited: Vec<String>,
    /// What the writer should know about the citations.
    pub(crate) warnings: Vec<String>,
    /// Whether it cites a value that the text has been changed to, and the file not yet.
    pub(crate) is_ahead: bool,
}

impl Grounds {
    /// Whether the writer said anything about them.
    pub(crate) fn are_given(&self) -> bool {
        !self.cite.is_empty() || !self.depends.is_empty() || self.expires.is_some() || self.exact
    }
}

impl Binding {
    pub(crate) fn add(&mut self, citation: Citation) {
        if !self.citations.contains(&citation) {
            self.citations.push(citation);
        }
    }

    /// Notes that an earlier version's citation is left out.
    pub(crate) fn drop(&mut self, cite: &str) {
        self.warnings.push(format!("no longer cited, as the text no longer names it: {cite}"));
    }
}

impl Ledger {
    /// Captures the evidence asked for. It needs no lock, so it comes first.
    pub(crate) fn capture(&self, grounds: &Grounds) -> Result<Binding> {
        if grounds.cite.len() > MAX_CITATIONS {
            return Err(Error::TooMany("citations"));
        }
        if grounds.depends.len() > MAX_CITATIONS {
            return Err(Error::TooMany("dependencies"));
        }
        if grounds.expires.is_some_and(|at| at <= self.sources.now()) {
            return Err(Error::AlreadyExpired);
        }
        let mut binding = Binding { expires: grounds.expires, ..Binding::default() };
        for request in &grounds.cite {
            binding.add(self.workspace.capture(request)?);
        }
        Ok(binding)
    }

    /// The versions that `ids` name, each live or offered in place of a pending one.
    pub(crate) fn dependencies(&self, snapshot: &Snapshot, ids: &[String]) -> Result<Vec<EntryId>> {
        let version = |id: &String| match self.live_version(snapshot, id) {
            Ok((_, version)) => Ok(version.id),
            Err(Error::NotCurrent { id, current })
                if current.offered.as_ref().is_some_and(|it| it.id == id) =>
            {
                Ok(id)
            }
            Err(error) => Err(error),
        };
        let mut versions: Vec<_> = ids.iter().map(version).collect::<Result<_>>()?;
        versions.sort_unstable();
        versions.dedup();
        Ok(versions)
    }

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
                self.recite(binding, before, [old_text, text], &mut named.citations)?;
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
    fn recite(
        &self,
        binding: &mut Binding,
        before: &Event,
        [old, new]: [&str; 2],
        fresh: &mut Vec<Citation>,
    ) -> Result<()> {
        let is_unnamed = |name: &str| old.contains(name) && !new.contains(name);
        for cited in cited(before) {
            if let Some(mention) = as_mention(cited.citation, old) {
                self.carry_mention(binding, (&mention, cited.commit), [old, new], fresh)?;
                continue;
            }
            let (cite, path) = (cited.citation.to_string(), cited.citation.path());
            let file_name = path.and_then(|path| path.as_str().rsplit('/').next());
            let is_part = matches!(cited.citation, Citation::Symbol(_) | Citation::Value(_));
            let names_another = path.is_some_and(|it| {
                [format!("{it}::"), format!("{it}#")].iter().any(|it| new.contains(it))
            });
            match self.workspace.recapture(cited) {
                Ok(citation) if !(is_part && is_unnamed(&cite) && names_another) => {
                    binding.add(citation);
                }
                Err(source) if !is_unnamed(&cite) && !file_name.is_some_and(is_unnamed) => {
                    return Err(Error::CannotRecite { cite, source });
                }
                _ => binding.drop(&cite),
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
    let claim = resolve(snapshot, &version.to_string()).and_then(|it| assess::claim(snapshot, &it));
    match claim {
        Ok(claim) if claim.state() == State::Settled => Ok(claim.current().id),
        Err(error @ Error::Store(_)) => Err(error),
        _ => Err(Error::DependencyGone(version)),
    }
}

pub(crate) fn refuse_cycle(snapshot: &Snapshot, root: EntryId, depends: &[EntryId]) -> Result<()> {
    let mut seen = HashSet::new();
    for &first in depends {
        let mut frontier = vec![first];
        while let Some(version) = frontier.pop() {
            let Some(event) = snapshot.event(version)? else { continue };
            if event.roots()[0] == root {
                return Err(Error::Circular(first));
            }
            if seen.insert(event.roots()[0]) {
                frontier.extend(holo_gates::dependencies(&assess::claim(snapshot, &event)?));
            }
        }
    }
    Ok(())
}
