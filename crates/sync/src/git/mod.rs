//! Syncing through git: with each URL of a remote in turn, and then clearing up this clone.
//!
//! Of the user's repository only the objects and `refs/holo/ledger` are written, until an erasure
//! has the copies that git keeps of a ledger's branch removed.

mod chunk_files;
mod cleanup;
mod erased_text;
mod exchange;
mod format;
mod link;
mod network;
mod objects;
mod push;
mod remote_commit;
mod repository;

pub(crate) use chunk_files::{copy_chunks, copy_known_chunks};
use exchange::Exchange;
use link::{Link, OLD_COPIES};
pub(crate) use repository::Repository;

use crate::error::Result;
use crate::memo::{Address, Memo};
use crate::refs::LEDGER_REF;
use crate::session::Session;
use crate::{Replica, SyncError};

pub(super) fn sync(session: &mut Session<'_>, remote: &str, branch: Option<&str>) -> Result<()> {
    let replica = session.replica;
    let repository = Repository::open(replica, session.how.unattended)
        .map_err(|_| SyncError::NoRepository(session.report.remote.clone()))?;
    let mut links = repository.links(remote, branch)?;
    forget_old_urls(replica, remote, &links);
    if session.how.pull_only {
        links.truncate(1);
    }
    let last_commit = |link: &Link| Some(Memo::load(replica.store, &link.place()).seen?.commit);
    let before: Vec<_> = links.iter().filter_map(last_commit).collect();

    let mut tips = vec![None; links.len()];
    let mut outcome = exchange_with_each(session, &links, &mut tips);
    // A later URL may have brought what an earlier one lacks, or be the same host by another way.
    let has_news = session.report.received > 0 || !session.report.erased.is_empty();
    if links.len() > 1 && outcome.is_ok() && has_news {
        outcome = exchange_with_each(session, &links, &mut tips);
    }
    let tips: Vec<_> = tips.into_iter().flatten().collect();
    if let Some(tip) = tips.last() {
        keep_in_local_ref(&repository, &links[0], tip, &before);
    }
    outcome.and(cleanup::sweep(session, &repository, &links, &tips, &before))
}

/// Clears erased text out of the workspace's repository, if it has one.
pub(super) fn sweep(session: &mut Session<'_>) -> Result<()> {
    match Repository::open(session.replica, session.how.unattended) {
        Ok(repository) => cleanup::sweep(session, &repository, &[], &[], &[]),
        Err(_) => Ok(()),
    }
}

pub(super) fn has_remote(replica: &Replica<'_>) -> bool {
    Repository::open(replica, None)
        .and_then(|repository| repository.remotes())
        .is_ok_and(|remotes| !remotes.is_empty())
}

/// One URL that fails keeps nothing from the others. The first failure is returned.
fn exchange_with_each(
    session: &mut Session<'_>,
    links: &[Link],
    tips: &mut [Option<String>],
) -> Result<()> {
    let mut outcome = Ok(());
    session.report.unsent = 0;
    for (link, tip) in links.iter().zip(tips) {
        let mut exchange = Exchange::new(session, link);
        outcome = outcome.and(exchange.run());
        *tip = exchange.finish();
    }
    outcome
}

/// Keeps `tip` under the name that it has on the remote, so that git does not collect it and
/// `git push --mirror` does not delete it there. With several remotes, `origin` has the name.
///
/// A failure here only makes the next fetch longer.
fn keep_in_local_ref(repository: &Repository, link: &Link, tip: &str, before: &[String]) {
    let git = &repository.git;
    let refs = git.text(&["for-each-ref", "--format=%(refname) %(objectname)", "refs/holo/"]);
    let (refs, mut kept) = (refs.unwrap_or_default(), None);
    for (name, commit) in refs.lines().filter_map(|line| line.split_once(' ')) {
        if name == LEDGER_REF {
            kept = Some(commit);
        } else if name.starts_with(OLD_COPIES) {
            let _ = git.output(&["update-ref", "-d", name]);
        }
    }
    let has_the_name = link.name.as_deref() == Some("origin")
        || kept.is_none_or(|kept| before.iter().any(|commit| commit == kept));
    if link.branch.is_none() && has_the_name && kept != Some(tip) {
        let _ = git.output(&["update-ref", LEDGER_REF, tip]);
    }
}

/// A remote's name stops standing for the URLs that it no longer has.
fn forget_old_urls(replica: &Replica<'_>, remote: &str, links: &[Link]) {
    let is_current = |old: &str| {
        links.iter().any(|link| matches!(link.address(), Address::Git { url, .. } if url == old))
    };
    for mut memo in Memo::all(replica.store) {
        if let Some(Address::Git { url, branch, name }) = &mut memo.address
            && name.as_deref() == Some(remote)
            && !is_current(url)
        {
            *name = None;
            let place = link::place(branch.as_deref(), url);
            memo.save(replica.store, &place);
        }
    }
}
