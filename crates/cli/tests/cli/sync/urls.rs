//! Remotes with several URLs, and hosts that are particular about what they take.

use super::team::{Hub, LEDGER, counts, erase, refusing_hook, remains};
use crate::support::{Repo, assert_has, assert_lacks};

#[test]
fn each_push_url_gets_the_entries_and_the_erasures_however_far_behind() {
    let (first, second) = (Hub::new(), Hub::new());
    let repo = first.member("Hush");
    repo.ok(&["sync", &second.url()]);
    repo.remember("Only on the first", &[]);
    counts(&repo);
    let _other = second.member("Only on the second");
    for hub in [&first, &second] {
        repo.git(&["remote", "set-url", "--add", "--push", "origin", &hub.url()]);
    }
    erase(&repo, &repo.found(&["Hush"])[0]);
    assert_eq!(remains(&repo, &[]), "");
    for hub in [&first, &second] {
        assert_lacks(&hub.texts(), "Hush");
        assert_has(&hub.texts(), "Only on the first");
        assert_has(&hub.texts(), "Only on the second");
    }
}

#[test]
fn a_push_url_that_fails_keeps_nothing_from_the_next() {
    let hub = Hub::new();
    let repo = hub.member("Alpha");
    for url in ["../gone.git", &hub.url()] {
        repo.git(&["remote", "set-url", "--add", "--push", "origin", url]);
    }
    repo.remember("Beta", &[]);
    assert_has(&repo.refuses(&["sync"], 3, "remote_unreachable"), "gone.git");
    assert_has(&hub.texts(), "Beta");
}

#[test]
fn entries_are_fetched_from_one_url_and_pushed_to_another() {
    for is_rewritten in [false, true] {
        let (upstream, fork) = (Hub::new(), Hub::new());
        let (_theirs, repo) = (upstream.member("Hush"), upstream.join());
        if is_rewritten {
            repo.git(&["config", &format!("url.{}.pushInsteadOf", fork.url()), &upstream.url()]);
            // Git rewrites a URL once, and so must sync.
            repo.git(&["config", "url.nowhere.insteadOf", &fork.url()]);
        } else {
            repo.git(&["config", "remote.origin.pushurl", &fork.url()]);
        }
        let notice = repo.run(&["sync"]).exits(0).stderr;
        assert_has(&notice, &fork.url());
        assert_lacks(&notice, &upstream.url());
        repo.remember("Mine", &[]);
        assert_eq!(counts(&repo), (1, 0));
        assert_has(&fork.texts(), "Mine");
        assert_lacks(&upstream.texts(), "Mine");

        erase(&repo, &repo.found(&["Hush"])[0]);
        assert_eq!(remains(&repo, &[]), format!("{LEDGER} of {}", upstream.url()));
        assert_lacks(&fork.texts(), "Hush");
    }
}

#[test]
fn two_ways_to_one_host_leave_nothing_behind() {
    let hub = Hub::new();
    let repo = hub.member("Hush");
    repo.git(&["config", "remote.origin.pushurl", &hub.dir().to_string_lossy()]);
    erase(&repo, &repo.listed(&[])[0]);
    assert_eq!(remains(&repo, &[]), "");
    assert_lacks(&hub.texts(), "Hush");
}

/// A host that refuses a push whose commit, as `git cat-file` prints it, passes `grep`.
fn checking(grep: &str) -> (Hub, Repo) {
    let hub = Hub::new();
    let when = format!("read old new ref && git cat-file commit $new | {grep}");
    refusing_hook(&hub.dir().join("hooks/pre-receive"), &when);
    let repo = hub.join();
    repo.ok(&["init"]);
    repo.remember("Alpha", &[]);
    (hub, repo)
}

