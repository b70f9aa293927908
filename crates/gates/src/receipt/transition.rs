//! The receipt for a command run in a repository, and whether it applies to a given checkout.

use holo_receipts::receipt::{Checkout, Fault, Run, StoreCheck, Transition};
use serde::Serialize;

use super::{Receipt, ReceiptError, Recompute};

/// How a checkout compares with the one that a run was made on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Currency {
    /// It has the same commit and the same files.
    Current,
    /// Another commit is checked out, even if its files are the same.
    OtherCommit,
    /// The commit is the same, and the files are not.
    OtherFiles,
}

/// Records a run between two states of a repository. One that failed is recorded as failed.
pub fn transition(
    before: Checkout,
    run: Run,
    after: Checkout,
    store: Option<StoreCheck>,
    reviewer: Option<String>,
) -> Result<Receipt<Transition>, ReceiptError> {
    check_run(&run)?;
    if !has_valid_object_ids(&before) || !has_valid_object_ids(&after) {
        return Err(ReceiptError::NotAnObjectId);
    }
    reviewer.iter().try_for_each(|name| ReceiptError::require_text("reviewer's name", name))?;
    let moved = (&before.commit, &before.commit_tree) != (&after.commit, &after.commit_tree);
    let checks = [
        (Fault::CommandFailed, !run.ending.is_success()),
        (Fault::CommitMoved, moved),
        (Fault::TreeChanged, !before.has_files_of(&after)),
        (Fault::StoreBroken, store.as_ref().is_some_and(|store| store.problems > 0)),
    ];
    let faults: Vec<_> =
        checks.into_iter().filter_map(|(fault, found)| found.then_some(fault)).collect();
    let passed = faults.is_empty();
    Receipt::issue(Transition { after, before, faults, passed, reviewer, run, store })
}

impl Receipt<Transition> {
    /// Whether the run was made on `here`. A receipt applies to no other commit or tree.
    pub fn currency(&self, here: &Checkout) -> Currency {
        if *here == self.before {
            Currency::Current
        } else if here.commit == self.before.commit {
            Currency::OtherFiles
        } else {
            Currency::OtherCommit
        }
    }
}

impl Recompute for Transition {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        let Self { after, before, reviewer, run, store, .. } = self.clone();
        transition(before, run, after, store, reviewer)
    }
}

pub(super) fn check_run(run: &Run) -> Result<(), ReceiptError> {
    ReceiptError::require_text("command", run.argv.first().map_or("", String::as_str))?;
    if run.finished < run.started { Err(ReceiptError::Backwards) } else { Ok(()) }
}

fn has_valid_object_ids(Checkout { commit, commit_tree, submodules, tree }: &Checkout) -> bool {
    let is_id = |id: &String| {
        matches!(id.len(), 40 | 64)
            && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    commit.is_some() == commit_tree.is_some()
        && commit.iter().chain(commit_tree).chain(submodules.values()).chain([tree]).all(is_id)
}
