//! Checking that a log still holds everything that a seal covers.

use std::collections::BTreeMap;
use std::convert::Infallible;

use holo_chain::{Entry, EntryId, Problem, Report, Segment, link};
use holo_codes::ErrorCode;
use holo_permits::{PublicKey, Refusal, Seal, TrustedKeys, dsse};

/// A sound log that holds all that a trusted key sealed. It may hold later entries too.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sealed {
    /// What was signed.
    pub seal: Seal,
    /// Who signed it.
    pub signer: PublicKey,
    /// The log as it is now.
    pub report: Report,
}

/// Why a seal does not vouch for a log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SealError {
    /// The seal itself does not count.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The log is not sound, and this is its first problem.
    #[error("{0}")]
    Broken(Problem),
    /// The log is sound, but is not the history that was sealed.
    #[error("entry {0:.8} was sealed, and is not in this ledger")]
    Missing(EntryId),
}

/// Checks a log, given as for [`ledger`](crate::ledger), against the seal file `seal`.
pub fn sealed<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    seal: &[u8],
    trusted: &TrustedKeys,
) -> Result<Sealed, SealError> {
    let (seal, signer) = Seal::open(&dsse::parse(seal)?, trusted)?;
    let (mut segments, mut lines) = (Vec::new(), BTreeMap::new());
    for (name, bytes) in files {
        let mut segment = Segment::new(name);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            lines.extend(segment.push(line).map(|entry| (entry.id(), line.trim_ascii_end())));
        }
        segments.push(segment);
    }
    let report = link(&segments, &[]);
    if let Some(problem) = report.problems.first() {
        return Err(SealError::Broken(problem.clone()));
    }
    let find = |id| Ok::<_, Infallible>(lines.get(&id).and_then(|line| Entry::parse(line).ok()));
    let Ok(missing) = seal.missing(&report.lost, find);
    match missing.first() {
        Some(&id) => Err(SealError::Missing(id)),
        None => Ok(Sealed { seal, signer, report }),
    }
}

impl SealError {
    /// A stable name for the cause.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Refused(refusal) => refusal.code(),
            Self::Broken(problem) => problem.fault.code(),
            Self::Missing(_) => ErrorCode::SealMismatch,
        }
    }
}
