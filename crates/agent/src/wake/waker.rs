//! Running a wake: one root cycle, then filing its drafts and sending its questions.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_codes::ErrorClass;
use holo_cycle::{
    Call, Counts, CycleId, DebtState, Debts, Effect, Envelope, MAX_PAGE, MESSAGES, Receipt,
    Selection, View,
};
use holo_identity::Digest;
use holo_ledger::Ledger;
use holo_ledger::authority::Permit;
use holo_ledger::review::{Group, Item};
use holo_text::plain::{line, list};
use serde::Serialize;

use super::doors::Doors;
use super::error::Error;
use super::inbox::Inbox;
use super::jobs::{DRAFTS, root};
use super::notify::Notify;
use super::questions::{QUESTIONS, Questions};
use super::survey::{SurveyCache, Tally};
use crate::host::{Durability, Engine, Home};

/// A notice gives the ids of this many private notes.
const NAMED_PRIVATE_NOTES: usize = 10;

/// An open engine, and the ledger that it keeps up.
pub struct Waker<'l> {
    pub(super) ledger: &'l Ledger,
    pub(super) engine: Engine,
}

/// What one wake found and did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WakeReport {
    /// The root cycle.
    pub cycle: CycleId,
    /// Whether a standing policy was in force. Without one, it only looked.
    pub acted: bool,
    /// What is wrong.
    #[serde(flatten)]
    pub tally: Tally,
    /// The work of each kind that it found, and did.
    pub kinds: Vec<Selection>,
    /// The proposals that it filed.
    pub drafted: Vec<EntryId>,
    /// How many questions it raised.
    pub raised: usize,
    /// How many questions had been settled since the last wake.
    pub resolved: usize,
    /// How many questions wait in the inbox.
    pub waiting: usize,
    /// How many questions the notify command was given.
    pub notified: usize,
    /// What the engine owes.
    pub debts: Debts,
    /// How many of those debts are halted cycles, which stay until they are settled.
    pub halted: usize,
    /// What failed, and is left for the next wake.
    pub failures: Vec<String>,
}

/// The engine that wakes for `ledger`. A wake that is killed leaves no trace in it.
pub fn home(ledger: &Ledger) -> Result<Home, Error> {
    Ok(Home::new(ledger.dir(), "wake")?.durability(Durability::Turns))
}

impl<'l> Waker<'l> {
    /// Works on `ledger` through `engine`, which is usually that of its [`home`].
    pub fn new(ledger: &'l Ledger, engine: Engine) -> Self {
        Self { ledger, engine }
    }

    /// Runs one root cycle, and delivers what it drafted and raised. New questions are in the
    /// inbox with or without a command to `notify`.
    pub fn wake(&mut self, notify: Option<&Notify>) -> Result<WakeReport, Error> {
        let mut drafted = self.file_drafts()?;
        if notify.is_none() {
            self.mark_sent()?;
        }
        let (surveys, mut resolved) = (SurveyCache::new(self.ledger), 0);
        let known = self.questions()?;
        let ran = self.engine.run(&mut root(&surveys, &mut resolved))?;
        let kinds = ran.result?.kinds;
        let stopped = |(receipt, stop): &(Receipt, Option<_>)| {
            stop.as_ref().map(|stop| format!("{} {}: {stop}", receipt.kind, receipt.cycle))
        };
        let mut failures: Vec<_> = ran.descendants.iter().filter_map(stopped).collect();
        drafted.extend(self.file_drafts_from(&surveys)?);

        let (survey, questions) = (surveys.survey()?, self.questions()?);
        let inbox = Inbox::of(&survey, &questions);
        let notified = self.announce(notify, &inbox, &mut failures)?;
        let view = self.view();
        Ok(WakeReport {
            cycle: ran.receipt.cycle,
            acted: view.policy()?.is_some(),
            tally: Tally::of(&survey),
            kinds,
            drafted,
            raised: questions.0.keys().filter(|key| !known.0.contains_key(key)).count(),
            resolved,
            waiting: inbox.questions.len(),
            notified,
            debts: view.debts()?,
            halted: view.open(DebtState::Halted, None, MAX_PAGE)?.len(),
            failures,
        })
    }

    /// Files the drafts that wait in the outbox, each once, and returns their proposals. Every wake
    /// begins and ends with this.
    pub fn file_drafts(&mut self) -> Result<Vec<EntryId>, Error> {
        self.file_drafts_from(&SurveyCache::new(self.ledger))
    }

