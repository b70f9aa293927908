//! From checkpoints to certificates and reopen receipts, and from a receipt back to its checkpoint.

use std::collections::BTreeSet;
use std::iter::successors;

use holo_gates::episode::{bind, certify, reopen};
use holo_gates::receipt::{Receipt, ReceiptError};
use holo_identity::Digest;
use holo_ledger::authority::{Action, Permit, Redeemed, Terms};
use holo_ledger::{EntryId, Ledger};
use holo_receipts::episode::{Contract, Reading, Snapshot};
use holo_receipts::receipt::{Completion, Reopen};
use holo_text::{credential, plain};

use super::{Checkpoint, History};
use crate::adapters::{AdapterError, Result, redeem};

/// A reading is compared by its digest, so this much is only for people.
const SHOWN_CHARS: usize = 120;

/// What a certificate is to say of a finished branch.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Watch {
    /// The channels to read; none means all that the branch ever had.
    pub channels: Vec<String>,
    /// For how many steps at the end they must not have changed.
    pub stable: u32,
    /// Those whose change is grounds for reopening; none means any.
    pub reopen_on: Vec<String>,
}

/// A checkpoint that a reopen receipt rests on, and that the graph has not gone on from.
#[derive(Debug)]
pub struct Fork<'a> {
    checkpoint: &'a Checkpoint,
    receipt: Digest,
}

impl History {
    /// The certificate for the branch that ends at `end`, where the graph must have finished.
    pub fn certify(&self, end: &Checkpoint, watch: Watch) -> Result<Receipt<Completion>> {
        let known: BTreeSet<_> =
            self.ancestry(end).flat_map(|checkpoint| checkpoint.channels.keys()).collect();
        if let Some(name) = watch.channels.iter().find(|name| !known.contains(name)) {
            return Err(AdapterError::UnknownChannel(name.clone()));
        }
        let is_watched =
            |name: &&String| watch.channels.is_empty() || watch.channels.contains(name);
        let signals: Vec<_> = known.into_iter().filter(is_watched).cloned().collect();
        let contract = Contract {
            // Each step of a graph is meant to change its state.
            max_distance: signals.len() as u64,
            min_snapshots: u64::from(watch.stable.max(1)) + 1,
            min_stable: watch.stable.into(),
            reopen_on: watch.reopen_on,
            signals,
            ..Contract::default()
        };
        self.certify_on(end, contract)
    }

    /// Grounds for running on from `later`, although `certificate` closed a branch of this thread.
    pub fn reopen(
        &self,
        certificate: &Receipt<Completion>,
        later: &Checkpoint,
        reasons: Vec<String>,
    ) -> Result<Receipt<Reopen>> {
        let end = self.named_by(Some(certificate.episode))?;
        if self.certify_on(end, certificate.contract.clone())? != *certificate {
            return Err(AdapterError::OtherHistory);
        }
        if let Some(kind) = reasons.iter().find_map(|reason| credential::find(reason)) {
            return Err(holo_ledger::Error::Credential { place: "reason".into(), kind }.into());
        }
        let last = certificate.snapshots.last().ok_or(ReceiptError::Empty("window"))?;
        let trigger = self.snapshot(later, later, &certificate.contract)?;
        Ok(reopen(bind(certificate, last, &trigger)?, reasons)?)
    }

    /// Derives `receipt` again from this history, since anyone can write a consistent one.
    pub fn fork(&self, receipt: &Receipt<Reopen>) -> Result<Fork<'_>> {
        let checkpoint = self.named_by(receipt.trigger.episode)?;
        let certificate = Receipt::check(&receipt.certificate)?;
        if self.reopen(&certificate, checkpoint, receipt.reasons.clone())? != *receipt {
            return Err(AdapterError::OtherHistory);
        }
        if !checkpoint.children.is_empty() {
            return Err(AdapterError::Continued(checkpoint.id.clone()));
        }
        Ok(Fork { checkpoint, receipt: receipt.id() })
    }

    fn certify_on(&self, end: &Checkpoint, contract: Contract) -> Result<Receipt<Completion>> {
        if !end.next.is_empty() {
            return Err(AdapterError::Unfinished(end.id.clone()));
        }
        let window = self.ancestry(end).zip(0..contract.min_snapshots);
        let snapshots = window.map(|(checkpoint, _)| self.snapshot(checkpoint, end, &contract));
        let mut snapshots = snapshots.collect::<Result<Vec<_>>>()?;
        snapshots.reverse();
        Ok(certify(contract, snapshots)?)
    }

    /// A branch is named by the digest of its `end`, so a receipt binds every id and link on it.
    fn snapshot(&self, of: &Checkpoint, end: &Checkpoint, contract: &Contract) -> Result<Snapshot> {
        let read = |name: &String| (name.clone(), reading(of.channels.get(name)));
        Ok(Snapshot {
            environment: self.environment()?,
            episode: Some(EntryId(end.digest)),
            observer: "langgraph".to_owned(),
            readings: contract.signals.iter().map(read).collect(),
            time: of.time,
        })
    }

    fn named_by(&self, branch: Option<EntryId>) -> Result<&Checkpoint> {
        let found =
            self.checkpoints().iter().find(|checkpoint| Some(EntryId(checkpoint.digest)) == branch);
        found.ok_or(AdapterError::OtherHistory)
    }

    fn ancestry<'a>(&'a self, end: &'a Checkpoint) -> impl Iterator<Item = &'a Checkpoint> {
        successors(Some(end), |checkpoint| self.parent(checkpoint))
    }
}

impl<'a> Fork<'a> {
    /// Where the graph would go on from.
    pub fn checkpoint(&self) -> &'a Checkpoint {
        self.checkpoint
    }

    /// The terms for going on from there once.
    pub fn terms(&self) -> Terms {
        let mut terms = Terms::new(Action::ReopenEpisode, self.receipt);
        terms.summary = Some(format!("run the graph from checkpoint {}", self.checkpoint.id));
        terms
    }

    /// Spends `permit`, or a kept one. Invoke the graph only once this returns.
    pub fn admit(self, ledger: &Ledger, permit: Option<&Permit>) -> Result<Redeemed> {
        redeem(ledger, permit, Action::ReopenEpisode, self.receipt)
    }
}

/// No JSON value is spelled `absent`, so that cannot be taken for one.
fn reading(value: Option<&String>) -> Reading {
    let value = value.map_or("absent", String::as_str);
    match credential::find(value) {
        Some(_) => Reading::Unread { why: "it holds what looks like a credential".to_owned() },
        None => Reading::Value {
            digest: Digest::of(value.as_bytes()),
            shown: plain::clip(value, SHOWN_CHARS),
        },
    }
}
