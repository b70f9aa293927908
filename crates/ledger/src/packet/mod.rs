//! Builds a packet: the claims that the next agent can rely on, within a budget of characters.
//!
//! It is derived, and grants nothing. The same ledger and workspace always give the same packet.

mod aside;
mod choose;
mod focus;
mod handoff;
mod instructions;
mod material;
mod render;
mod sections;

pub use aside::Aside;
pub use focus::Focus;
pub(crate) use handoff::StoredHandoff;
use holo_chain::EntryId;
use holo_gates::{Contradiction, Gate};
use holo_identity::Digest;
pub use instructions::Instructions;
use material::Material;
pub(crate) use material::count_plain;
pub use sections::Omitted;
use sections::Section;
use serde::Serialize;

use crate::Ledger;
use crate::episode::EpisodeView;
use crate::error::Result;
use crate::view::{ClaimView, HandoffView, QuestionView};

/// The memory, as it applies to one workspace now.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Packet {
    /// A digest of the packet's content.
    pub packet_id: Digest,
    /// The ledger's head.
    pub head: Vec<EntryId>,
    /// The handoff that was asked for, or else the latest on this branch unless it is closed.
    pub handoff: Option<HandoffView>,
    /// The verdict on that handoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// The claims that hold, or that nothing checks.
    pub usable: Vec<ClaimView>,
    /// The claims that are unapproved, conflicted, stale or could not be checked.
    pub recheck: Vec<ClaimView>,
    /// The complete episodes that are disturbed. The text has them among the claims to recheck.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub episodes: Vec<EpisodeView>,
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
            choose::choose(&material, &assessment, gate.as_ref(), &contradictions, focus);

        let mut packet = Packet {
            packet_id: Digest::of(b""),
            head: material.head,
            handoff: material.handoff.map(|stored| stored.view),
            gate,
            usable: chosen.claims(Section::Usable),
            recheck: chosen.claims(Section::Recheck),
            episodes: chosen.episodes(),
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
