//! What to sync with: a git remote or another store.

use std::fmt;

use holo_store::Store;
use holo_text::credential::without_passwords;

/// The other end of a sync. It displays without any password.
#[derive(Clone)]
pub struct Remote {
    pub(super) name: String,
    pub(super) via: Via,
}

#[derive(Clone)]
pub(super) enum Via {
    Git { branch: Option<String> },
    Store(Store),
}

impl Remote {
    /// A git remote, by name, URL or path. The ledger is kept on `branch`, or on the branch that the
    /// git setting `holo.branch` names, or else in `refs/holo/ledger`.
    pub fn git(name: impl Into<String>, branch: Option<String>) -> Self {
        Self { name: name.into(), via: Via::Git { branch } }
    }

    /// Another store. `name` says where it is, such as its directory or its URL.
    pub fn store(name: impl Into<String>, store: Store) -> Self {
        Self { name: name.into(), via: Via::Store(store) }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.via {
            // Only the query of its URL tells one ledger of a database from the next.
            Via::Store(store) if store.is_mirror() => f.write_str(&store.location()),
            _ => f.write_str(&without_passwords(&self.name)),
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({self})")
    }
}
