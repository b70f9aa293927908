//! Commits a tree and pushes it, in whichever form the host will take.

use holo_git::Runner;
use jiff::Timestamp;

use super::link::{Link, Rejection};
use crate::error::Result;
use crate::memo::Committer;

/// The subject of every commit, by which a ref is known to hold a ledger.
pub(super) const SUBJECT: &str = "Sync the holo ledger";

/// A tree that is to replace the remote's.
pub(super) struct Offer<'a> {
    pub(super) link: &'a Link,
    pub(super) tree: &'a str,
    /// The commit that the remote's ref must still be at.
    pub(super) base: Option<&'a str>,
    pub(super) now: Timestamp,
}

/// A commit that the remote took.
pub(super) struct Published {
    pub(super) commit: String,
    pub(super) committer: Committer,
}

impl Offer<'_> {
    /// Pushes a child of `parent` as each of `committers` in turn, while the host refuses them.
    pub(super) fn push(
        &self,
        parent: Option<&str>,
        committers: &[Committer],
    ) -> Result<Result<Published, Rejection>> {
        let mut reasons: Vec<String> = Vec::new();
        for &committer in committers {
            let why = match self.commit(parent, committer)? {
                Ok(commit) => match self.send(&commit, committer)? {
                    Ok(()) => return Ok(Ok(Published { commit, committer })),
                    Err(Rejection::Refused(why)) => why,
                    Err(other) => return Ok(Err(other)),
                },
                Err(why) => why,
            };
            if !why.is_empty() && !reasons.contains(&why) {
                reasons.push(why);
            }
        }
        Ok(Err(Rejection::Refused(reasons.join("; "))))
    }

    fn send(&self, commit: &str, by: Committer) -> Result<Result<(), Rejection>> {
        let signed = by == Committer::Signer && is_on(&self.link.git, "push.gpgSign");
        self.link.push(&self.link.ref_name(), self.base, Some(commit), signed)
    }

    /// Writes the commit, or says why `by` cannot: with no reason, if the user never set that up.
    fn commit(&self, parent: Option<&str>, by: Committer) -> Result<Result<String, String>> {
        let mut git = self.link.git.clone();
        let identity = match by {
            Committer::Holo => Some(("holo".to_owned(), "holo@localhost".to_owned())),
            Committer::User => user(&git),
            Committer::Signer => user(&git).filter(|_| can_sign(&git)),
        };
        let Some((name, email)) = identity else { return Ok(Err(String::new())) };
        let date = format!("@{} +0000", self.now.as_second().max(0));
        for role in ["AUTHOR", "COMMITTER"] {
            for (field, value) in [("NAME", &name), ("EMAIL", &email), ("DATE", &date)] {
                git = git.with_variable(format!("GIT_{role}_{field}"), value);
            }
        }
        let sign = if by == Committer::Signer { "-S" } else { "--no-gpg-sign" };
        let mut args = vec!["commit-tree", sign, "-m", SUBJECT];
        args.extend(parent.into_iter().flat_map(|parent| ["-p", parent]).chain([self.tree]));
        let reply = self.link.network.run(&git, &args)?;
        Ok(reply.failure.map_or_else(|| Ok(reply.output.trim_end().to_owned()), Err))
    }
}

/// Every committer, starting with `usual`. Signing may prompt, so it waits until a host wants it.
pub(super) fn committers(usual: Committer) -> Vec<Committer> {
    let others = [Committer::User, Committer::Signer, Committer::Holo];
    [usual].into_iter().chain(others.into_iter().filter(|&other| other != usual)).collect()
}

/// The name and address that the user has told git to commit under.
fn user(git: &Runner) -> Option<(String, String)> {
    let ident = git.text(&["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]).ok()?;
    let (name, rest) = ident.split_once(" <")?;
    Some((name.to_owned(), rest.split_once('>')?.0.to_owned()))
}

fn can_sign(git: &Runner) -> bool {
    git.setting("user.signingKey").is_some()
        || is_on(git, "commit.gpgSign")
        || is_on(git, "push.gpgSign")
}

fn is_on(git: &Runner, key: &str) -> bool {
    git.text(&["config", "--type=bool-or-str", key]).is_ok_and(|value| value != "false")
}
