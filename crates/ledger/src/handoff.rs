//! Handing work over, and deciding whether it may be taken up.

use std::cell::LazyCell;

use holo_chain::{Entry, EntryId, Refs};
use holo_claims::{Clearance, Event, History};
use holo_gates::{Assessment, Gate, GateStatus, Observed, Presence};
use holo_receipts::proposal::Change;
use holo_receipts::{Carried, Handoff, Kind, Provenance, Record, Status};
use holo_store::{Cursor, Snapshot, Tag};
use jiff::Timestamp;
use serde::Serialize;

use crate::assess::{history, resolve};
use crate::error::{Error, Result};
use crate::proposal::{Backed, Drafted};
use crate::{Aside, Focus, Ledger, Packet};

/// As many ids as an entry has room for. Any more count as having gone stale since.
const MAX_UNUSABLE: usize = 10_000;

/// What to tell whoever continues.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HandoffPlan {
    /// What the work is for.
    pub objective: String,
    /// The next action.
    pub next: Option<String>,
    /// What is finished.
    pub done: Vec<String>,
    /// What must be respected.
    pub constraints: Vec<String>,
    /// What is still undecided.
    pub questions: Vec<String>,
}

/// A recorded handoff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HandoffView {
    /// Its entry.
    pub id: EntryId,
    /// What it says. Empty once erased.
    #[serde(flatten)]
    pub plan: HandoffPlan,
    /// The handoff that it reopens.
    pub parent: Option<EntryId>,
    /// When it was written.
    pub time: Timestamp,
    /// Who wrote it, and where.
    #[serde(flatten)]
    pub by: Provenance,
}

/// The reply to [`Ledger::handoff`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct HandedOff {
    /// The handoff's entry.
    pub id: EntryId,
    /// The head it is bound to: itself.
    pub head: Vec<EntryId>,
    /// How many claims it carries.
    pub carried: usize,
    /// What the writer should know.
    pub warnings: Vec<String>,
    /// The portable file: its ledger line, which names claims by id and checks itself.
    #[serde(skip)]
    pub file: String,
}

