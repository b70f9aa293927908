//! Lays a remote's chunks out as files, for a repair to refill from. The repair verifies them.

use std::fs;
use std::path::Path;

use holo_git::Runner;

use super::link::Link;
use super::objects::Reader;
use super::repository::Repository;
use super::{format, objects};
use crate::error::Result;
use crate::memo::{Address, Memo};
use crate::{Replica, SyncError};

/// Copies into `dir` the chunks of each git remote that `replica` has synced with, and of `origin`.
///
/// For a remote that is out of reach, this clone may still have the commit that was last synced.
/// If not, that is returned as an error.
pub(crate) fn copy_known_chunks(
    replica: &Replica<'_>,
    repository: &Repository,
    dir: &Path,
) -> Option<SyncError> {
    let remotes = repository.remotes().unwrap_or_default();
    let named = remotes.iter().map(|remote| (remote.clone(), None));
    let remembered = Memo::all(replica.store).into_iter().filter_map(|memo| match memo.address? {
        Address::Git { url, branch, name } => {
            Some([name.map(|name| (name, branch.clone())), Some((url, branch))])
        }
        _ => None,
    });
    let (mut places, mut out_of_reach) = (Vec::new(), None);
    for (remote, branch) in named.chain(remembered.flatten().flatten()) {
        let links = repository.links(&remote, branch.as_deref()).unwrap_or_default();
        for link in links {
            let (place, memo) = (link.place(), Memo::load(replica.store, &link.place()));
            if places.contains(&place) || !(memo.had_entries() || remote == "origin") {
                continue;
            }
            places.push(place);
            let kept = memo.seen.as_ref().map(|seen| copy_commit(&link.git, &seen.commit, dir));
            if let Err(error) = copy_chunks(&link, dir)
                && memo.had_entries()
                && !matches!(kept, Some(Ok(())))
            {
                out_of_reach.get_or_insert(error);
            }
        }
    }
    out_of_reach
}

/// Copies into `dir` the chunks that the remote has now.
pub(crate) fn copy_chunks(link: &Link, dir: &Path) -> Result<()> {
    let listing = link.list()?;
    let copies = listing.others.into_iter().filter(|(name, _)| link.is_copy(name));
    for (name, commit) in listing.tip.map(|tip| (link.ref_name(), tip)).into_iter().chain(copies) {
        link.fetch(&name, None)?;
        copy_commit(&link.git, &commit, dir)?;
    }
    Ok(())
}

fn copy_commit(git: &Runner, commit: &str, dir: &Path) -> Result<()> {
    let mut objects = Reader::start(git)?;
    for file in objects::list(git, commit)? {
        let path = dir.join(&file.blob).with_extension("jsonl");
        if file.is_plain && format::tip(&file.path).is_some() && !path.exists() {
            let bytes = objects.blob(&file)?.unwrap_or_default();
            fs::write(path, bytes).map_err(SyncError::Scratch)?;
        }
    }
    Ok(())
}
