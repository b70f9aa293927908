//! `holo sync`: shares the ledger through a git remote, or with another store.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::sync::{Options, Publication, Remote, SyncError, Synced};
use holo_ledger::{EntryId, Error, HiddenText};
use holo_text::plain::line;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::render::{WAITING_HINT, counted, hint, note, notes};
use crate::replies::Listing;

/// How many ids a line of text names.
const NAMED: usize = 5;

/// Share the memory through a git remote or another store
///
/// In a fresh clone this is the only command needed. The ledger travels in the ref
/// refs/holo/ledger, with your own git and its credentials. No branch, index or working file is
/// touched, and private notes are never sent.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Sync {
    /// A git remote or URL, a store's directory, or a postgres:// URL
    #[arg(default_value = "origin")]
    remote: String,
    /// Receive, and send nothing
    #[arg(long)]
    pull_only: bool,
    /// Keep the ledger on this branch, for hosts that refuse other refs [git config: holo.branch]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Accept the erasures from other copies that await your decision
    #[arg(long, conflicts_with = "background")]
    accept_erasures: bool,
    /// Only print the text that those erasures would destroy
    #[arg(long, conflicts_with_all = ["background", "accept_erasures", "restore_erased"])]
    show_erased: bool,
    /// Only remember again the claims that those erasures would destroy
    #[arg(long, conflicts_with_all = ["background", "accept_erasures"])]
    restore_erased: bool,
    /// For hooks: print nothing, never prompt, make no first push, and skip if a sync is running
    #[arg(long)]
    background: bool,
    /// With --background, give up on a fetch or a push after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "background")]
    timeout: u32,
}

impl Sync {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.show_erased {
            let texts = context.ledger()?.upkeep().hidden_texts()?;
            return context.reply(&Listing::Texts(&texts), |_| hidden(&texts));
        }
        if self.restore_erased {
            let ledger = context.ledger()?;
            let restored = ledger.upkeep().restore_erased()?;
            let waiting = ledger.upkeep().open_erasures()?.waiting;
            return context
                .reply(&Listing::Restored(&restored), |_| restoration(&restored, &waiting));
        }
        let (remote, is_git) = self.remote(context)?;
        // A store left behind in a stray folder would serve every folder below it.
        if is_git && workspace(Path::new("."))?.git_common_dir().is_none() {
            return Err(advise(SyncError::NoRepository(remote.to_string()).into(), is_git));
        }
        let mut how = Options::default();
        (how.pull_only, how.accept_erasures) = (self.pull_only, self.accept_erasures);
        how.unattended = self.background.then(|| Duration::from_secs(self.timeout.into()));

        let synced = context
            .create_ledger()?
            .sync(&remote, &how, |publication| announce(context, publication));
        let synced = synced.map_err(|error| advise(error, is_git))?;
        context.reply(&synced, |synced| {
            if self.background { String::new() } else { describe(synced, is_git) }
        })
    }

    /// What was named, and whether git is to reach it.
    fn remote(&self, context: &Context) -> Result<(Remote, bool), Failure> {
        let is_database = holo_postgres::Database::is_url(&self.remote);
        let store =
            store_in(Path::new(&self.remote))?.map(|dir| dir.to_string_lossy().into_owned());
        let Some(place) = is_database.then(|| self.remote.clone()).or(store) else {
            // Git runs at the top of the work tree, and a path is typed from where the user stands.
            let is_path =
                self.remote.starts_with('.') || self.remote.contains(std::path::is_separator);
            let path = Path::new(&self.remote).canonicalize().ok().filter(|_| is_path);
            let name = path.and_then(|path| path.into_os_string().into_string().ok());
            return Ok((
                Remote::git(name.unwrap_or(self.remote.clone()), self.branch.clone()),
                true,
            ));
        };
        if self.branch.is_some() {
            return Err(Failure::usage("--branch is for a git remote, and that is a store"));
        }
        let store = context.other_store(place.as_ref(), !self.pull_only)?;
        Ok((Remote::store(place, store), false))
    }
}

/// The store that `dir` is, or that belongs to the workspace that it is.
fn store_in(dir: &Path) -> Result<Option<PathBuf>, Failure> {
    if !dir.is_dir() {
        return Ok(None);
    }
    let is_store = |dir: &PathBuf| {
        dir.join("log").is_dir()
            && ["head.json", "lock"].iter().any(|name| dir.join(name).is_file())
    };
    // In a linked work tree or a submodule, `.git` is a file that says where git's directory is.
    let top = dir.join(".git").exists().then(|| workspace(dir)).transpose()?;
    let in_git = top.and_then(|top| Some(top.git_common_dir()?.join("holo")));
    let places = [Some(dir.to_owned()), in_git, Some(dir.join(".holo"))];
    let store = places.into_iter().flatten().find(is_store);
    Ok(store.and_then(|store| store.canonicalize().ok()))
}

