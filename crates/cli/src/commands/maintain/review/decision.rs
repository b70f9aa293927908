//! What a person has answered on a terminal. It is written at the end, so that it can be undone.

use holo_codes::ErrorCode;
use holo_ledger::review::{Answer, Group, Settled};
use holo_ledger::{EntryId, Ledger};

use crate::commands::authority::approve;
use crate::commands::observe::reopen_episode;
use crate::context::Context;
use crate::failure::Failure;
use crate::render::{self, notes};

/// Writes an answer to a group.
pub(crate) type Settle<'a> = &'a dyn Fn(&Ledger, &Group, &Answer) -> Result<Settled, Failure>;

#[derive(Clone)]
pub(super) enum Decision {
    Settle(Box<(Group, Answer)>),
    /// Applies a proposal, by signing for it if it needs that.
    Apply(EntryId),
    /// Signs for entries that arrived without a permit.
    Approve(Vec<EntryId>),
    /// Turns a proposal down, for this reason.
    Reject(EntryId, String),
    /// Answers a question.
    Reply(EntryId, String),
    /// Signs for an episode's successor, for this reason.
    Reopen(EntryId, String),
    /// Stops watching an episode.
    Dismiss(EntryId),
}

impl Decision {
    /// Its place in the order of writing. What may ask for a signature comes last.
    pub(super) fn rank(&self) -> usize {
        match self {
            Self::Settle(settlement) => settlement.0.rank(),
            Self::Reject(..) | Self::Reply(..) | Self::Dismiss(_) => 0,
            Self::Apply(_) | Self::Approve(_) | Self::Reopen(..) => usize::MAX,
        }
    }

    /// Writes it, and returns what to tell the person.
    pub(super) fn write(
        &self,
        context: &Context,
        ledger: &Ledger,
        settle: Settle<'_>,
    ) -> Result<String, Failure> {
        Ok(match self {
            Self::Settle(settlement) => {
                let Settled { claims, warnings, .. } =
                    settle(ledger, &settlement.0, &settlement.1)?;
                claims.iter().map(render::row).collect::<String>() + &notes(&warnings)
            }
            Self::Apply(id) => match ledger.apply_proposal(&id.to_string()) {
                Err(error) if error.code() == ErrorCode::PermitRequired => {
                    Self::Approve(vec![*id]).write(context, ledger, settle)?
                }
                applied => render::proposal_row(&applied?.proposal),
            },
            Self::Approve(ids) => approve(context, ids).map(|_| String::new())?,
            Self::Reject(id, reason) => {
                render::proposal_row(&ledger.proposals().reject(&id.to_string(), reason)?)
            }
            Self::Reply(id, text) => render::question(&ledger.answer(&id.to_string(), text)?),
            Self::Reopen(id, reason) => {
                reopen_episode(context, *id, reason).map(|_| String::new())?
            }
            Self::Dismiss(id) => render::dismissed(&ledger.dismiss_episode(&id.to_string())?),
        })
    }
}
