//! holo as a system under test, used through the same API as the commands use.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use holo_lab::continuity::{Decision, Edge};
use holo_lab::scenario::{Recall, Statement, Step};
use holo_ledger::sync::{Options, Remote};
use holo_ledger::{
    ClaimView, Correct, EntryId, Focus, GateStatus, HandoffPlan, HandoffRef, Ledger, Remember,
    Request, Shown, Sources, Workspace,
};

use super::system::{MemorySystem, Scratch};
use crate::Error;

/// Room for every claim. What a packet leaves out to fit is not what is measured.
const BUDGET: usize = 1 << 20;
const REASON: &str = "it changed";

pub(super) struct Holo {
    ledger: Ledger,
    /// Where the second writer of a race keeps a copy.
    copy: PathBuf,
    /// What each write replied, as an agent would have it at hand. Recall does not use it.
    ids: HashMap<String, EntryId>,
}

impl Holo {
    pub(super) fn open(scratch: &Scratch) -> Result<Self, Error> {
        let store = scratch.state().join("first");
        let ledger = Ledger::create(Workspace::at(&scratch.workspace())?, Some(&store))?;
        Ok(Self { ledger, copy: scratch.state().join("second"), ids: HashMap::new() })
    }

    pub(super) fn with_sources(self, sources: Arc<dyn Sources>) -> Self {
        Self { ledger: self.ledger.with_sources(sources), ..self }
    }

    /// What `holo resume` would print.
    pub(super) fn packet(&self) -> Result<String, Error> {
        Ok(self.ledger.resume(&Focus::default())?.text)
    }

    fn id(&self, text: &str) -> String {
        self.ids.get(text).map(ToString::to_string).unwrap_or_default()
    }

    fn wrote(&mut self, claim: ClaimView) {
        self.ids.extend(claim.text.map(|text| (text, claim.id)));
    }

    fn race(&mut self, old: &str, [ours, theirs]: &[Statement; 2]) -> Result<(), Error> {
        let other =
            Ledger::create(Workspace::at(self.ledger.workspace().root())?, Some(&self.copy))?;
        let remote = Remote::store("the second writer", other.store().clone());
        self.ledger.sync(&remote, &Options::default(), |_| true)?;
        let old = self.id(old);
        self.wrote(self.ledger.correct(&old, &Correct::new(&ours.text, REASON))?.claim);
        self.wrote(other.correct(&old, &Correct::new(&theirs.text, REASON))?.claim);
        self.ledger.sync(&remote, &Options::default(), |_| true)?;
        Ok(())
    }

    /// The replacements in the history that `holo show` gives.
    fn lineage(&self, claim: &ClaimView) -> Result<Vec<Edge>, Error> {
        let Shown::Claim(shown) = self.ledger.show(&claim.id.to_string())? else {
            return Ok(Vec::new());
        };
        let text = |id: EntryId| shown.history.iter().find(|entry| entry.id == id)?.text.clone();
        let pairs =
            shown.history.iter().flat_map(|new| new.replaces.iter().map(|&old| (old, new.id)));
        Ok(pairs.filter_map(|(old, new)| Some([text(old)?, text(new)?])).collect())
    }
}

impl MemorySystem for Holo {
    fn tell(&mut self, step: &Step) -> Result<(), Error> {
        match step {
            Step::Remember { claim, cite, depends } => {
                let mut request = Remember::new(&claim.text);
                request.grounds.cite.extend(cite.clone().map(Request::Cite));
                request.grounds.depends.extend(depends.iter().map(|base| self.id(&base.text)));
                match self.ledger.remember(&request) {
                    Err(holo_ledger::Error::Disowned { .. }) => {}
                    reply => self.wrote(reply?.claim),
                }
            }
            Step::Correct { old, claim } => {
                let mut ids = old.iter().map(|text| self.id(text));
                let first = ids.next().unwrap_or_default();
                let mut request = Correct::new(&claim.text, REASON);
                request.also = ids.collect();
                self.wrote(self.ledger.correct(&first, &request)?.claim);
            }
            Step::Race { old, claims } => self.race(old, claims)?,
            Step::Retract { claim } => {
                self.ledger.retract(&self.id(&claim.text), REASON, &[])?;
            }
            Step::Contradict { claims: [a, b] } => {
                self.ledger.contradict([&self.id(&a.text), &self.id(&b.text)], "they disagree")?;
            }
            Step::Ask { question } => {
                self.ids.insert(question.text.clone(), self.ledger.ask(&question.text, None)?.id);
            }
            Step::Answer { question, answer } => {
                self.ledger.answer(&self.id(&question.text), answer)?;
            }
            Step::Handoff { name } => _ = self.ledger.handoff(&HandoffPlan::new(name), &whole())?,
        }
        Ok(())
    }

    fn recall(&mut self) -> Result<Recall, Error> {
        let (packet, mut recall) = (self.ledger.resume(&whole())?, Recall::default());
        for claim in packet.usable.iter().chain(&packet.recheck) {
            recall.replaced.extend(self.lineage(claim)?);
        }
        recall.current.extend(packet.usable.into_iter().filter_map(|claim| claim.text));
        recall.uncertain.extend(packet.recheck.into_iter().filter_map(|claim| claim.text));
        recall.uncertain.extend(packet.questions.into_iter().filter_map(|question| question.text));
        Ok(recall)
    }

    fn resume(&mut self, handoff: &str) -> Result<Decision, Error> {
        let found = self.ledger.handoffs()?.into_iter().find(|view| view.plan.objective == handoff);
        let Some(id) = found.map(|view| view.id.to_string()) else { return Ok(Decision::Unknown) };
        let gate = self.ledger.resume_handoff(HandoffRef::Id(&id), false, &whole())?.gate;
        Ok(match gate.map(|gate| gate.status) {
            Some(GateStatus::Current) => Decision::Allow,
            Some(GateStatus::Stale | GateStatus::Closed | GateStatus::Invalid) => Decision::Block,
            Some(GateStatus::Unknown) | None => Decision::Unknown,
        })
    }
}

fn whole() -> Focus {
    let mut focus = Focus::default();
    focus.budget = BUDGET;
    focus
}
