//! Remotes and clones as they come: absent, unwilling, slow, shallow, partial.

use super::team::{Hub, counts, counts_with, refusing_hook};
use crate::support::{Repo, assert_has, assert_lacks};

#[test]
fn a_remote_that_is_not_there_is_named() {
    let repo = Repo::new();
    assert_has(&repo.refuses(&["sync"], 2, "no_remote"), "origin");
    repo.refuses(&["sync", "--", "--upload-pack=x"], 2, "no_remote");
    repo.git(&["remote", "add", "origin", "../gone.git"]);
    assert_has(&repo.refuses(&["sync"], 3, "remote_unreachable"), "gone.git");
    repo.refuses(&["sync", "--branch", "a:b"], 2, "usage");
    assert_has(&Repo::without_git().refuses(&["sync"], 2, "no_remote"), "not a git repository");
}

#[test]
fn a_password_in_a_url_is_never_shown_or_stored() {
    let hub = Hub::new();
    let (repo, url) = (hub.member("Alpha"), "file://me:hunter2@localhost/gone.git");
    let failed = repo.run(&["sync", url]).exits(3);
    assert_has(&failed.stderr, "file://localhost/gone.git");
    repo.git(&["config", &format!("url.{}.insteadOf", hub.url()), url]);
    let synced = repo.ok(&["sync", url]);
    let stored = crate::support::files_under(&repo.store().join("sync"));
    let stored: String = stored.iter().map(|file| repo.read(file)).collect();
    assert_lacks(&(failed.stderr + &synced + &stored), "hunter2");
}

#[test]
fn a_host_that_takes_only_branches_can_still_be_read_and_given_one() {
    let hub = Hub::new();
    let (author, other) = (hub.member("Alpha"), hub.join());
    refusing_hook(&hub.dir().join("hooks/pre-receive"), "grep -qv refs/heads/");
    other.ok(&["init"]);
    other.remember("Beta", &[]);
    let refusal = other.run(&["sync"]).exits(3).stderr;
    assert_has(&refusal, "not allowed here");
    assert_has(&refusal, "--branch");
    assert_eq!(other.listed(&[]).len(), 2);

    assert_eq!(counts_with(&other, &["--branch", "memory"]), (2, 0));
    author.git(&["config", "holo.branch", "memory"]);
    assert_eq!(counts(&author), (0, 1));
    assert_eq!(other.git(&["branch"]), "* main");
}

#[test]
fn shallow_partial_and_sha256_clones_sync() {
    let kinds = [("sha1", "--depth=1"), ("sha1", "--filter=blob:none"), ("sha256", "--no-tags")];
    for (hash, option) in kinds {
        let hub = Hub::hashing(hash);
        hub.git(&["config", "uploadpack.allowFilter", "true"]);
        let (author, clone) = (hub.member("Alpha"), hub.join_with(&[option]));
        let mut sync = clone.command(&["sync"]);
        crate::support::Run::of(sync.env("GIT_NO_LAZY_FETCH", "1"), b"").exits(0);
        clone.remember("Beta", &[]);
        assert_eq!([&clone, &author].map(counts), [(1, 0), (0, 1)], "{option}");
        assert_eq!(clone.path(".git/shallow").exists(), option == "--depth=1");
    }
}

#[cfg(unix)]
#[test]
fn a_silent_remote_holds_up_no_writer_and_is_given_up_on() {
    let hub = Hub::new();
    let repo = hub.member("Alpha");
    // This stands in for the server: it writes to the store, which would wait if that were locked.
    let server = format!("'{}' remember Meanwhile >/dev/null && sleep 600 #", crate::support::HOLO);
    repo.git(&["config", "remote.origin.uploadpack", &server]);
    let given_up = repo.json_exiting(3, &["sync", "--background", "--timeout", "1"]);
    assert_eq!(given_up["error"]["code"], "timed_out");

    let server = server.replace("Meanwhile", "During").replace("sleep 600 #", "git upload-pack");
    repo.git(&["config", "remote.origin.uploadpack", &server]);
    counts(&repo);
    assert_has(&hub.texts(), "During");
}
