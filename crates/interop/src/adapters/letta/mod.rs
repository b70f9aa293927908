//! Edits that a Letta agent wants made to its memory blocks, as proposals.
//!
//! The ledger keeps a block as one claim in the scope `letta/BLOCK_ID`. An edit proposes to correct
//! that claim, and Letta may make the edit once a trusted key has approved the proposal.

mod tools;

use holo_gates::receipt::{Receipt, propose};
use holo_identity::{Digest, JsonError};
use holo_ledger::authority::Permit;
use holo_ledger::proposal::{Intent, ProposalView, Proposed, Stage};
use holo_ledger::{ClaimView, Correct, Error, Filter, Ledger, Remember, Scope};
use holo_permits::PublicKey;
use holo_receipts::Record;
use holo_receipts::receipt::{BlockEdit, MemoryProposal, Operation};
use holo_store::Tag;
use jiff::Timestamp;
use serde::Deserialize;

use self::tools::{Tool, ToolCall};
use super::{AdapterError, Result, parse};

/// A call of a memory tool, worked out against the block that it would change.
#[derive(Debug, Clone)]
pub struct Edit {
    receipt: Receipt<MemoryProposal>,
    scope: Scope,
}

/// An edit that Letta may make.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Approved {
    /// The proposal that was applied.
    pub proposal: ProposalView,
    /// The trusted key that signed for it.
    pub signer: PublicKey,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    agent_id: String,
    blocks: Vec<Block>,
    date: Timestamp,
    tool_call: ToolCall,
}

/// Letta's blocks have many more fields, none of which bears on an edit.
#[derive(Deserialize)]
struct Block {
    id: String,
    label: Option<String>,
    limit: Option<usize>,
    read_only: Option<bool>,
    value: String,
}

impl Edit {
    /// Reads `{agent_id, blocks, date, tool_call}`, and refuses an edit that Letta would refuse.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let Request { agent_id, blocks, date, tool_call } = parse("a call of a memory tool", json)?;
        let tool = Tool::of(&tool_call)?;
        let label = tool.label().to_owned();
        let mut labelled = blocks.iter().filter(|block| block.label.as_ref() == Some(&label));
        let (Some(block), None) = (labelled.next(), labelled.next()) else {
            return Err(AdapterError::UnknownBlock(label));
        };
        if block.read_only == Some(true) {
            return Err(AdapterError::ReadOnly(label));
        }
        let value = tool.apply(&block.value)?;
        if let Some(limit) = block.limit.filter(|&limit| value.chars().count() > limit) {
            return Err(AdapterError::OverLimit(limit));
        }
        let edit = BlockEdit {
            agent_id,
            block_id: block.id.clone(),
            label,
            operation: Operation::Replace,
            prior: Digest::of(block.value.as_bytes()),
            source: tool_call.id,
            time: date,
            value,
        };
        let receipt = propose(edit, &block.value)?;
        let scope = format!("letta/{}", block.id).parse::<Scope>();
        let scope = scope.map_err(|_| JsonError::Shape("the block's id is not a name".into()))?;
        Ok(Self { receipt, scope })
    }

    /// The edit, the text that it replaces, and the diff.
    pub fn receipt(&self) -> &Receipt<MemoryProposal> {
        &self.receipt
    }

    /// Files the proposal. A block that is new to the ledger is first remembered as it stands.
    pub fn propose(&self, ledger: &Ledger) -> Result<Proposed> {
        let MemoryProposal { current, edit, .. } = &*self.receipt;
        let claim = match self.claim(ledger)? {
            Some(claim) if claim.text.as_ref() == Some(current) => Some(claim),
            Some(_) if self.admit(ledger).is_ok() => return Err(AdapterError::Approved),
            Some(claim) => return Err(AdapterError::Drifted(claim.id)),
            None if current.trim().is_empty() => None,
            None => Some(ledger.remember(&self.note(current))?.claim),
        };
        let proposed = if let Some(claim) = claim {
            // The reason leaves out the call's id, so that a rejected edit stays rejected.
            let reason = format!("Letta agent {} edited its block {}", edit.agent_id, edit.label);
            let mut correction = Correct::new(&edit.value, reason);
            correction.grounds.exact = true;
            ledger.propose(Intent::Correct(&claim.id.to_string(), &correction))?
        } else {
            ledger.propose(Intent::Remember(&self.note(&edit.value)))?
        };
        if !self.is_held_by(&proposed.proposal) {
            return Err(AdapterError::Alike(proposed.proposal.id));
        }
        Ok(proposed)
    }

    /// Checks that this very edit is the block's latest, and that a trusted key signed for it.
    ///
    /// It writes nothing and may be repeated: once Letta has made the edit, the block's text is
    /// another, and so is any edit of it.
    pub fn admit(&self, ledger: &Ledger) -> Result<Approved> {
        let latest = self.claim(ledger)?.ok_or(AdapterError::Unapproved)?.id;
        let mut applied = ledger.proposals().list(Some(Stage::Applied))?.into_iter();
        let proposal =
            applied.find(|proposal| proposal.written == Some(latest) && self.is_held_by(proposal));
        let proposal = proposal.ok_or(AdapterError::Unapproved)?;
        let signer = signer(ledger, &proposal)?.ok_or(AdapterError::Unapproved)?;
        Ok(Approved { proposal, signer })
    }

    fn claim(&self, ledger: &Ledger) -> Result<Option<ClaimView>> {
        let mut filter = Filter::default();
        filter.scope = Some(self.scope.clone());
        let mut claims = ledger.list(&filter)?;
        claims.retain(|claim| claim.scope == filter.scope);
        if claims.len() > 1 {
            return Err(AdapterError::SeveralClaims(self.scope.to_string()));
        }
        Ok(claims.pop())
    }

    fn note(&self, text: &str) -> Remember {
        let mut note = Remember::new(text);
        (note.scope, note.grounds.exact) = (Some(self.scope.clone()), true);
        note
    }

    fn is_held_by(&self, proposal: &ProposalView) -> bool {
        let MemoryProposal { current, edit, .. } = &*self.receipt;
        let has_prior = match &proposal.targets[..] {
            [] => current.trim().is_empty(),
            replaced => replaced.iter().all(|target| target.text.as_ref() == Some(current)),
        };
        has_prior
            && proposal.text.as_ref() == Some(&edit.value)
            && proposal.scope.as_ref() == Some(&self.scope)
    }
}

/// Any copy can write that a proposal was applied on a permit, so its signature is checked here.
fn signer(ledger: &Ledger, proposal: &ProposalView) -> Result<Option<PublicKey>> {
    let Some(id) = proposal.permit else { return Ok(None) };
    let trusted = ledger.trusted_keys()?;
    let events = ledger.store().read()?.tagged(Tag::Permit(id));
    Ok(events.map_err(Error::from)?.iter().find_map(|event| {
        let Record::Redemption(redemption) = event.record()? else { return None };
        let permit = Permit::try_from(redemption.envelope.clone()).ok()?.verify(&trusted).ok()?;
        let signed = (permit.statement().action, permit.statement().target);
        (proposal.action.zip(proposal.target) == Some(signed)).then(|| permit.signer().clone())
    }))
}