/// Says what a first push publishes. A person at a terminal can still say no.
fn announce(context: &Context, publication: &Publication) -> bool {
    let Publication { claims, entries, private, to, .. } = publication;
    let what = if *entries == 0 {
        "there is nothing to publish yet, but from now on each sync publishes".into()
    } else {
        let claims = counted(*claims, "claim", "claims");
        format!("this first push publishes {} ({claims})", counted(*entries, "entry", "entries"))
    };
    let private = match private {
        0 => "what is remembered with --private stays here".into(),
        _ => format!("{} will stay here", counted(*private, "private entry", "private entries")),
    };
    let mut out = anstream::stderr();
    let _ = out.write_all(notes(&[
        format!("{what} to {to}"),
        format!("whoever can read it sees each text, its history, its author and its cited excerpts; {private}"),
    ]).as_bytes());
    if !context.is_interactive() {
        return true;
    }
    let mut answer = String::new();
    let asked = write!(out, "Publish? [Y/n] ").and_then(|()| io::stdin().read_line(&mut answer));
    asked.is_ok_and(|read| read > 0) && matches!(&*answer.trim().to_lowercase(), "" | "y" | "yes")
}

fn describe(synced: &Synced, is_git: bool) -> String {
    let Synced { conflicted, erased, held, received, remote, sent, unsent, warnings, .. } = synced;
    let unsent = if *unsent > 0 { format!(", {unsent} not sent") } else { String::new() };
    let mut text =
        format!("synced with {}: {sent} sent, {received} received{unsent}\n", line(remote));
    text += &notes(warnings);
    if !conflicted.is_empty() {
        text += &note(&format!("corrected in two ways, and now conflicted: {}", name(conflicted)));
        text += &hint("`holo review` shows each side, and the command that settles it");
    }
    if !erased.is_empty() {
        text += &note(&format!(
            "erased {}; the text remains in backups, and in the unreachable git objects of each \
             clone and remote until they are pruned",
            name(erased)
        ));
        text += &hint(if is_git {
            "run `git gc --prune=now` here, in each other clone and in the remote, or ask its host \
             to; a host that keeps reflogs must expire them first"
        } else {
            "sync each git remote too, then run `git gc --prune=now` there and in each clone"
        });
    }
    for remnant in &synced.remains {
        text += &note(&format!("erased text remains in {}", remnant.place));
        text += &hint(&remnant.remedy);
    }
    if !held.is_empty() {
        text += &note(&format!(
            "the text of {} is hidden but not destroyed: it was erased elsewhere than it was \
             written, or with unusually many others, or without the permit that a guard wants",
            name(held)
        ));
        text += &hint(WAITING_HINT);
    }
    text
}

fn restoration(restored: &BTreeSet<EntryId>, waiting: &BTreeSet<EntryId>) -> String {
    let mut text = format!("remembered {} again\n", counted(restored.len(), "claim", "claims"));
    if !restored.is_empty() {
        text += &hint("`holo sync` shares them");
    }
    if !waiting.is_empty() {
        text +=
            &note(&format!("only a live claim can be restored, so {} stays hidden", name(waiting)));
        text += &hint("`holo sync --show-erased` prints the text, for you to write again");
    }
    text
}

fn hidden(texts: &[HiddenText]) -> String {
    let mut lines = Vec::new();
    for versions in texts.chunk_by(|a, b| a.claim == b.claim) {
        let HiddenText { claim, erased_by, reason, .. } = &versions[0];
        let who = line(erased_by.as_deref().unwrap_or("someone"));
        lines.push(format!(
            "{claim:.8} erased by {who}: {}\n",
            line(reason.as_deref().unwrap_or(""))
        ));
        lines.extend(versions.iter().map(|version| format!("  {}\n", line(&version.text))));
    }
    if lines.is_empty() {
        return "no erasure awaits your decision\n".to_owned();
    }
    lines.concat()
        + &hint(
            "`holo erase ID` destroys one; `holo sync --restore-erased` remembers the rest again, \
             and --accept-erasures destroys them",
        )
}

fn name(ids: &BTreeSet<EntryId>) -> String {
    holo_text::plain::list(ids.iter().map(|id| format!("{id:.8}")), NAMED)
}

fn advise(error: Error, is_git: bool) -> Failure {
    let is_a_branch = matches!(
        error.cause(),
        Error::Sync(SyncError::NotALedger { place, .. }) if place.starts_with("refs/heads/")
    );
    let failure = Failure::from(error);
    let advice = match failure.code {
        ErrorCode::NoRemote => {
            "add one with `git remote add NAME URL`, or name a remote or a store"
        }
        ErrorCode::RemoteUnreachable | ErrorCode::TimedOut => {
            "check the remote, the network and your access, as with `git fetch`; then sync again"
        }
        ErrorCode::PushRejected => {
            "without write access use --pull-only; if the host refuses the ref, use --branch NAME; \
             if it checks commits, set user.email and user.signingKey as for `git commit`"
        }
        ErrorCode::RefHidden => {
            "use --branch NAME, which `git config holo.branch NAME` makes last; \
             `git push REMOTE :refs/holo/ledger` deletes whatever was pushed there before"
        }
        ErrorCode::NotALedger if is_a_branch => "name an unused branch for the ledger",
        ErrorCode::NotALedger => {
            "if it is junk, delete it with `git push REMOTE :refs/holo/ledger`, and sync again"
        }
        ErrorCode::RemoteDamaged if is_git => {
            "a sync from the copy that last pushed refills it; or delete the ref with \
             `git push REMOTE :REF`, and sync each copy again"
        }
        ErrorCode::RemoteDamaged => "`holo verify` checks a store, and `holo repair` fixes it",
        ErrorCode::Git => "sync needs git 2.29 or later; `git fsck` checks the repository",
        _ => return failure,
    };
    failure.with_hint(advice)
}
