//! The packet: what the next agent may rely on, within a size it can afford.
//!
//! It is derived, and grants nothing. The same ledger and workspace always give the same packet.

mod aside;
mod choose;
mod material;
mod render;

pub use aside::Aside;
use holo_chain::EntryId;
use holo_gates::{Contradiction, Gate};
use holo_identity::Digest;
pub(crate) use material::{Material, count_plain};
use render::Section;
use serde::Serialize;

use crate::error::Result;
use crate::{ClaimView, HandoffView, Ledger, QuestionView};

/// What a packet should favour, and how large it may be.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Focus {
    /// The task at hand. Claims that share its words come first, after pinned ones.
    pub about: Option<String>,
    /// The most UTF-16 units that the text may have. A few hundred go to its frame in any case.
    pub budget: usize,
    /// Only what this entry had seen. Evidence is still checked against today's workspace.
    pub as_of: Option<String>,
}

/// The memory, as it applies to one workspace now.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Packet {
    /// A digest of the packet's content.
    pub packet_id: Digest,
    /// The ledger's head.
    pub head: Vec<EntryId>,
    /// The handoff that was asked for, or else the latest on this branch.
    pub handoff: Option<HandoffView>,
    /// The verdict on that handoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// The claims that hold, or that nothing checks.
    pub usable: Vec<ClaimView>,
    /// The claims that are unapproved, conflicted, stale or could not be checked.
    pub recheck: Vec<ClaimView>,
    /// What was corrected or retracted, so that it is not learned again, and what is pending.
    pub excluded: Vec<ClaimView>,
    /// Every open contradiction, whether or not the text has room for it.
    pub contradictions: Vec<Contradiction>,
    /// The open questions.
    pub questions: Vec<QuestionView>,
    /// What has no bearing on it, whether or not the text has room to say so.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aside: Vec<Aside>,
    /// How many items did not fit.
    pub omitted: u64,
    /// The same by section.
    pub omitted_by: Omitted,
    /// After reopening: the verdict on the parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reopened: Option<Gate>,
    /// All this as text for a model, within the budget. No stored text can pass for its structure.
    #[serde(skip)]
    pub text: String,
    /// The roots of all the shared claims that cannot be relied on, listed or not.
    #[serde(skip)]
    pub(crate) unusable: Vec<EntryId>,
}

/// How many items of each section did not fit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field counts the section of its name")]
pub struct Omitted {
    pub handoff: u64,
    pub contradictions: u64,
    pub recheck: u64,
    pub usable: u64,
    pub questions: u64,
    pub excluded: u64,
}

impl Default for Focus {
    /// The budget is one that coding agents' start-up hooks pass on whole.
    fn default() -> Self {
        Self { about: None, budget: 8000, as_of: None }
    }
}

impl Ledger {
    /// The packet for this workspace. It writes nothing to the log, and runs no command.
    pub fn resume(&self, focus: &Focus) -> Result<Packet> {
        let mut snapshot = self.snapshot(focus.as_of.as_deref())?;
        let handoff = self.latest_handoff(&mut snapshot)?;
        let elsewhere = if handoff.is_none() { self.handoff_elsewhere(&snapshot)? } else { None };
        let mut material = self.gather(&snapshot, focus, handoff)?;
        material.aside.splice(..0, elsewhere);
        drop(snapshot);
        Ok(self.pack(material, focus, false, None))
    }

    /// `verdict` is the gate's on a handoff that was asked for and that the store does not hold.
    pub(crate) fn pack(
        &self,
        mut material: Material,
        focus: &Focus,
        strict: bool,
        verdict: Option<Gate>,
    ) -> Packet {
        let claims = std::mem::take(&mut material.claims);
        let assessment =
            self.assess_with(claims, |cited| material.findings.complete(&self.workspace, cited));
        let gate = verdict.or_else(|| Some(material.handoff.as_ref()?.gate(&assessment, strict)));
        let contradictions = assessment.contradictions();
        let (chosen, omitted_by) =
            choose::choose(&material, &assessment, gate.as_ref(), &contradictions, focus.budget);

        let mut packet = Packet {
            packet_id: Digest::of(b""),
            head: material.head,
            handoff: material.handoff.map(|held| held.view),
            gate,
            usable: chosen.claims(Section::Usable),
            recheck: chosen.claims(Section::Recheck),
            excluded: chosen.claims(Section::Excluded),
            contradictions,
            questions: chosen.questions(),
            aside: material.aside,
            omitted: omitted_by.by_section().iter().map(|&(_, count)| count).sum(),
            omitted_by,
            reopened: None,
            text: String::new(),
            unusable: assessment.unusable().collect(),
        };
        let bytes =
            holo_identity::to_canonical(&packet).expect("a packet holds text and small counts");
        packet.packet_id = Digest::tagged("holo/packet", &bytes);
        packet.text = render::document(packet.packet_id, &chosen, omitted_by);
        packet
    }
}

impl Omitted {
    fn by_section(&self) -> [(Section, u64); 6] {
        [
            (Section::Handoff, self.handoff),
            (Section::Contradictions, self.contradictions),
            (Section::Recheck, self.recheck),
            (Section::Usable, self.usable),
            (Section::Questions, self.questions),
            (Section::Excluded, self.excluded),
        ]
    }
}
