//! Imports another system's memories with their history. A later import adds what is new.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryError;
use holo_claims::{Claim, Event, State};
use holo_identity::Digest;
use holo_permits::Action;
use holo_receipts::proposal::{Change, Review};
use holo_receipts::{Cause, Correction, Kind, Origin, Retraction};

use super::importer::{Importer, ended, is_revised};
use super::item::{Act, Item, Step, UNFIT_REASON, source_id};
use super::options::Import;
use super::report::{DISOWNED, ERASED, Imported, Outcome, REMEMBERED};
use crate::error::Result;
use crate::read::{Precedent, precedent_for};
use crate::write::PlannedChange;
use crate::{Error, Ledger};

const SHARED: &str = "shared before, so it cannot be updated in private";

impl Ledger {
    /// Imports what is new in `items`, which come from the system `format`, in one commit.
    ///
    /// A changed text becomes a correction, unless the claim was revised or erased here. An item
    /// that the ledger would refuse is skipped and counted: nobody can mend another system's export.
    pub fn adopt(&self, format: &str, items: Vec<Item>, how: &Import) -> Result<Imported> {
        let mut importer = Importer::begin(self, how)?;
        for item in items {
            let outcome = importer.adopt(format, item);
            let outcome = outcome.or_else(|error| reason_to_skip(error).map(Outcome::Skipped))?;
            importer.tally.count(outcome);
        }
        importer.finish()
    }
}

impl Importer<'_> {
    fn adopt(&mut self, format: &str, mut item: Item) -> Result<Outcome> {
        let origin = item.origin(format, &self.key);
        item.scope = self.how.filed(item.scope)?;
        self.ledger.screen_text("id", &item.name())?;
        let claims = item.claims(&self.transaction, format, &self.key)?;
        let refusal = self.drop_refused(&mut item.steps)?;

        let own = claims.iter().find(|claim| item.became(claim, origin));
        let news = match own {
            Some(claim) if matches!(claim.state(), State::Erased(_)) => Err(ERASED),
            Some(claim) if is_revised(claim) => Err(DISOWNED),
            Some(claim) => Ok(unseen(&item.steps, claim)),
            None => ended(&claims).map_or(Ok(&item.steps[..]), Err),
        };
        let news = match news {
            Ok(news) => news,
            Err(reason) => return Ok(Outcome::Skipped(reason)),
        };
        if let Some(text) = news.last().and_then(Step::text) {
            match precedent_for(&self.transaction, text, item.scope.as_ref())? {
                Precedent::Live(version)
                    if own.is_none() && matches!(news, [Step { id: None, .. }]) =>
                {
                    return self.skip_because_of(&version, origin, REMEMBERED);
                }
                // What a source withdrew, it may say again. What a person withdrew, it may not.
                Precedent::Disowned(by) if by.refs.origin.is_none() => {
                    return self.skip_because_of(&by, origin, DISOWNED);
                }
                _ => {}
            }
        }

        if self.how.private && own.is_some_and(|claim| !claim.current().private) {
            return Ok(Outcome::Skipped(if news.is_empty() { REMEMBERED } else { SHARED }));
        }

        let seen = &item.steps[..item.steps.len() - news.len()];
        let checked = match own {
            Some(claim) => self.catch_up((format, origin), claim, seen, news.is_empty())?,
            None => None,
        };
        let changed = self.follow(format, &item, origin, own, news)?;
        Ok(match (changed.or(checked), refusal) {
            (Some(outcome), refusal) => {
                if let Some(reason) = refusal {
                    self.tally.skip(reason);
                }
                outcome
            }
            (None, Some(reason)) => Outcome::Skipped(reason),
            (None, None) if own.is_some() => Outcome::Skipped(REMEMBERED),
            (None, None) => Outcome::Skipped("deleted at the source"),
        })
    }

    /// Takes out the texts that may not be written, and says why if there were any.
    fn drop_refused(&self, steps: &mut Vec<Step>) -> Result<Option<&'static str>> {
        let mut refusal = None;
        let last = steps.len();
        for (count, mut step) in (1..).zip(std::mem::take(steps)) {
            let withdrawn =
                if let Act::Withdraw(reason) = &mut step.act { Some(reason) } else { None };
            for reason in step.reason.iter_mut().chain(withdrawn) {
                if self.ledger.screen_text("reason", reason).is_err() {
                    UNFIT_REASON.clone_into(reason);
                }
            }
            for name in [&mut step.review.reviewer, &mut step.review.approval_reference] {
                name.take_if(|name| self.ledger.screen_text("reviewer", name).is_err());
            }
            step.id.take_if(|id| self.ledger.screen_text("id", id).is_err());
            step.checks.retain(|check| self.ledger.screen_text("id", &check.id).is_ok());
            let Some(Err(error)) = step.text().map(|text| self.ledger.screen_text("text", text))
            else {
                steps.push(step);
                continue;
            };
            refusal = Some(reason_to_skip(error)?);
            // The text before it is no longer what the source believes.
            if count == last {
                let reason = "replaced at the source by text that cannot be imported";
                let act = Act::Withdraw(reason.to_owned());
                steps.push(Step { act, checks: Vec::new(), ..step });
            }
        }
        Ok(refusal)
    }

    /// Writes `steps` as the next versions of `claim`, or of a new one. Nothing comes of old news.
    fn follow(
        &mut self,
        format: &str,
        item: &Item,
        digest: Digest,
        claim: Option<&Claim>,
        mut steps: &[Step],
    ) -> Result<Option<Outcome>> {
        // Nothing can follow a version that is only proposed, so under a guard the last step stands for all.
        let actions = [Action::Remember, Action::Correct, Action::Retract];
        if actions.iter().any(|&action| self.transaction.guards.on(action).is_some()) {
            steps = &steps[steps.len().saturating_sub(1)..];
        }
        let mut root = claim.map(Claim::root);
        let mut live: Vec<Event> = claim.into_iter().flat_map(Claim::live).cloned().collect();
        let stored = claim.and_then(|claim| claim.wording(claim.current()).scope());
        let scope = stored.or(item.scope.as_ref());
        let mut outcome = None;
        for (count, step) in (1..).zip(steps) {
            let is_own_version = step.id.is_some() && step.text().is_some();
            if live.first().and_then(Event::text) == step.text() && !is_own_version {
                continue;
            }
            let id = step.id.clone().or_else(|| Some(item.name()));
            let origin = Some(Box::new(Origin { format: format.to_owned(), id, time: step.time }));
            let citations = step.text().map(|text| self.cite(item, text)).unwrap_or_default();
            let (expires, scope) = (item.expires, scope.cloned());
            let change = match step.act.clone() {
                Act::Withdraw(reason) => {
                    Change::Retract(Retraction { cause: None, origin, reason })
                }
                Act::Say(text) if root.is_none() => Change::Remember(holo_receipts::Claim {
                    citations,
                    expires,
                    origin,
                    scope,
                    text,
                }),
                // Not `Changed`: no checkout is to be offered what the source has given up.
                Act::Say(text) => Change::Correct(Correction {
                    cause: Cause::Wrong,
                    citations,
                    expires,
                    origin,
                    reason: (step.reason.clone())
                        .unwrap_or_else(|| format!("updated at the source ({format})")),
                    scope,
                    text,
                }),
            };
            let replaces = live.iter().map(|version| version.id).collect();
            self.transaction.backing.review.clone_from(&step.review);
            let written = self.write(PlannedChange::new(change, root, replaces), digest);
            self.transaction.backing.review = Review::default();
            let (mut became, version) = written?;
            if let Some(version) = &version {
                let is_last = count == steps.len();
                became = self.record_checks((format, digest), version, &step.checks, is_last)?;
            } else if !step.checks.is_empty() {
                self.tally.skip("checks of a proposal; import again once it is applied");
            }
            (root, outcome) = (version.as_ref().map(|version| version.roots()[0]), Some(became));
            live = version.into_iter().collect();
        }
        Ok(outcome)
    }
}

