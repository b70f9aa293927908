//! One ref of one remote. Of the user's repository, only the objects and `refs/holo/` are written.

use holo_identity::Digest;

use super::process::{Complaint, Git};
use crate::Ledger;
use crate::sync::{SyncError, memo, without_passwords};

const LEDGER_REF: &str = "refs/holo/ledger";
/// Under this, each remote's commit is kept from git's garbage collection, so it is fetched once.
const TRACKING: &str = "refs/holo/remotes/";

pub(super) struct Link {
    pub(super) git: Git,
    /// The remote as git knows it, which may hold a password.
    remote: String,
    /// The ref's name there.
    name: String,
    /// Our copy of it.
    pub(super) tracking: String,
    /// The ref and the remote's URL, for people.
    pub(super) place: String,
}

impl Link {
    pub(super) fn open(
        ledger: &Ledger,
        remote: &str,
        branch: Option<&str>,
        patience: Option<std::time::Duration>,
    ) -> Result<Self, SyncError> {
        let (workspace, shown) = (&ledger.workspace, without_passwords(remote));
        let root = workspace.root().to_owned();
        let git_dir =
            workspace.git_common_dir().ok_or_else(|| SyncError::NoRepository(shown.clone()))?;
        let repository = (!root.join(".git").exists()).then(|| git_dir.to_owned());
        let git = Git { root, repository, scratch: memo::dir(&ledger.store), patience };

        let no_remote = || SyncError::NoRemote(crate::plain::quote(&shown));
        if remote.is_empty() {
            return Err(no_remote());
        }
        let url = git.line(&["ls-remote", "--get-url", "--", remote])?;
        if url == remote && !url.contains(':') && !git.root.join(&url).exists() {
            return Err(no_remote());
        }
        let branch = match branch {
            Some(branch) => Some(branch.to_owned()),
            None => Some(git.line(&["config", "--default=", "holo.branch"])?)
                .filter(|it| !it.is_empty()),
        };
        let name = branch.as_ref().map_or(LEDGER_REF.into(), |it| format!("refs/heads/{it}"));
        if let Some(branch) = branch {
            git.output(&["check-ref-format", &name]).map_err(|_| SyncError::BadBranch(branch))?;
        }
        let place = format!("{name} of {}", without_passwords(&url));
        // Two stores may share a repository, and sync at the same time.
        let key = Digest::of(format!("{}\n{place}", ledger.dir().display()).as_bytes());
        Ok(Self {
            git,
            remote: remote.into(),
            name,
            tracking: format!("{TRACKING}{key:.16}"),
            place,
        })
    }

    /// Brings our copy of the ref up to date, and says whether the remote has one.
    pub(super) fn fetch(&self) -> Result<bool, SyncError> {
        let refspec = format!("+{}:{}", self.name, self.tracking);
        let fetched = self.git.remotely(&[
            "fetch",
            "--quiet",
            "--no-auto-gc",
            "--no-filter",
            "--no-prune",
            "--no-recurse-submodules",
            "--no-tags",
            "--no-write-commit-graph",
            "--no-write-fetch-head",
            "--",
            &self.remote,
            &refspec,
        ])?;
        match fetched {
            Ok(()) => Ok(true),
            Err(Complaint(why)) if why.contains("couldn't find remote ref") => Ok(false),
            Err(Complaint(why)) => {
                Err(SyncError::Unreachable { remote: without_passwords(&self.remote), why })
            }
        }
    }

    /// Moves the remote's ref to `commit`, provided that it still is at `base`.
    pub(super) fn push(
        &self,
        commit: &str,
        base: Option<&str>,
    ) -> Result<Result<(), Complaint>, SyncError> {
        let lease = format!("--force-with-lease={}:{}", self.name, base.unwrap_or_default());
        let pushed = self.git.remotely(&[
            "push",
            "--quiet",
            "--no-follow-tags",
            "--no-signed",
            "--no-verify",
            "--recurse-submodules=no",
            &lease,
            "--",
            &self.remote,
            &format!("{commit}:{}", self.name),
        ])?;
        if pushed.is_ok() {
            // If this fails, the next fetch does it.
            let _ = self.git.output(&["update-ref", &self.tracking, commit]);
        }
        Ok(pushed)
    }

    /// Lets go of whatever but the present commit keeps erased text from being pruned: what was
    /// fetched from other remotes, and the reflog that `git fetch` keeps of the ledger's branch.
    pub(super) fn let_go(&self) -> Result<(), SyncError> {
        if let Some(branch) = self.name.strip_prefix("refs/heads/") {
            let theirs = format!("refs/remotes/{}/{branch}", self.remote);
            // It fails where there is no such reflog.
            let _ = self.git.output(&["reflog", "expire", "--expire=now", &theirs]);
        }
        let names = self.git.line(&["for-each-ref", "--format=%(refname)", TRACKING])?;
        let mut others = names.lines().filter(|&name| name != self.tracking);
        others.try_for_each(|name| self.git.output(&["update-ref", "-d", name]).map(drop))
    }
}