    /// Calls one of the doors. `permit` is spent only if the call needs it.
    pub fn call(&mut self, call: &Call, permit: Option<Permit>) -> Result<Effect, Error> {
        let mut doors = Doors::new(self.ledger, permit);
        let result = self.engine.call(call, &mut doors)?.result;
        doors.take_refusal().map_or_else(|| Ok(result?), |refusal| Err(refusal.into()))
    }

    /// The engine's state.
    pub fn view(&self) -> View<'_> {
        self.engine.view()
    }

    /// The operations on the engine's store since this was last called.
    pub fn take_counts(&self) -> Counts {
        self.engine.store().take_counts()
    }

    /// Stops the engine, and lets the next writer in.
    pub fn stop(self) -> Result<(), Error> {
        Ok(self.engine.stop().map(drop)?)
    }

    pub(super) fn questions(&self) -> Result<Questions, Error> {
        Ok(self.view().shared(QUESTIONS)?.unwrap_or_default())
    }

    fn file_drafts_from(&mut self, surveys: &SurveyCache<'_>) -> Result<Vec<EntryId>, Error> {
        let (ledger, mut filed) = (self.ledger, Vec::new());
        // The outbox holds no text, so the draft is made now, and dropped if it no longer fits.
        let file = |Envelope { key, payload, .. }: Envelope<EntryId>| {
            let survey = surveys.survey()?;
            let mut items = survey.groups.iter().flat_map(|group| &group.claims);
            let item = items.find(|item| item.claim.id == payload && item.is_certain());
            match item.and_then(Item::correction) {
                Some(draft) => ledger.propose_once(key, &payload.to_string(), &draft),
                None => Ok(None),
            }
        };
        self.engine.drain(DRAFTS, |envelope| match file(envelope) {
            Err(error) if error.class() == ErrorClass::Environment => Err(Error::from(error)),
            outcome => {
                filed.extend(outcome.ok().flatten());
                Ok(())
            }
        })?;
        Ok(filed)
    }

    /// Sends the questions not yet sent as one message. If that fails, they stay for the next wake.
    fn announce(
        &mut self,
        notify: Option<&Notify>,
        inbox: &Inbox,
        failures: &mut Vec<String>,
    ) -> Result<usize, Error> {
        let unsent = self.view().outbox(MESSAGES, MAX_PAGE)?;
        let is_unsent =
            |item: &Item| unsent.iter().any(|message| message.payload == item.concern.to_string());
        let groups = inbox.questions.iter().map(|question| &question.group);
        let news: Vec<_> =
            groups.filter(|group| notify.is_some() && group.claims.iter().any(is_unsent)).collect();
        if let Some(notify) = notify.filter(|_| !news.is_empty())
            && let Err(error) = notify.send(self.notice(&news)?)
        {
            failures.push(error.to_string());
            return Ok(0);
        }
        self.mark_sent()?;
        Ok(news.len())
    }

    /// A notice may go anywhere, so it words each question again from what can be shared.
    fn notice(&self, news: &[&Group]) -> Result<String, Error> {
        let asked = || news.iter().flat_map(|group| &group.claims).map(|item| item.claim.id);
        let mut unworded: HashSet<_> = asked().collect();
        let mut parts = Vec::new();
        for group in self.ledger.shareable().take_stock()?.groups {
            if let Some(shared) = group.only(|item| unworded.contains(&item.claim.id)) {
                for item in &shared.claims {
                    unworded.remove(&item.claim.id);
                }
                parts.push(shared.to_string());
            }
        }
        let private: Vec<_> = asked().filter(|id| unworded.contains(id)).collect();
        if !private.is_empty() {
            let ids = list(private.iter().map(|id| format!("{id:.8}")), NAMED_PRIVATE_NOTES);
            parts.push(format!("Private notes, which only `holo inbox` shows: {ids}\n"));
        }
        let root = line(&self.ledger.workspace().root().display().to_string());
        Ok(format!(
            "holo asks whether these are still right, in {root}:\n\n{}\n\
             `holo inbox` asks each in turn. For one claim: `holo inbox answer ID OPTION`.\n",
            parts.join("\n")
        ))
    }

    fn mark_sent(&mut self) -> Result<usize, Error> {
        self.engine.drain(MESSAGES, |_: Envelope<Digest>| Ok(()))
    }
}
