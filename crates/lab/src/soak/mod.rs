//! Judges a soak test, which checks that a restarted process carries on as if it had never stopped.
//!
//! Every predicate is a pure function of recorded [`Evidence`]. Empty or NaN evidence fails.
//!
//! ```
//! use holo_lab::soak::{Probe, recall_precision};
//!
//! let mut probe = Probe { after_reindex: true, queried: 5, rank: Some(1), registered: 1 };
//! assert!(recall_precision(&[probe], 3).passed);
//! probe.rank = None;
//! assert!(!recall_precision(&[probe], 3).passed);
//! ```

mod evidence;
mod recovery;
mod report;
mod single_run;

pub use evidence::{CommitProbe, Committed, Evidence, Interruption, Probe, Run, Skipped, Turn};
pub use recovery::{
    arbitrary_interruption, commit_point, determinism, reboot_transparency, recall_precision,
    recovery_determinism,
};
pub use report::{PredicateResult, Report, UsageError};
pub use single_run::{anchor_stability, bounded_resources, closure, coherence};

/// How many different inputs a soak cycles through.
pub const RING: usize = 6;
