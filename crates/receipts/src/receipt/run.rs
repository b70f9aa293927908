//! Receipts about commands that ran.

use std::collections::BTreeMap;
use std::fmt;

use holo_chain::EntryId;
use holo_identity::Digest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A run, and the state of the repository on either side of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transition {
    /// The repository once the command had ended.
    pub after: Checkout,
    /// The repository just before the command started.
    pub before: Checkout,
    /// Each reason why it did not pass.
    pub faults: Vec<Fault>,
    /// Whether there are no faults.
    pub passed: bool,
    /// A name to go with the run. It is attribution, and grants nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    /// The command.
    pub run: Run,
    /// The ledger once the command had ended, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store: Option<StoreCheck>,
}

/// Why a run does not count as a pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The command did not exit 0.
    CommandFailed,
    /// Another commit was checked out when it ended.
    CommitMoved,
    /// The files were different when it ended.
    TreeChanged,
    /// The ledger did not verify.
    StoreBroken,
}

/// A git work tree at one moment, by git's object ids.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Checkout {
    /// The commit that was checked out; absent before the first one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// That commit's tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_tree: Option<String>,
    /// The tree of each submodule that had uncommitted changes, by its path.
    pub submodules: BTreeMap<String, String>,
    /// The tree of the files on disk: uncommitted and untracked ones too, ignored ones not.
    pub tree: String,
}

/// What verifying a ledger found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StoreCheck {
    /// The entries that nothing linked to.
    pub head: Vec<EntryId>,
    /// How many faults the log had.
    pub problems: u64,
}

/// One run of a command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// The program and its arguments; no shell read them.
    pub argv: Vec<String>,
    /// The directory it ran in, from the workspace root; empty for the root.
    pub directory: String,
    /// How it ended.
    pub ending: Ending,
    /// When it ended.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub finished: Timestamp,
    /// When it started.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub started: Timestamp,
    /// What it wrote to standard error.
    pub stderr: Output,
    /// What it wrote to standard output.
    pub stdout: Output,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It exited with this status.
    Exit(u32),
    /// This signal killed it.
    Signal(u32),
}

/// One stream of output. The text itself is not kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Output {
    /// Its length.
    pub bytes: u64,
    /// The SHA-256 of its first 64 MiB.
    pub digest: Digest,
}

impl Checkout {
    /// Whether the files were exactly those of the commit.
    pub fn is_clean(&self) -> bool {
        self.commit_tree.as_ref() == Some(&self.tree) && self.submodules.is_empty()
    }

    /// Whether the files were the same in both, whatever was committed.
    pub fn has_files_of(&self, other: &Self) -> bool {
        self.tree == other.tree && self.submodules == other.submodules
    }
}

impl Ending {
    /// Whether it exited 0.
    pub fn is_success(self) -> bool {
        self == Self::Exit(0)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exited {status}"),
            Self::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::CommandFailed => "the command failed",
            Self::CommitMoved => "the commit changed while it ran",
            Self::TreeChanged => "files changed while it ran",
            Self::StoreBroken => "the ledger did not verify",
        })
    }
}
