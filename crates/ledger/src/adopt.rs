//! Adopting another system's memories, with their history, and keeping up as it grows.
//!
//! Each version carries its item's digest in `refs.origin`, which finds the claim again.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryError;
use holo_claims::{Claim, Event, State};
use holo_identity::Digest;
use holo_permits::Action;
use holo_receipts::proposal::{Change, Review};
use holo_receipts::{Cause, Correction, Kind, Origin, Retraction, Scope};
use holo_store::Snapshot;
use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::import::{DISOWNED, ERASED, Importer, Outcome, REMEMBERED, ended, is_revised};
use crate::origin::{self, OriginKey, claims_from};
use crate::proposal::Drafted;
use crate::remember::{Precedent, precedent};
use crate::{Import, Imported, Ledger, SourceCheck};

pub(crate) const UNFIT_REASON: &str = "the source's reason cannot be imported";
const SHARED: &str = "shared before, so it cannot be updated in private";

/// One memory of another system.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// How to know it again.
    pub identity: Identity,
    /// Where the source files it.
    pub scope: Option<Scope>,
    /// For a Markdown note: the headings above it as they are written, outermost first.
    pub headings: Vec<String>,
    /// What the source has said of it, oldest first.
    pub steps: Vec<Step>,
    /// When the source stops believing it.
    pub expires: Option<Timestamp>,
    /// Whether it was written about this workspace, so that a path it names ought to exist.
    pub is_local: bool,
}

/// What makes an item the same one in a later import.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Identity {
    /// An id that no other item anywhere has, such as a UUID.
    Id(String),
    /// A key that is unique in one source. In another scope it names another item.
    Key(String),
    /// Only its text. This says where it stood.
    Text(String),
    /// Its text, in a document of this workspace. See [`Ledger::adopt_document`].
    Note {
        /// The document's path in the workspace.
        document: String,
        /// Where the note starts.
        line: usize,
    },
}

/// One event in the life of an item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// What happened.
    pub act: Act,
    /// When the source recorded it.
    pub time: Option<Timestamp>,
    /// What the source calls this very step. Such a step is imported once, whatever it says.
    pub id: Option<String>,
    /// Why the source changed the text.
    pub reason: Option<String>,
    /// Who is said to have approved it.
    pub review: Review,
    /// The source's checks of this version, oldest first. They need the step to have an `id`.
    pub checks: Vec<SourceCheck>,
}

/// What a source did to an item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    /// It gave it this text.
    Say(String),
    /// It withdrew it, for this reason.
    Withdraw(String),
}

impl Ledger {
    /// Imports what is new in `items`, which come from the system `format`, in one commit.
    ///
    /// A changed text becomes a correction, unless the claim was revised or erased here. An item
    /// that the ledger would refuse is skipped and counted: nobody can mend another system's export.
    pub fn adopt(&self, format: &str, items: Vec<Item>, how: &Import) -> Result<Imported> {
        let mut importer = Importer::begin(self, how)?;
        for item in items {
            let outcome = importer.adopt(format, item);
            let outcome = outcome.or_else(|error| excuse(error).map(Outcome::Skipped))?;
            importer.tally.count(outcome);
        }
        importer.finish()
    }
}

impl Item {
    pub(crate) fn origin(&self, format: &str, key: &OriginKey) -> Digest {
        match &self.identity {
            Identity::Id(id) | Identity::Key(id) => origin::of_item(format, id),
            // Without its scope, so that renaming a heading brings back nothing that was erased.
            Identity::Text(_) | Identity::Note { .. } => key.digest(None, self.first_text()),
        }
    }

    /// Whether the source has a name for it, so that it is known by more than its text.
    pub(crate) fn is_named(&self) -> bool {
        matches!(self.identity, Identity::Id(_) | Identity::Key(_))
    }

    pub(crate) fn first_text(&self) -> &str {
        self.steps.first().and_then(Step::text).unwrap_or_default()
    }