/// Names a handoff.
#[derive(Debug, Clone, Copy)]
pub enum HandoffRef<'a> {
    /// By a prefix of its id.
    Id(&'a str),
    /// By the content of its portable file.
    File(&'a [u8]),
}

/// A handoff that the store holds, with what the history behind it says.
pub(crate) struct Held {
    pub(crate) view: HandoffView,
    pub(crate) record: Handoff,
    contradictions: Vec<EntryId>,
    later_entries: u64,
    pub(crate) clearance: Clearance,
}

impl HandoffPlan {
    /// A plan with only its objective.
    pub fn new(objective: impl Into<String>) -> Self {
        Self { objective: objective.into(), ..Self::default() }
    }
}

impl From<Handoff> for HandoffPlan {
    fn from(Handoff { objective, next, done, constraints, questions, .. }: Handoff) -> Self {
        Self { objective, next, done, constraints, questions }
    }
}

impl Ledger {
    /// Records a handoff, bound to the claims that a packet with this `focus` carries now.
    pub fn handoff(&self, plan: &HandoffPlan, focus: &Focus) -> Result<HandedOff> {
        self.unbacked().write_handoff(plan, focus, None)
    }

    /// The packet of a handoff, with the gate's verdict. Only `current` means go on.
    /// When `strict`, any entry written since makes it stale, as does any claim that has gone stale.
    pub fn resume_handoff(
        &self,
        handoff: HandoffRef<'_>,
        strict: bool,
        focus: &Focus,
    ) -> Result<Packet> {
        let mut snapshot = self.store.read()?;
        let found = self.find_handoff(&mut snapshot, handoff)?;
        let absent = found.as_ref().err().map(|&presence| Gate::judge(presence, strict));
        let material = self.gather(&snapshot, focus, found.ok())?;
        drop(snapshot);
        Ok(self.pack(material, focus, strict, absent))
    }

    /// Accepts the world as it is now: writes a successor with the same plan, bound to today's
    /// claims, and returns its packet. The parent is left as it was. A handoff that is invalid or
    /// unknown cannot be reopened, and its own packet is returned.
    pub fn reopen(&self, handoff: HandoffRef<'_>, focus: &Focus) -> Result<Packet> {
        self.unbacked().reopen(handoff, focus)
    }

    /// Every handoff, latest first.
    pub fn handoffs(&self) -> Result<Vec<HandoffView>> {
        let snapshot = self.store.read()?;
        let events = snapshot.tagged(Tag::Kind(Kind::Handoff))?;
        let views = events.iter().map(|event| Ok(HandoffView::new(&history(&snapshot, event)?)));
        views.filter_map(Result::transpose).collect()
    }

    /// The latest handoff made on this branch that guards do not hold back.
    pub(crate) fn latest_handoff(&self, snapshot: &mut Snapshot) -> Result<Option<Held>> {
        let branch = self.workspace.branch();
        let latest = self.find_latest(snapshot, |by| by.branch == branch)?;
        Ok(latest.map(|event| self.hold(snapshot, event.id)).transpose()?.flatten())
    }

    /// The latest handoff that this author made on another branch.
    pub(crate) fn handoff_elsewhere(&self, snapshot: &Snapshot) -> Result<Option<Aside>> {
        let here = LazyCell::new(|| self.provenance());
        let is_own = |by: &Provenance| (&by.author, &by.email) == (&here.author, &here.email);
        Ok(self.find_latest(snapshot, is_own)?.and_then(|event| {
            let (branch, objective) = (event.by()?.branch.clone(), event.text()?.to_owned());
            Some(Aside::OtherBranch { id: event.id, branch, objective })
        }))
    }

    fn find_latest(
        &self,
        snapshot: &Snapshot,
        is_wanted: impl Fn(&Provenance) -> bool,
    ) -> Result<Option<Event>> {
        if snapshot.count(Some(Kind::Handoff)) == 0 {
            return Ok(None);
        }
        let (vetting, mut cursor) = (self.vetting(snapshot)?, Cursor::default());
        while let page @ [_, ..] = &snapshot.page(Tag::Kind(Kind::Handoff), &mut cursor, 16)?[..] {
            for event in page.iter().filter(|event| event.by().is_some_and(&is_wanted)) {
                let clearance = vetting.as_ref().map(|vetting| vetting.final_clearance(event));
                // An erasure that waits has left the body in the log.
                if !matches!(
                    clearance.transpose()?,
                    Some(Clearance::Lacking | Clearance::Unreviewed)
                ) && history(snapshot, event)?.latest(Kind::Erasure).is_none()
                {
                    return Ok(Some(event.clone()));
                }
            }
        }
        Ok(None)
    }

    fn find_handoff(
        &self,
        snapshot: &mut Snapshot,
        handoff: HandoffRef<'_>,
    ) -> Result<Result<Held, Presence<'static>>> {
        let id = match handoff {
            HandoffRef::Id(prefix) => match resolve(snapshot, prefix) {
                Err(Error::UnknownId(id)) if id.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                    return Ok(Err(Presence::Absent));
                }
                found => found?.id,
            },
            HandoffRef::File(bytes) => {
                let Some(entry) = read_file(bytes)? else { return Ok(Err(Presence::Altered)) };
                if !snapshot.contains(entry.id())? {
                    let rival = snapshot.at(entry.header().strand, entry.header().seq)?.pop();
                    return Ok(Err(rival.map_or(Presence::Absent, Presence::Displaced)));
                }
                entry.id()
            }
        };
        if !snapshot.event(id)?.is_some_and(|event| event.is(Kind::Handoff)) {
            return Err(Error::WrongKind { id, expected: "a handoff" });
        }
        Ok(self.hold(snapshot, id)?.ok_or(Presence::Unreadable))
    }

    fn hold(&self, snapshot: &mut Snapshot, id: EntryId) -> Result<Option<Held>> {
        let Some(mut history) = snapshot.histories([id])?.pop() else { return Ok(None) };
        self.vet_history(snapshot, &mut history)?;
        let clearance = history.event(id).map(|event| event.clearance).unwrap_or_default();
        let record = history.event(id).and_then(Event::record);
        let (Some(view), Some(Record::Handoff(record))) = (HandoffView::new(&history), record)
        else {
            return Ok(None);
        };
        let (later_entries, open) =
            snapshot.looking_back(id, |then| self.open_contradictions(then))?;
        let contradictions = open?.iter().map(|it| it.id).collect();
        Ok(Some(Held { view, record: record.clone(), contradictions, later_entries, clearance }))
    }
}

