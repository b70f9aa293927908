//! Imports the checks that another system made of its memories.
//!
//! Each becomes a verdict, which changes no status. So that a claim whose last check failed is not
//! offered as usable, it also lapses: it is given an expiry at the time of that check.

use std::collections::HashSet;

use holo_chain::Refs;
use holo_claims::{Claim, Event};
use holo_identity::Digest;
use holo_receipts::proposal::Change;
use holo_receipts::{Cause, Confirmation, Record, Status, Verdict};

use super::importer::Importer;
use super::item::{SourceCheck, Step, UNFIT_REASON, source_id};
use super::report::Outcome;
use crate::error::Result;
use crate::read::{claim_of, under};
use crate::view::lapse;
use crate::write::PlannedChange;

impl Importer<'_> {
    /// Records the new checks of `steps`, which `claim` has been through already.
    pub(crate) fn catch_up(
        &mut self,
        source: (&str, Digest),
        claim: &Claim,
        steps: &[Step],
        ends_item: bool,
    ) -> Result<Option<Outcome>> {
        let events = claim.history().events();
        let known: HashSet<_> = events.iter().filter_map(source_id).collect();
        let mut outcome = None;
        for (count, step) in (1..).zip(steps) {
            let new: Vec<_> =
                step.checks.iter().filter(|check| !known.contains(&check.id)).cloned().collect();
            if new.is_empty() {
                continue;
            }
            let is_its =
                |event: &&Event| event.is_version() && source_id(event) == step.id.as_ref();
            if let Some(version) = events.iter().find(is_its) {
                let is_last = ends_item && count == steps.len();
                outcome = Some(self.record_checks(source, version, &new, is_last)?);
            }
        }
        Ok(outcome)
    }

    /// Records `checks` of `version`. If that `is_last`, the latest that passed or failed takes effect.
    pub(crate) fn record_checks(
        &mut self,
        source @ (format, _): (&str, Digest),
        version: &Event,
        checks: &[SourceCheck],
        is_last: bool,
    ) -> Result<Outcome> {
        for check in checks {
            let is_fit = self.ledger.screen_text("reason", &check.account).is_ok();
            let verdict = Verdict {
                origin: Some(check.origin(format).into()),
                reason: Some(if is_fit { &check.account } else { UNFIT_REASON }.to_owned()),
                status: check.found,
            };
            let refs = Refs { about: vec![version.id], ..under(version.roots()[0]) };
            let written = self.transaction.append(Record::Verdict(verdict), refs)?;
            self.tally.note(&written, self.how);
        }
        match checks.iter().rfind(|check| check.found != Status::Unknown) {
            Some(check) if is_last && version.text().is_some() => {
                self.apply_check(source, version, check)
            }
            _ => Ok(Outcome::Imported),
        }
    }

    /// Lets `version` lapse if `check` failed, and lifts a lapse if it passed.
    fn apply_check(
        &mut self,
        (format, item): (&str, Digest),
        version: &Event,
        check: &SourceCheck,
    ) -> Result<Outcome> {
        let claim = claim_of(&self.transaction, version)?;
        let binding = claim.bindings(version).next().unwrap_or(version);
        let failed = check.found == Status::Stale;
        if failed == lapse(binding).is_some() {
            return Ok(Outcome::Imported);
        }
        // A clock that ran ahead at the source must not leave the claim usable until then.
        let now = self.ledger.sources.now();
        let change = Change::Confirm(Confirmation {
            // Not `Changed`, or the evidence bound before would go on vouching for it.
            cause: Cause::Wrong,
            citations: binding.citations().to_vec(),
            expires: failed.then(|| check.time.map_or(now, |time| time.min(now))),
            origin: Some(check.origin(format).into()),
        });
        let planned = PlannedChange::new(change, Some(claim.root()), vec![version.id]);
        Ok(self.write(planned.depending_on(binding.refs.depends.clone()), item)?.0)
    }
}
