//! Clears erased text out of the refs that a sync does not itself rewrite: this clone's, and the
//! copies that `git push --mirror` leaves on remotes. What it cannot clear goes into the memos.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use holo_git::Runner;

use super::erased_text::ErasedTextSearch;
use super::link::Link;
use super::push::SUBJECT;
use super::repository::Repository;
use crate::Replica;
use crate::erased::Erased;
use crate::error::Result;
use crate::memo::{ErasureCount, LocalMemo, Memo};
use crate::refs::{LEDGER_REF, follows_a_remote};
use crate::session::Session;

/// How long a remote that nobody asked to sync with is given to say what it has.
const QUICK_LOOK_TIMEOUT: Duration = Duration::from_secs(10);

/// Sweeps this clone and looks at its other remotes, if there may be anything new to find.
/// `synced` are the places that have just been dealt with, `tips` their commits, and
/// `before` the commits that they had.
pub(super) fn sweep(
    session: &mut Session<'_>,
    repository: &Repository,
    synced: &[Link],
    tips: &[String],
    before: &[String],
) -> Result<()> {
    let replica = session.replica;
    let (count, local) = (ErasureCount::of(&replica.store.read()?)?, &mut session.local);
    if count.recorded == 0 {
        return Ok(());
    }
    let is_new = local.swept != Some(count) || !session.report.erased.is_empty();
    let is_attended = session.how.unattended.is_none();
    if !(is_new || is_attended && !replica.open_erasures()?.remnants.is_empty()) {
        return Ok(());
    }
    let erased = Erased::of(&replica.store.read()?)?;
    let on_a_branch = synced.iter().any(|link| link.branch.is_some());
    // Without the ledger's ref here, a mirror push would delete it there.
    let stays = |name: &str, commit: &str| {
        name == LEDGER_REF && !on_a_branch || tips.iter().any(|tip| tip == commit)
    };
    let git = &repository.git;
    let mut search = ErasedTextSearch::new(git, &erased)?;
    let mut has_unreachable_text = sweep_clone(git, &mut search, stays, local)?;
    local.swept = Some(count);
    for commit in before.iter().filter(|commit| !tips.contains(commit) && git.has(commit)) {
        // Git may have pruned a part of it already.
        has_unreachable_text |= is_new && search.finds_in(commit).unwrap_or(false);
    }
    if has_unreachable_text && session.report.erased.is_empty() {
        session.warn(
            "erased text remains in unreachable git objects, here and in the remote, \
             until `git gc --prune=now` prunes them",
        );
    }

    let repository = Repository::open(replica, Some(QUICK_LOOK_TIMEOUT))?;
    let branch = synced.first().and_then(|link| link.branch.as_deref());
    for remote in repository.remotes()? {
        for link in repository.links(&remote, branch).unwrap_or_default() {
            if synced.iter().any(|done| done.place() == link.place()) {
                continue;
            }
            let is_mirror = || link.git.setting(&format!("remote.{remote}.mirror")).is_some();
            if let Err(error) = look_for_erased_text(replica, &link, &erased)
                && is_mirror()
            {
                session.warn(format!("the mirror {remote} may still have erased text: {error}"));
            }
        }
    }
    Ok(())
}

/// Those of a remote's `refs` that reach erased text.
pub(super) fn refs_with_text(
    link: &Link,
    refs: &BTreeMap<String, String>,
    erased: &Erased,
) -> Result<BTreeSet<String>> {
    let mut found = BTreeSet::new();
    for (name, commit) in refs {
        if !link.git.has(commit) {
            link.fetch(name, None)?;
        }
        if ErasedTextSearch::new(&link.git, erased)?.finds_in(commit)? {
            found.insert(name.clone());
        }
    }
    Ok(found)
}

/// Notes which refs have erased text at a remote that this sync sends nothing to.
fn look_for_erased_text(replica: &Replica<'_>, link: &Link, erased: &Erased) -> Result<()> {
    let listing = link.list()?;
    let mut refs = listing.others;
    refs.extend(listing.tip.map(|tip| (link.ref_name(), tip)));
    let mut memo = Memo::load(replica.store, &link.place());
    let found = refs_with_text(link, &refs, erased)?;
    if !found.is_empty() || memo != Memo::default() {
        (memo.address, memo.refs_with_text) = (Some(link.address()), found);
        memo.save(replica.store, &link.place());
    }
    Ok(())
}

/// Removes the refs and reflogs with erased text that only follow a remote. The user's own stay.
/// Returns whether a ref was removed.
fn sweep_clone(
    git: &Runner,
    search: &mut ErasedTextSearch<'_>,
    stays: impl Fn(&str, &str) -> bool,
    memo: &mut LocalMemo,
) -> Result<bool> {
    let mut has_removed = false;
    let refs =
        git.text(&["for-each-ref", "--format=%(objectname) %(refname) %(subject)%(*subject)"])?;
    memo.refs_with_text.clear();
    for (commit, name) in ledger_commits(&refs) {
        if search.finds_in(commit)? {
            let is_removed = follows_a_remote(name)
                && !stays(name, commit)
                && git.output(&["update-ref", "--no-deref", "-d", name, commit]).is_ok();
            has_removed |= is_removed;
            memo.refs_with_text.extend((!is_removed).then(|| name.to_owned()));
        }
    }

    // It fails in a repository that has no ref at all.
    let format = "--format=%H %gD %s";
    let reflogs = git.text(&["log", "--walk-reflogs", "--all", "--no-show-signature", format]);
    let reflogs = reflogs.unwrap_or_default();
    memo.reflogs_with_text.clear();
    let mut handled = memo.refs_with_text.clone();
    handled.retain(|name| !follows_a_remote(name));
    for (commit, selector) in ledger_commits(&reflogs) {
        let name = selector.split("@{").next().unwrap_or(selector);
        if !handled.contains(name) && (follows_a_remote(name) || search.finds_in(commit)?) {
            handled.insert(name.to_owned());
            let is_expired = follows_a_remote(name)
                && git.output(&["reflog", "expire", "--expire=all", name]).is_ok();
            memo.reflogs_with_text.extend((!is_expired).then(|| name.to_owned()));
        }
    }
    Ok(has_removed)
}

/// Of lines that give a commit, a name and a subject, those that are about a ledger.
fn ledger_commits(lines: &str) -> impl Iterator<Item = (&str, &str)> {
    lines.lines().filter_map(|line| {
        let (commit, rest) = line.split_once(' ')?;
        let (name, subject) = rest.split_once(' ').unwrap_or((rest, ""));
        (subject.ends_with(SUBJECT) || name.starts_with("refs/holo/")).then_some((commit, name))
    })
}