impl Backed<'_> {
    /// [`Ledger::reopen`], with its backing.
    pub fn reopen(&self, handoff: HandoffRef<'_>, focus: &Focus) -> Result<Packet> {
        let before = self.ledger.resume_handoff(handoff, false, focus)?;
        let (Some(parent), Some(gate)) = (&before.handoff, &before.gate) else { return Ok(before) };
        if !matches!(gate.status, GateStatus::Current | GateStatus::Stale) {
            return Ok(before);
        }
        let successor = self.write_handoff(&parent.plan, focus, Some(parent.id))?.id.to_string();
        let mut packet = self.ledger.resume_handoff(HandoffRef::Id(&successor), false, focus)?;
        packet.reopened = before.gate;
        Ok(packet)
    }

    fn write_handoff(
        &self,
        plan: &HandoffPlan,
        focus: &Focus,
        parent: Option<EntryId>,
    ) -> Result<HandedOff> {
        let (ledger, mut transaction) = (self.ledger, self.begin()?);
        let packet = ledger.pack(ledger.gather(&transaction, focus, None)?, focus, false, None);
        let carry =
            |it: &crate::ClaimView| Carried { claim: it.claim, status: it.status, version: it.id };
        // Whoever continues may be on another copy, which has neither our notes nor our guards.
        let claims = packet.usable.iter().chain(&packet.recheck);
        let shared = claims.filter(|it| !it.private && it.status != Status::Unapproved);
        let carried: Vec<_> = shared.map(carry).collect();
        let HandoffPlan { objective, next, done, constraints, questions } = plan.clone();
        let (count, contradictions) = (carried.len(), ledger.shared_contradictions(&transaction)?);
        let mut unusable = packet.unusable;
        unusable.retain(|&root| carried.iter().all(|carried| carried.claim != root));
        unusable.truncate(MAX_UNUSABLE);
        let record = Handoff {
            carried,
            constraints,
            contradictions,
            done,
            next,
            objective,
            questions,
            unusable,
        };
        let written;
        if let Some(id) = parent {
            let drafted = Drafted::new(Change::Reopen(record), parent, vec![id]);
            (transaction, written) = transaction.submit(drafted)?;
        } else {
            written = transaction.append(Record::Handoff(record), Refs::default())?;
        }
        let line = transaction.entry(written.id)?.map(|entry| format!("{}\n", entry.line()));
        let head = transaction.head();
        #[cfg_attr(not(feature = "sync"), expect(unused_mut))]
        let mut warnings = transaction.commit()?;
        // The handoff is durable, so trouble in counting must not make it seem to have failed.
        #[cfg(feature = "sync")]
        if let Ok(Some(unsent)) = ledger.unsent() {
            warnings.push(format!("{unsent}: `git push` does not carry the ledger"));
        }
        let file = line.unwrap_or_default();
        Ok(HandedOff { id: written.id, head, carried: count, file, warnings })
    }
}

impl Held {
    pub(crate) fn gate(&self, claims: &Assessment, strict: bool) -> Gate {
        if self.clearance == Clearance::Lacking {
            return Gate::judge(Presence::Unapproved, strict);
        }
        let (contradictions, later_entries) = (&self.contradictions, self.later_entries);
        Gate::judge(
            Presence::Present(&self.record, Observed { claims, contradictions, later_entries }),
            strict,
        )
    }
}

impl HandoffView {
    pub(crate) fn new(history: &History) -> Option<Self> {
        let event = history.latest(Kind::Handoff)?;
        let plan = match event.record().cloned() {
            Some(Record::Handoff(handoff)) => handoff.into(),
            _ => HandoffPlan::default(),
        };
        let (parent, by) =
            (event.refs.about.first().copied(), event.by().cloned().unwrap_or_default());
        Some(Self { id: event.id, plan, parent, time: event.time(), by })
    }
}

/// The entry in a portable file, which may have been re-indented or re-encoded; `None` if altered.
fn read_file(bytes: &[u8]) -> Result<Option<Entry>> {
    let not_one = |why: &dyn std::fmt::Display| Error::NotAHandoff(why.to_string());
    let text = holo_text::decode(bytes).map_err(|error| not_one(&error))?;
    let entry = holo_identity::canonicalize(text.as_bytes()).map_err(Into::into);
    match entry.and_then(|line| Entry::parse(&line)) {
        Ok(entry) if entry.header().kind == Kind::Handoff.name() => {
            Ok(entry.body().is_some().then_some(entry))
        }
        Ok(entry) => {
            Err(not_one(&format_args!("it is an entry of kind {:?}", entry.header().kind)))
        }
        Err(_) if text.contains("\"objective\"") || text.contains("\"header\"") => Ok(None),
        Err(error) => Err(not_one(&error)),
    }
}
