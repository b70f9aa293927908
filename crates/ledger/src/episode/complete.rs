//! Closing an episode whose snapshots meet its contract.

use std::num::NonZeroUsize;

use holo_gates::receipt::Receipt;
use holo_receipts::receipt::{Completion, Settled};
use holo_receipts::{Record, episode};

use super::stored::StoredEpisode;
use crate::Ledger;
use crate::error::Result;
use crate::read::under;

/// The reply to [`Ledger::complete_episode`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Completed {
    /// The verdict on the window. The episode is closed only if its status is `complete`.
    pub certificate: Receipt<Completion>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl Ledger {
    /// Judges the `last` snapshots, or all, and closes the episode if they meet its contract.
    ///
    /// Otherwise nothing is written. A closed episode gives the certificate that closed it.
    pub fn complete_episode(&self, id: &str, last: Option<NonZeroUsize>) -> Result<Completed> {
        let mut transaction = self.begin()?;
        let stored = StoredEpisode::find(&transaction, id)?;
        stored.record()?;
        if stored.completion().is_some() {
            return Ok(Completed { certificate: stored.certificate()?, warnings: Vec::new() });
        }
        let mut observations = stored.observations();
        observations.drain(..last.map_or(0, |last| observations.len().saturating_sub(last.get())));
        let certificate = stored.certify(&observations)?;
        if certificate.status == Settled::Complete {
            let completion = episode::Completion { certificate: certificate.id(), observations };
            transaction.append(Record::Completion(completion), under(stored.id()))?;
        }
        Ok(Completed { certificate, warnings: transaction.commit()? })
    }
}