/// The end of `steps` that `claim` has not been through. An older export has none.
fn unseen<'a>(steps: &'a [Step], claim: &Claim) -> &'a [Step] {
    let versions = claim.history().events().iter().filter(|event| event.is_version());
    let latest = versions.clone().filter_map(|version| version.record()?.origin()?.time).max();
    // A text can come back, so each version accounts for one step that says it.
    let mut unmatched: HashMap<Option<&str>, usize> = HashMap::new();
    for version in versions.filter(|event| event.text().is_some() || event.is(Kind::Retraction)) {
        *unmatched.entry(version.text()).or_default() += 1;
    }
    let ids: HashSet<_> = claim.history().events().iter().filter_map(source_id).collect();
    let mut seen = 0;
    for (count, step) in (1..).zip(steps) {
        let spare = unmatched.get_mut(&step.text()).filter(|left| **left > 0);
        let matched = spare.map(|left| *left -= 1).is_some();
        let is_seen = match step.time.zip(latest) {
            _ if step.id.is_some() => step.id.as_ref().is_some_and(|id| ids.contains(id)),
            Some((time, latest)) if time > latest => false,
            // A withdrawal may be dated to when the fact stopped holding, before it was recorded.
            Some((time, latest)) if time < latest && step.text().is_some() => true,
            _ => matched,
        };
        if is_seen {
            seen = count;
        }
    }
    &steps[seen..]
}

/// The reason to count, if `error` is one item's fault.
pub(crate) fn reason_to_skip(error: Error) -> Result<&'static str> {
    match error {
        Error::Credential { .. } => Ok("looks like a credential"),
        Error::Empty(_) => Ok("empty"),
        Error::TooLong(_)
        | Error::Json(_)
        | Error::Store(holo_store::Error::Entry(EntryError::TooLarge)) => Ok("too large"),
        other => Err(other),
    }
}