#[test]
fn a_host_that_checks_committers_gets_the_user_or_else_holo() {
    for (refused, taken) in
        [("holo@localhost", "tester@example.com"), ("tester@", "holo@localhost")]
    {
        let (hub, repo) = checking(&format!("grep -q {refused}"));
        assert_eq!(counts(&repo), (1, 0));
        assert_eq!(hub.git(&["log", "--format=%ce", LEDGER]), taken);
    }
}

#[cfg(unix)]
#[test]
fn a_host_that_demands_signatures_gets_the_users() {
    let (hub, repo) = checking("grep -c ^gpgsig | grep -qx 0");
    assert_has(&repo.run(&["sync"]).exits(3).stderr, "user.signingKey");
    let signer = repo.home().join("gpg");
    refusing_hook(
        &signer,
        "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo mark; false",
    );
    repo.git(&["config", "gpg.program", &signer.to_string_lossy()]);
    repo.git(&["config", "commit.gpgSign", "true"]);
    assert_eq!(counts(&repo), (1, 0));
    assert_has(&hub.git(&["cat-file", "commit", LEDGER]), "gpgsig mark");
}

#[test]
fn a_host_that_forbids_force_pushes_takes_the_rest_and_is_named_until_it_allows_one() {
    let hub = Hub::new();
    hub.git(&["config", "receive.denyNonFastForwards", "true"]);
    let [repo, other] = [hub.join(), hub.join()];
    for repo in [&repo, &other] {
        repo.git(&["config", "holo.branch", "memory"]);
        counts(repo);
    }
    let id = repo.remember("Hush", &[]);
    counts(&repo);
    erase(&repo, &id);
    for text in ["Unrelated", "Later"] {
        repo.remember(text, &[]);
        for repo in [&repo, &other] {
            let places = remains(repo, &[]);
            assert_has(&places, "the history of refs/heads/memory");
            assert_has(&places, "refs/remotes/origin/memory of this clone");
        }
        assert_eq!(other.found(&[text]).len(), 1);
    }
    assert_eq!(hub.git(&["grep", "--count", "Unrelated", "memory"]).lines().count(), 1);

    hub.git(&["config", "receive.denyNonFastForwards", "false"]);
    assert_eq!([&other, &repo].map(|repo| remains(repo, &[])), ["", ""]);
    assert_lacks(&hub.texts(), "Hush");
}

#[test]
fn a_host_that_hides_the_ref_is_told_from_the_first_push_and_keeps_nothing() {
    let hub = Hub::new();
    let earlier = hub.member("Alpha");
    hub.git(&["config", "transfer.hideRefs", "refs/holo"]);
    assert_has(&earlier.run(&["sync"]).exits(3).stderr, "--branch");

    let hub = Hub::new();
    hub.git(&["config", "uploadpack.hideRefs", "refs/holo"]);
    earlier.git(&["remote", "set-url", "origin", &hub.url()]);
    earlier.refuses(&["sync"], 3, "ref_hidden");
    assert_lacks(&hub.texts(), "Alpha");
    assert_eq!(earlier.json(&["sync", "--branch", "memory"])["sent"], 1);
}

#[test]
fn the_language_of_gits_messages_does_not_matter() {
    let hub = Hub::new();
    let repo = hub.join();
    // This git says nothing that could be understood in any language.
    let git = which::which("git").expect("git");
    refusing_hook(
        &repo.home().join("bin/git"),
        &format!("exec '{}' \"$@\" 2>/dev/null", git.display()),
    );
    let path = std::env::var_os("PATH").expect("a search path");
    let path = [repo.home().join("bin")].into_iter().chain(std::env::split_paths(&path));
    let path = std::env::join_paths(path).expect("a search path");
    repo.ok(&["init"]);
    for text in ["Alpha", "Beta"] {
        repo.remember(text, &[]);
        let mut sync = repo.command(&["sync"]);
        crate::support::Run::of(sync.env("PATH", &path).env("LANG", "de_DE.UTF-8"), b"").exits(0);
        assert_has(&hub.texts(), text);
    }
}
