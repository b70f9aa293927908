//! The request that a run works on, and its limits.

use std::path::PathBuf;
use std::time::Duration;

use crate::Plan;

/// A request, and the limits on the work for it. The work is done in the directory from which the
/// ledger's workspace was found.
#[derive(Debug, Clone)]
#[expect(clippy::struct_excessive_bools, reason = "each is a choice of its own")]
pub struct Task {
    /// What should become true.
    pub request: String,
    /// The command that decides, quoted as for a POSIX shell. By default, the project's tests.
    pub verify: Option<String>,
    /// Steps to take on the way.
    pub plan: Plan,
    /// Have the model break the request into steps first.
    pub decompose: bool,
    /// The most attempts to make.
    pub rounds: u32,
    /// How many attempts in a row may get nowhere before a person is asked.
    pub patience: u32,
    /// How long one run of a verifier may take.
    pub timeout: Duration,
    /// The most files that may change in all.
    pub max_files: usize,
    /// The most bytes of edits in one reply.
    pub max_bytes: usize,
    /// Globs of protected files that may be edited after all.
    pub allow_edit: Vec<String>,
    /// Globs of further files to protect.
    pub protect: Vec<String>,
    /// Whether to limit where the verifier may write.
    pub confine: bool,
    /// Further places where it may.
    pub writable: Vec<PathBuf>,
    /// Let the model see private notes too.
    pub private: bool,
    /// Change neither the user's files nor the ledger.
    pub dry_run: bool,
    /// Continue the unfinished run of this same task.
    pub resume: bool,
}

impl Task {
    /// `request`, within the default limits.
    pub fn new(request: impl Into<String>) -> Self {
        Self {
            request: request.into(),
            verify: None,
            plan: Plan::default(),
            decompose: false,
            rounds: 6,
            patience: 3,
            timeout: Duration::from_mins(10),
            max_files: 16,
            max_bytes: 64 << 10,
            allow_edit: Vec::new(),
            protect: Vec::new(),
            confine: true,
            writable: Vec::new(),
            private: false,
            dry_run: false,
            resume: false,
        }
    }
}
