//! A record of what is checked out, from which the files that a command changed can be told.

use std::collections::BTreeMap;
use std::time::SystemTime;

use holo_ledger::Workspace;
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

/// The state of a work tree and its submodules at one moment.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Checkout {
    pub(super) commit: Option<String>,
    /// The files that differ from that commit, each with its size and time unless it is gone.
    uncommitted: BTreeMap<WorkspacePath, Option<(u64, SystemTime)>>,
    submodules: BTreeMap<String, Checkout>,
}

impl Checkout {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let stamped = |path: WorkspacePath| {
            let file = workspace.root().join(path.as_str()).metadata().ok();
            (path, file.and_then(|file| Some((file.len(), file.modified().ok()?))))
        };
        let submodules = workspace.submodules().into_iter();
        Self {
            commit: workspace.commit(),
            uncommitted: workspace.changed_files().into_iter().map(stamped).collect(),
            submodules: submodules.map(|(path, inner)| (path, Self::of(&inner))).collect(),
        }
    }

    /// A work tree that has `commit` and no changes.
    pub(super) fn clean(commit: Option<String>) -> Self {
        Self { commit, ..Self::default() }
    }

    /// The files that may differ from `earlier`: edited, reverted, committed, merged or checked out.
    pub(super) fn changes_since(
        &self,
        earlier: &Self,
        workspace: &Workspace,
    ) -> Vec<WorkspacePath> {
        let uncommitted = self.uncommitted.keys().chain(earlier.uncommitted.keys());
        let edited =
            uncommitted.filter(|&path| self.uncommitted.get(path) != earlier.uncommitted.get(path));
        let mut paths: Vec<_> = edited.map(ToString::to_string).collect();
        if let (Some(git), Some(old), Some(new)) = (workspace.git(), &earlier.commit, &self.commit)
            && old != new
        {
            paths.extend(git.differences(old, new).into_iter().flatten().map(|file| file.path));
        }
        for (folder, inner) in workspace.submodules() {
            let Some(now) = self.submodules.get(&folder) else { continue };
            let unknown = Self::default();
            let changed =
                now.changes_since(earlier.submodules.get(&folder).unwrap_or(&unknown), &inner);
            paths.extend(changed.iter().map(|path| format!("{folder}/{path}")));
        }
        paths.into_iter().filter_map(|path| path.try_into().ok()).collect()
    }
}