    /// The claims that came from it in any scope, or were found to say the same.
    pub(crate) fn claims(
        &self,
        snapshot: &Snapshot,
        format: &str,
        key: &OriginKey,
    ) -> Result<Vec<Claim>> {
        if self.is_named() {
            claims_from(snapshot, self.origin(format, key))
        } else {
            key.claims_saying(snapshot, None, self.first_text())
        }
    }

    pub(crate) fn name(&self) -> String {
        match &self.identity {
            Identity::Id(name) | Identity::Key(name) | Identity::Text(name) => name.clone(),
            Identity::Note { document, line } => format!("{document}:{line}"),
        }
    }

    /// Whether `claim` is this very item, imported earlier.
    fn became(&self, claim: &Claim, origin: Digest) -> bool {
        let is_anywhere = matches!(self.identity, Identity::Id(_));
        // Its digest may have been made with another copy's key, or with none.
        let says_it = |event: &Event| {
            !self.is_named()
                && event.refs.origin.is_some()
                && event.text() == Some(self.first_text())
        };
        claim.history().events().iter().any(|event| {
            event.is_version()
                && (event.refs.origin == Some(origin) || says_it(event))
                && (is_anywhere || claim.wording(event).scope() == self.scope.as_ref())
        })
    }
}

impl Step {
    /// A step of which the source tells no more than this.
    pub fn new(act: Act, time: Option<Timestamp>) -> Self {
        Self { act, time, id: None, reason: None, review: Review::default(), checks: Vec::new() }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.act {
            Act::Say(text) => Some(text),
            Act::Withdraw(_) => None,
        }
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
            match precedent(&self.transaction, text, item.scope.as_ref())? {
                Precedent::Live(version)
                    if own.is_none() && matches!(news, [Step { id: None, .. }]) =>
                {
                    return self.defer_to(&version, origin, REMEMBERED);
                }
                // What a source withdrew, it may say again. What a person withdrew, it may not.
                Precedent::Disowned(by) if by.refs.origin.is_none() => {
                    return self.defer_to(&by, origin, DISOWNED);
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
            let Some(Err(error)) = step.text().map(|text| self.ledger.screen_text("text", text))
            else {
                steps.push(step);
                continue;
            };
            refusal = Some(excuse(error)?);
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
        let filed = claim.and_then(|claim| claim.wording(claim.current()).scope());
        let scope = filed.or(item.scope.as_ref());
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
            let written = self.write(Drafted::new(change, root, replaces), digest);
            self.transaction.backing.review = Review::default();
            let (mut became, version) = written?;
            if let Some(version) = &version {
                let is_last = count == steps.len();
                became = self.record_checks((format, digest), version, &step.checks, is_last)?;
            } else if !step.checks.is_empty() {
                self.tally.skip("checks of a proposal; import again once it is applied");
            }
            (root, outcome) = (version.as_ref().map(|it| it.roots()[0]), Some(became));
            live = version.into_iter().collect();
        }
        Ok(outcome)
    }
}

/// What the source called the step, or else the item, that `event` came from.
pub(crate) fn source_id(event: &Event) -> Option<&String> {
    event.record()?.origin()?.id.as_ref()
}

/// The end of `steps` that `claim` has not been through. An older export has none.
fn unseen<'a>(steps: &'a [Step], claim: &Claim) -> &'a [Step] {
    let versions = claim.history().events().iter().filter(|event| event.is_version());
    let latest = versions.clone().filter_map(|it| it.record()?.origin()?.time).max();
    // A text can come back, so each version accounts for one step that says it.
    let mut unmatched: HashMap<Option<&str>, usize> = HashMap::new();
    for version in versions.filter(|it| it.text().is_some() || it.is(Kind::Retraction)) {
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
pub(crate) fn excuse(error: Error) -> Result<&'static str> {
    match error {
        Error::Credential { .. } => Ok("looks like a credential"),
        Error::Empty(_) => Ok("empty"),
        Error::TooLong(_)
        | Error::Json(_)
        | Error::Store(holo_store::Error::Entry(EntryError::TooLarge)) => Ok("too large"),
        other => Err(other),
    }
}
