//! The user's repository: its remotes, and the URLs that each of them stands for.

use std::time::Duration;

use holo_git::Runner;
use holo_text::credential::without_passwords;

use super::link::{Link, PINNED};
use super::network::Network;
use crate::error::Result;
use crate::refs::ref_name;
use crate::{Replica, SyncError, memo};

/// The settings of a remote that say how to reach it.
const TRANSPORT_SETTINGS: [&str; 4] = ["proxy", "proxyAuthMethod", "receivepack", "uploadpack"];

pub(crate) struct Repository {
    pub(super) git: Runner,
    network: Network,
}

impl Repository {
    /// With a `timeout`, git may not prompt, and is stopped if a remote takes longer.
    pub(crate) fn open(replica: &Replica<'_>, timeout: Option<Duration>) -> Result<Self> {
        let absent = || SyncError::NoRepository(replica.store.location());
        let network = Network { scratch: memo::dir(replica.store), timeout };
        Ok(Self { git: network.configure(replica.git.ok_or_else(absent)?.runner()), network })
    }

    pub(super) fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.git.text(&["remote"])?.lines().map(str::to_owned).collect())
    }

    /// The URL that `remote` fetches from, and then the others that it pushes to.
    pub(crate) fn links(&self, remote: &str, branch: Option<&str>) -> Result<Vec<Link>> {
        let no_remote = || SyncError::NoRemote(holo_text::plain::quote(&without_passwords(remote)));
        if remote.is_empty() {
            return Err(no_remote());
        }
        let fetch_url = self.git.text(&["ls-remote", "--get-url", "--", remote])?;
        if fetch_url == remote
            && !remote.contains([':', '/'])
            && !self.git.dir().join(remote).exists()
        {
            return Err(no_remote());
        }
        let branch = self.branch(branch)?;
        let push_urls = self.git.text(&["remote", "get-url", "--push", "--all", "--", remote]);
        let name = push_urls.is_ok().then(|| remote.to_owned());
        let push_urls = push_urls.or_else(|_| self.push_url_of(remote))?;
        let push_urls: Vec<_> = push_urls.lines().collect();
        let link = |git, remote: &str, url: &str| Link {
            git,
            network: self.network.clone(),
            remote: remote.to_owned(),
            url: url.to_owned(),
            name: name.clone(),
            branch: branch.clone(),
            takes_pushes: push_urls.contains(&url),
        };
        if push_urls == [&fetch_url] {
            let mut git = self.git.clone();
            if name.is_some() {
                // A mirror refuses to push a single ref.
                git = git.with_setting(format!("remote.{remote}.mirror=false"));
            }
            return Ok(vec![link(git, remote, &fetch_url)]);
        }
        let mut links: Vec<Link> = Vec::new();
        for url in [fetch_url.as_str()].iter().chain(&push_urls) {
            if links.iter().all(|link| link.url != *url) {
                links.push(link(self.pinned(name.as_deref(), url), PINNED, url));
            }
        }
        Ok(links)
    }

    fn branch(&self, given: Option<&str>) -> Result<Option<String>> {
        let Some(branch) = given.map(str::to_owned).or_else(|| self.git.setting("holo.branch"))
        else {
            return Ok(None);
        };
        match self.git.output(&["check-ref-format", &ref_name(Some(&branch))]) {
            Ok(_) => Ok(Some(branch)),
            Err(_) => Err(SyncError::BadBranch(branch)),
        }
    }

    /// Where a push to `url` goes. Git has no command that tells, for what is not a named remote.
    fn push_url_of(&self, url: &str) -> Result<String> {
        let rules =
            self.git.text(&["config", "--null", "--get-regexp", r"^url\..*\.pushinsteadof$"]);
        let rules = rules.unwrap_or_default();
        let rewrites = rules.split('\0').filter_map(|rule| {
            let (key, prefix) = rule.split_once('\n')?;
            let base = key.strip_prefix("url.")?.strip_suffix(".pushinsteadof")?;
            Some((base, url.strip_prefix(prefix)?))
        });
        match rewrites.min_by_key(|(_, rest)| rest.len()) {
            Some((base, rest)) => Ok(format!("{base}{rest}")),
            None => Ok(self.git.text(&["ls-remote", "--get-url", "--", url])?),
        }
    }

    /// A git for which [`PINNED`] is `url`, reached as the remote `name` is.
    ///
    /// `url` has been through `insteadOf` already. Git rewrites only once, so an alias that is
    /// rewritten to it keeps the user's rules from being applied a second time.
    fn pinned(&self, name: Option<&str>, url: &str) -> Runner {
        let alias = format!("{PINNED}:");
        let mut settings = vec![
            (format!("remote.{PINNED}.url"), alias.clone()),
            (format!("url.{url}.insteadOf"), alias.clone()),
            (format!("url.{url}.pushInsteadOf"), alias),
        ];
        for key in TRANSPORT_SETTINGS {
            let value = name.and_then(|name| self.git.setting(&format!("remote.{name}.{key}")));
            settings.extend(value.map(|value| (format!("remote.{PINNED}.{key}"), value)));
        }
        self.git.clone().with_secret_settings(settings)
    }
}
