//! Where erased text remains, and what background syncs had to say. No remote is asked.

use std::collections::BTreeSet;

use holo_chain::{Entry, EntryId};
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};
use serde::Serialize;

use crate::error::Result;
use crate::memo::{Address, LocalMemo, Memo};
use crate::{Replica, refs};

/// The erasures whose text is not yet gone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OpenErasures {
    /// The claims whose text is hidden here, and waits for a person before it is destroyed.
    pub waiting: BTreeSet<EntryId>,
    /// Where text that was destroyed here still was, when last looked at.
    pub remnants: Vec<Remnant>,
}

/// A place that still has erased text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remnant {
    /// Where, without any password.
    pub place: String,
    /// What removes it.
    pub remedy: String,
}

/// An erasure, and the first entry of what it destroyed.
struct Destroyed {
    erasure: Entry,
    root: Entry,
}

impl Replica<'_> {
    /// The erasures that wait here, and the places that the others have not reached.
    pub fn open_erasures(&self) -> Result<OpenErasures> {
        let snapshot = self.store.read()?;
        if snapshot.count(Some(Kind::Erasure)) == 0 {
            return Ok(OpenErasures::default());
        }
        let waiting = snapshot.held()?;
        let destroyed = destroyed(&snapshot)?;
        let mut remnants = Vec::new();
        for memo in Memo::all(self.store) {
            remnants.extend(remnants_at(&memo, &destroyed));
        }
        remnants.extend(remnants_here(&LocalMemo::load(self.store)));
        Ok(OpenErasures { waiting, remnants })
    }

    /// What unattended syncs have left word of. The next sync by a person reports and clears it.
    pub fn unread_notices(&self) -> Vec<String> {
        let LocalMemo { mut unread, failure, .. } = LocalMemo::load(self.store);
        unread.extend(failure.map(|why| format!("the last background sync failed: {why}")));
        unread
    }
}

fn destroyed(snapshot: &Snapshot) -> Result<Vec<Destroyed>> {
    let mut destroyed = Vec::new();
    for erasure in snapshot.raw_tagged(Tag::Kind(Kind::Erasure))? {
        for root in snapshot.entries_named(&erasure.header().refs.roots)? {
            if root.body().is_none() {
                destroyed.push(Destroyed { erasure: erasure.clone(), root });
            }
        }
    }
    Ok(destroyed)
}

fn remnants_at(memo: &Memo, destroyed: &[Destroyed]) -> Vec<Remnant> {
    let heard_of = destroyed.iter().filter(|gone| memo.holdings.covers(&gone.erasure));
    let heard_of: BTreeSet<_> = heard_of.map(|gone| gone.root.id()).collect();
    let has_text = destroyed.iter().any(|Destroyed { root, .. }| {
        memo.erased_text.contains(&root.id())
            || memo.holdings.covers(root) && !heard_of.contains(&root.id())
    });
    let (place, remedy) = match &memo.address {
        Some(Address::Git { url, branch, name }) => {
            return remnants_in_git(memo, has_text, url, branch.as_deref(), name.as_deref());
        }
        Some(Address::Directory(place) | Address::Database(place)) => (
            place.clone(),
            format!("run `holo sync {place}`, and accept the erasure there if it waits"),
        ),
        None => {
            let place = "a remote that an earlier release synced with";
            (place.to_owned(), "sync with each remote that you have used".to_owned())
        }
    };
    has_text.then_some(Remnant { place, remedy }).into_iter().collect()
}

fn remnants_in_git(
    memo: &Memo,
    has_text: bool,
    url: &str,
    branch: Option<&str>,
    name: Option<&str>,
) -> Vec<Remnant> {
    let (ledger_ref, remote) = (refs::ref_name(branch), name.unwrap_or(url));
    let host = name.map_or_else(|| url.to_owned(), |name| format!("{url} ({name})"));
    let option = branch.map(|branch| format!(" --branch {branch}")).unwrap_or_default();
    let sync = format!("run `holo sync {remote}{option}`");

    let mut remnants = Vec::new();
    if has_text || memo.refs_with_text.contains(&ledger_ref) {
        remnants.push(Remnant { place: format!("{ledger_ref} of {host}"), remedy: sync });
    } else if memo.text_in_history {
        remnants.push(Remnant {
            place: format!("the history of {ledger_ref} of {host}"),
            remedy: format!("have the host allow a force push there, and {sync}"),
        });
    }
    let others = memo.refs_with_text.iter().filter(|&other| *other != ledger_ref);
    remnants.extend(others.map(|other| Remnant {
        place: format!("{other} of {host}"),
        remedy: format!("delete it with `git push {remote} :{other}`, and sync again"),
    }));
    remnants
}

fn remnants_here(memo: &LocalMemo) -> impl Iterator<Item = Remnant> {
    let refs = memo.refs_with_text.iter().map(|name| Remnant {
        place: format!("{name} of this clone"),
        remedy: if refs::follows_a_remote(name) {
            "a sync removes it once the remote no longer has it".to_owned()
        } else {
            format!("delete it with `git update-ref -d {name}`, and sync again")
        },
    });
    let reflogs = memo.reflogs_with_text.iter().map(|name| Remnant {
        place: format!("the reflog of {name} in this clone"),
        remedy: format!("run `git reflog expire --expire=all {name}`, and sync again"),
    });
    refs.chain(reflogs)
}
