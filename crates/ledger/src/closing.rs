//! Closing a handoff whose work is finished, so that it leads no packet.

use holo_chain::Refs;
use holo_claims::Event;
use holo_receipts::{Closing, Kind, Record};
use holo_store::Snapshot;
use serde::Serialize;

use crate::error::Result;
use crate::handoff::HandoffRef;
use crate::read::HandoffReader;
use crate::view::{HandoffStatus, HandoffView};
use crate::{Error, Ledger};

/// The reply to [`Ledger::close_handoff`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Closed {
    /// The handoff. Under guards it is not closed until a person approves its `closing`.
    #[serde(flatten)]
    pub handoff: HandoffView,
    /// Whether it had a closing already, so that nothing was written.
    pub duplicate: bool,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl Ledger {
    /// Closes a handoff, and those that it reopened. The earlier ones on its branch stay replaced.
    pub fn close_handoff(&self, handoff: HandoffRef<'_>) -> Result<Closed> {
        let mut transaction = self.begin()?;
        let named = handoff.entry(&transaction)?;
        let before = self.handoff_reader(&transaction)?.view(&named)?;
        if before.status == HandoffStatus::Erased {
            let expected = "an open handoff: it was erased";
            return Err(Error::WrongKind { id: named.id, expected });
        }
        let duplicate = before.closing.is_some();
        if !duplicate {
            let refs = closing_refs(&transaction, &self.handoff_reader(&transaction)?, &named)?;
            transaction.append(Record::Closing(Closing {}), refs)?;
        } else if let Some(closing) = &before.closing
            && before.status != HandoffStatus::Closed
        {
            transaction.warn_of_approval(closing.id);
        }

        let reader = self.handoff_reader(&transaction)?;
        let handoff = reader.view(&named)?;
        let leader = reader.open_on(self.workspace.branch().as_deref(), None)?;
        let other = leader.filter(|leader| leader.id != named.id);
        let mut warnings = transaction.commit()?;
        warnings.extend(other.map(|other| format!("handoff {:.8} still leads here", other.id)));
        Ok(Closed { handoff, duplicate, warnings })
    }
}

/// What a closing of `handoff` names.
fn closing_refs(snapshot: &Snapshot, reader: &HandoffReader<'_>, handoff: &Event) -> Result<Refs> {
    let view = reader.view(handoff)?;
    let (mut about, mut parent) = (vec![handoff.id], view.parent);
    while let Some(id) = parent
        && let Some(event) = snapshot.event(id)?.filter(|event| event.is(Kind::Handoff))
    {
        let earlier = reader.view(&event)?;
        match earlier.status {
            HandoffStatus::Closed => break,
            // A body that is written under an erased root would be stripped.
            HandoffStatus::Erased => {}
            HandoffStatus::Open | HandoffStatus::Replaced | HandoffStatus::Unapproved => {
                about.push(id);
            }
        }
        parent = earlier.parent;
    }

    // Erasing the handoff would erase its branch too, and the one that it replaced would return.
    let mut roots = about.clone();
    if view.status != HandoffStatus::Unapproved {
        let replaced = reader.open_on(view.by.branch.as_deref(), Some(handoff))?;
        roots.extend(replaced.map(|event| event.id).filter(|id| !about.contains(id)));
    }
    Ok(Refs { about, roots, ..Refs::default() })
}
