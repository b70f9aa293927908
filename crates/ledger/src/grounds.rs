//! Turns what a writer offers in support of a claim into what is stored.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_evidence::Request;
use holo_receipts::Citation;
use holo_store::Snapshot;
use jiff::Timestamp;

use crate::assess::{self, cited, resolve};
use crate::error::{Error, Result};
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

    /// Cites what `text` mentions, unless that adds nothing to what is cited already.
    pub(crate) fn cite_mentions(&self, binding: &mut Binding, text: &str) {
        for mention in self.workspace.mentioned(text) {
            let covers = |cited: &Citation| match &mention {
                Citation::Exists(subject) => cited.path() == Some(subject.path()),
                precise => cited.to_string().ends_with(&precise.to_string()),
            };
            // Nobody asked for this citation, so it is no reason to refuse the claim.
            let welcome =
                binding.citations.len() < MAX_CITATIONS && self.screen_citation(&mention).is_ok();
            if welcome && !binding.citations.iter().any(covers) {
                binding.auto_cited.push(mention.to_string());
                binding.citations.push(mention);
            }
        }
    }

    /// The live versions that `ids` name.
    pub(crate) fn dependencies(&self, snapshot: &Snapshot, ids: &[String]) -> Result<Vec<EntryId>> {
        let mut versions: Vec<_> = ids
            .iter()
            .map(|id| Ok(self.live_version(snapshot, id)?.1.id))
            .collect::<Result<_>>()?;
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
            if grounds.cite.is_empty() {
                let old_text = wording.text().unwrap_or_default();
                let dropped = self.recite(binding, before, |path| {
                    old_text.contains(path) && !text.contains(path)
                })?;
                transaction.warnings.extend(dropped);
            }
            if grounds.depends.is_empty() {
                let current = before.refs.depends.iter().map(|&on| successor(transaction, on));
                binding.depends = current.collect::<Result<_>>()?;
            }
            if grounds.expires.is_none() {
                binding.expires = before.expires().map(|at| self.renew(at, before, transaction));
            }
            self.cite_mentions(binding, text);
        }
        refuse_cycle(transaction, claim.root(), &binding.depends)
    }

    /// Cites again what `before` cited. What is gone may be left out only if it `is_unmentioned` now.
    fn recite(
        &self,
        binding: &mut Binding,
        before: &Event,
        is_unmentioned: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let mut dropped = Vec::new();
        for cited in cited(before) {
            let cite = cited.citation.to_string();
            let name = |path: &holo_receipts::WorkspacePath| {
                path.as_str().rsplit('/').next().map(str::to_owned)
            };
            match self.workspace.recapture(cited) {
                Ok(citation) => binding.add(citation),
                Err(_)
                    if is_unmentioned(&cite)
                        || cited
                            .citation
                            .path()
                            .and_then(name)
                            .is_some_and(|it| is_unmentioned(&it)) =>
                {
                    dropped.push(format!("no longer cited, being gone and not mentioned: {cite}"));
                }
                Err(source) => return Err(Error::CannotRecite { cite, source }),
            }
        }
        Ok(dropped)
    }

    /// An expiry that has passed starts over, for as long as it ran before.
    fn renew(&self, at: Timestamp, before: &Event, transaction: &mut Transaction<'_>) -> Timestamp {
        let now = self.sources.now();
        if at > now {
            return at;
        }
        let renewed =
            now.checked_add(at.duration_since(before.written).abs()).unwrap_or(Timestamp::MAX);
        transaction.warnings.push(format!("it had expired, and now expires at {renewed:.0}"));
        renewed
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

fn refuse_cycle(snapshot: &Snapshot, root: EntryId, depends: &[EntryId]) -> Result<()> {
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
