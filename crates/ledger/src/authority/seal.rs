//! Seals: a signed head, which shows later whether the history under it was rewritten.

use holo_codes::ErrorCode;
use holo_permits::{PublicKey, Seal, dsse};
use serde::Serialize;

use super::AuthorityError;
use crate::error::Result;
use crate::{Ledger, ProblemView, Verified};

/// The reply to [`Ledger::verify_sealed`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Sealed {
    /// The state of the log. A problem with the seal is among its problems, on line 0.
    #[serde(flatten)]
    pub verified: Verified,
    /// What was signed, if a trusted key signed it.
    pub seal: Option<Seal>,
    /// That key.
    pub signer: Option<PublicKey>,
}

impl Ledger {
    /// Verifies the whole log, and gives the seal to sign for it. Private notes are not covered.
    pub fn prepare_seal(&self) -> Result<Seal> {
        let report = self.store.verify()?.report;
        if !report.is_ok() {
            return Err(AuthorityError::Unsealable.into());
        }
        Ok(Seal { head: report.head, time: self.sources.now() })
    }

    /// Verifies the log, and that it holds all which the seal in the file `name` vouches for.
    pub fn verify_sealed(&self, name: &str, file: &[u8]) -> Result<Sealed> {
        let (mut verified, trusted) = (self.verify()?, self.trusted_keys()?);
        let opened = dsse::parse(file).and_then(|envelope| Seal::open(&envelope, &trusted));
        let faults = match &opened {
            Err(refusal) => vec![(refusal.code(), refusal.to_string())],
            Ok((seal, _)) if verified.is_ok() => self.gaps(seal)?,
            Ok(_) => Vec::new(),
        };
        for (code, message) in faults {
            verified.status = "broken";
            verified.problems.push(ProblemView { file: name.to_owned(), line: 0, code, message });
        }
        let (seal, signer) = opened.ok().unzip();
        Ok(Sealed { verified, seal, signer })
    }

    fn gaps(&self, seal: &Seal) -> Result<Vec<(ErrorCode, String)>> {
        // From the log and not the index, which could hide a loss entry.
        let lost = self.store.verify()?.report.lost;
        let snapshot = self.store.read()?;
        let missing = seal.missing(&lost, |id| snapshot.entry(id))?;
        let gap = |id| {
            (
                ErrorCode::SealMismatch,
                format!("entry {id:.8} was sealed, and is not in this ledger"),
            )
        };
        Ok(missing.into_iter().map(gap).collect())
    }
}
