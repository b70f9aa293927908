//! One ref at one URL: listing it, fetching it and pushing to it. None of that names a local ref.

use std::collections::BTreeMap;

use holo_git::Runner;
use holo_text::credential::without_passwords;

use super::network::Network;
use crate::SyncError;
use crate::error::Result;
use crate::memo::Address;
use crate::refs::{LEDGER_REF, ref_name};

/// Where the first release kept its copies of the ref, which `git push --mirror` published.
pub(super) const OLD_COPIES: &str = "refs/holo/remotes/";

/// A remote that exists only for one command, and has exactly one URL.
pub(super) const PINNED: &str = "holo-sync";

pub(crate) struct Link {
    pub(super) git: Runner,
    pub(super) network: Network,
    /// What to call the remote in a git command. It may hold a password.
    pub(super) remote: String,
    /// Where that leads. It may hold one too.
    pub(super) url: String,
    /// The remote of this repository that has this URL.
    pub(super) name: Option<String>,
    pub(super) branch: Option<String>,
    /// Whether the remote pushes there, and does not only fetch.
    pub(super) takes_pushes: bool,
}

/// The refs at a URL that hold a ledger.
#[derive(Default)]
pub(super) struct Listing {
    /// The commit of the ref that is synced with.
    pub(super) tip: Option<String>,
    /// The others, each with its commit.
    pub(super) others: BTreeMap<String, String>,
}

/// Why a push did not land, in git's words.
pub(super) enum Rejection {
    /// The ref is not where it was expected to be.
    Stale(String),
    /// The host said no.
    Refused(String),
    /// The host gave no answer about the ref.
    Failed(String),
}

impl Link {
    pub(super) fn ref_name(&self) -> String {
        ref_name(self.branch.as_deref())
    }

    /// The ref and the URL, for people.
    pub(super) fn place(&self) -> String {
        place(self.branch.as_deref(), &self.url)
    }

    /// Whether this is one of several URLs of its remote.
    pub(super) fn is_pinned(&self) -> bool {
        self.remote == PINNED
    }

    pub(super) fn address(&self) -> Address {
        // Over ssh the user's name is needed, and no secret.
        let is_plain_ssh = (self.url.strip_prefix("ssh://").and_then(|rest| rest.rsplit_once('@')))
            .is_some_and(|(user, _)| !user.contains(':'));
        let url = if is_plain_ssh { self.url.clone() } else { without_passwords(&self.url) };
        let name = self.name.clone().filter(|_| self.takes_pushes);
        Address::Git { url, branch: self.branch.clone(), name }
    }

    pub(super) fn list(&self) -> Result<Listing> {
        let own = self.ref_name();
        let tracking = self.branch.as_ref().map(|branch| format!("refs/remotes/*/{branch}"));
        let mut args = vec!["ls-remote", "--refs", "--", &self.remote, "refs/holo/*", &own];
        args.extend(tracking.as_deref());
        let mut listing = Listing::default();
        for (commit, name) in self.read(&args)?.lines().filter_map(|line| line.split_once('\t')) {
            if name == own {
                listing.tip = Some(commit.to_owned());
            } else if name == LEDGER_REF || self.is_copy(name) {
                listing.others.insert(name.to_owned(), commit.to_owned());
            }
        }
        Ok(listing)
    }

    /// Whether the remote's ref `name` is some clone's copy of the ledger, left by a mirror push.
    pub(super) fn is_copy(&self, name: &str) -> bool {
        let tracked = name.strip_prefix("refs/remotes/").and_then(|rest| rest.split_once('/'));
        name.starts_with(OLD_COPIES)
            || tracked.is_some_and(|(_, branch)| Some(branch) == self.branch.as_deref())
    }

    /// Fetches the objects of the ref `name`, less those of the commit `known`.
    pub(super) fn fetch(&self, name: &str, known: Option<&str>) -> Result<()> {
        let known = known.map(|commit| format!("--negotiation-tip={commit}"));
        let mut args = vec![
            "fetch",
            "--quiet",
            "--no-auto-gc",
            "--no-filter",
            "--no-prune",
            "--no-recurse-submodules",
            "--no-tags",
            "--no-write-commit-graph",
            "--no-write-fetch-head",
        ];
        args.extend(known.as_deref().into_iter().chain(["--", &self.remote, name]));
        self.read(&args).map(drop)
    }

    /// Moves the remote's ref `name` from `old` to `new`. Either may be no commit at all.
    pub(super) fn push(
        &self,
        name: &str,
        old: Option<&str>,
        new: Option<&str>,
        signed: bool,
    ) -> Result<Result<(), Rejection>> {
        let reply = self.network.run(
            &self.git,
            &[
                "push",
                "--porcelain",
                "--no-follow-tags",
                "--no-verify",
                "--recurse-submodules=no",
                if signed { "--signed=if-asked" } else { "--no-signed" },
                &format!("--force-with-lease={name}:{}", old.unwrap_or_default()),
                "--",
                &self.remote,
                &format!("{}:{name}", new.unwrap_or_default()),
            ],
        )?;
        let Some(complaint) = reply.failure else { return Ok(Ok(())) };
        // The line of a ref that was not updated is `!`, the refspec and a summary, between tabs.
        let mut failures = reply.output.lines().filter_map(|line| line.strip_prefix("!\t"));
        let Some((_, summary)) = failures.find_map(|line| line.split_once('\t')) else {
            return Ok(Err(Rejection::Failed(complaint)));
        };
        let why = format!("{complaint}; {summary}").trim_start_matches("; ").to_owned();
        let is_stale = summary.starts_with("[rejected]");
        Ok(Err(if is_stale { Rejection::Stale(why) } else { Rejection::Refused(why) }))
    }

    /// Empties the ref's reflog in a remote on this machine. Elsewhere only its host can.
    pub(super) fn expire_reflog(&self) {
        let dir = self.git.dir().join(self.url.strip_prefix("file://").unwrap_or(&self.url));
        if dir.is_dir() {
            // It fails where there is no such reflog.
            let expire = ["reflog", "expire", "--expire=all", &self.ref_name()];
            let _ = self.network.configure(Runner::new(dir)).output(&expire);
        }
    }

    fn read(&self, args: &[&str]) -> Result<String> {
        let reply = self.network.run(&self.git, args)?;
        let remote = without_passwords(if self.is_pinned() { &self.url } else { &self.remote });
        reply.failure.map_or(Ok(reply.output), |why| Err(SyncError::Unreachable { remote, why }))
    }
}

impl Rejection {
    pub(super) fn into_reason(self) -> String {
        let (Self::Stale(why) | Self::Refused(why) | Self::Failed(why)) = self;
        why
    }
}

/// Names the ledger's ref at `url`, for people and for its memo.
pub(super) fn place(branch: Option<&str>, url: &str) -> String {
    format!("{} of {}", ref_name(branch), without_passwords(url))
}
