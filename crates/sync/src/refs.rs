//! The names of the git refs that hold a ledger.

pub(crate) const LEDGER_REF: &str = "refs/holo/ledger";

/// The ref that holds the ledger.
pub(super) fn ref_name(branch: Option<&str>) -> String {
    branch.map_or_else(|| LEDGER_REF.to_owned(), |branch| format!("refs/heads/{branch}"))
}

/// Whether the local ref `name` only copies a remote's, and is none of the user's own.
pub(super) fn follows_a_remote(name: &str) -> bool {
    name.starts_with("refs/holo/") || name.starts_with("refs/remotes/")
}
