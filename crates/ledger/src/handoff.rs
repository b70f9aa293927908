//! Writing a handoff for the next agent, and checking whether one is still current.

use holo_chain::{Entry, EntryId, Refs};
use holo_claims::Event;
use holo_gates::{Gate, GateStatus, Presence};
use holo_receipts::proposal::Change;
use holo_receipts::{Carried, Handoff, Kind, Record, Status};
use holo_store::{Snapshot, Tag};
use serde::Serialize;

use crate::error::Result;
use crate::packet::{Focus, StoredHandoff};
use crate::read::{resolve, shared_contradictions};
use crate::view::{ClaimView, HandoffPlan, HandoffView};
use crate::write::{Backed, PlannedChange};
use crate::{Error, Ledger, Packet};

/// As many ids as an entry has room for. Any more count as having gone stale since.
const MAX_UNUSABLE: usize = 10_000;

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

impl HandoffRef<'_> {
    /// The entry that it names, which the store must hold.
    pub(crate) fn entry(self, snapshot: &Snapshot) -> Result<Event> {
        match self {
            Self::Id(prefix) => resolve(snapshot, prefix),
            Self::File(bytes) => {
                let altered = || Error::NotAHandoff("it was altered".to_owned());
                resolve(snapshot, &read_file(bytes)?.ok_or_else(altered)?.id().to_string())
            }
        }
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
    /// claims, and returns its packet. The parent is left as it was, closed or not. A handoff that
    /// is invalid or unknown cannot be reopened, and its own packet is returned.
    pub fn reopen(&self, handoff: HandoffRef<'_>, focus: &Focus) -> Result<Packet> {
        self.unbacked().reopen(handoff, focus)
    }

    /// Every handoff, latest first.
    pub fn handoffs(&self) -> Result<Vec<HandoffView>> {
        let snapshot = self.store.read()?;
        let reader = self.handoff_reader(&snapshot)?;
        snapshot.tagged(Tag::Kind(Kind::Handoff))?.iter().map(|event| reader.view(event)).collect()
    }

    fn find_handoff(
        &self,
        snapshot: &mut Snapshot,
        handoff: HandoffRef<'_>,
    ) -> Result<Result<StoredHandoff, Presence<'static>>> {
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
        Ok(self.stored_handoff(snapshot, id)?.ok_or(Presence::Unreadable))
    }
}

impl Backed<'_> {
    /// [`Ledger::reopen`], with its backing.
    pub fn reopen(&self, handoff: HandoffRef<'_>, focus: &Focus) -> Result<Packet> {
        let before = self.ledger.resume_handoff(handoff, false, focus)?;
        let (Some(parent), Some(gate)) = (&before.handoff, &before.gate) else { return Ok(before) };
        if matches!(gate.status, GateStatus::Invalid | GateStatus::Unknown) {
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
            |view: &ClaimView| Carried { claim: view.claim, status: view.status, version: view.id };
        // Whoever continues may be on another copy, which has neither our notes nor our guards.
        let claims = packet.usable.iter().chain(&packet.recheck);
        let shared = claims.filter(|view| !view.private && view.status != Status::Unapproved);
        let carried: Vec<_> = shared.map(carry).collect();
        let HandoffPlan { objective, next, done, constraints, questions } = plan.clone();
        let (count, contradictions) = (carried.len(), shared_contradictions(&transaction)?);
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
            let planned = PlannedChange::new(Change::Reopen(record), parent, vec![id]);
            (transaction, written) = transaction.submit(planned)?;
        } else {
            written = transaction.append(Record::Handoff(record), Refs::default())?;
        }
        let line = transaction.entry(written.id)?.map(|entry| format!("{}\n", entry.line()));
        let head = transaction.head();
        #[cfg_attr(not(feature = "sync"), expect(unused_mut))]
        let mut warnings = transaction.commit()?;
        // The handoff is durable, so trouble in counting must not make it seem to have failed.
        #[cfg(feature = "sync")]
        if let Ok(Some(unsent)) = ledger.upkeep().unsent() {
            warnings.push(format!("{unsent}: `git push` does not carry the ledger"));
        }
        let file = line.unwrap_or_default();
        Ok(HandedOff { id: written.id, head, carried: count, file, warnings })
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
