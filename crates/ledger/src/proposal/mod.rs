//! Changes that wait for a decision, the evidence for them, and the guards that make writes wait.
//!
//! A proposal holds a change exactly as it would be written, and changes no claim while it is open.
//! A write that a guard covers becomes one, and fails with [`ProposalError::Proposed`].
//!
//! ```
//! use holo_ledger::proposal::{Intent, Stage};
//! use holo_ledger::{Correct, Ledger, Remember, Workspace};
//!
//! let dir = tempfile::tempdir()?;
//! let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
//! let id = ledger.remember(&Remember::new("Releases are monthly"))?.claim.id.to_string();
//!
//! let weekly = Correct::new("Releases are weekly", "the schedule changed");
//! let proposal = ledger.propose(Intent::Correct(&id, &weekly))?.proposal;
//! assert_eq!(proposal.status, Stage::Open);
//! assert!(ledger.propose(Intent::Correct(&id, &weekly))?.duplicate);
//! assert_eq!(ledger.claim(&id)?.text.unwrap(), "Releases are monthly");
//!
//! // No guard is set, so this needs no permit.
//! ledger.apply_proposal(&proposal.id.to_string())?;
//! assert_eq!(ledger.claim(&id)?.text.unwrap(), "Releases are weekly");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decide;
mod handle;
mod observe;
mod propose;
mod verify;

pub use decide::{Applied, Approval, Observers};
pub use handle::Proposals;
pub use holo_gates::correction::{Consensus, CorrectionStatus, Reobservation};
pub use holo_receipts::proposal::{ChangeKind, Outcome, Review};
pub use observe::{Compared, Reobserved};
pub use propose::{Intent, Proposed};
pub use verify::Checked;

pub use crate::error::ProposalError;
pub use crate::read::Condition;
pub use crate::view::{Observation, ObserverMark, ProposalView, Stage};
pub use crate::write::{Backed, Backing};
