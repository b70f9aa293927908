//! `git push --mirror`, and the other places that git copies a ledger to.

use super::team::{Hub, LEDGER, counts, erase, objects, remains, warnings};
use crate::support::{Repo, assert_has, assert_lacks};

fn assert_prunable(repo: &Repo) {
    repo.git(&["gc", "--quiet", "--prune=now"]);
    assert_lacks(&objects(repo, "."), "Hush");
}

#[test]
fn a_mirror_push_keeps_the_ledger_and_adds_no_second_ref() {
    let hub = Hub::new();
    let repo = hub.member("Alpha");
    repo.git(&["config", "remote.origin.mirror", "true"]);
    repo.remember("Beta", &[]);
    assert_eq!(counts(&repo), (1, 0));
    repo.git(&["push", "--quiet", "origin"]);
    assert_eq!(hub.git(&["for-each-ref", "--format=%(refname)", "refs/holo"]), LEDGER);
    assert_eq!(counts(&hub.join()), (0, 2));
}

#[test]
fn a_mirror_push_from_a_clone_that_never_synced_does_not_go_unsaid() {
    let hub = Hub::new();
    let author = hub.member("Alpha");
    hub.join().git(&["push", "--quiet", "--mirror"]);
    assert_has(&warnings(&hub.join().json(&["sync"])), "git push --mirror");
    assert_eq!(counts(&author), (1, 0));
}

#[test]
fn the_first_releases_refs_are_read_where_they_replaced_the_ledger_and_then_removed() {
    let (hub, old) = (Hub::new(), "refs/holo/remotes/0123456789abcdef");
    let author = hub.member("Hush");
    author.git(&["update-ref", old, LEDGER]);
    author.git(&["update-ref", "-d", LEDGER]);
    author.git(&["push", "--quiet", "--mirror"]);
    assert_eq!(hub.join().json(&["sync", "--pull-only"])["received"], 1);

    erase(&author, &author.listed(&[])[0]);
    assert_has(&author.ok(&["sync"]), "git gc --prune=now");
    assert_eq!(remains(&author, &[]), "");
    assert_lacks(&hub.texts(), "Hush");
    assert_prunable(&author);
}

#[test]
fn other_remotes_are_named_until_they_are_synced_with() {
    let (hub, synced, mirror, store) = (Hub::new(), Hub::new(), Hub::new(), Repo::new());
    let repo = hub.member("Hush");
    let store_dir = store.store().canonicalize().expect("a store").display().to_string();
    repo.ok(&["sync", &synced.url()]);
    repo.ok(&["sync", &store_dir]);
    repo.git(&["remote", "add", "backup", &mirror.url()]);
    repo.git(&["push", "--quiet", "--mirror", "backup"]);

    erase(&repo, &repo.listed(&[])[0]);
    let places = remains(&repo, &[]);
    for place in [&synced.url(), &store_dir, "(backup)"] {
        assert_has(&places, place);
    }
    assert_has(&repo.ok(&["sync"]), "holo sync backup");
    assert_lacks(&remains(&repo, &["backup"]), "(backup)");
    assert_eq!(remains(&repo, &[&synced.url()]), store_dir);
    assert_eq!(remains(&repo, &[&store_dir]), "");
    assert_lacks(&(synced.texts() + &mirror.texts() + &store.log()), "Hush");
}

#[test]
fn reflogs_let_go_and_the_users_own_refs_are_only_named() {
    let hub = Hub::new();
    hub.git(&["config", "core.logAllRefUpdates", "always"]);
    let repo = hub.member("Hush");
    repo.git(&["config", "core.logAllRefUpdates", "always"]);
    repo.git(&["fetch", "--quiet", "origin", &format!("+{LEDGER}:refs/remotes/origin/ledger")]);
    repo.git(&["tag", "mine", LEDGER]);

    erase(&repo, &repo.listed(&[])[0]);
    assert_eq!(remains(&repo, &[]), "refs/tags/mine of this clone");
    repo.git(&["update-ref", "-d", "refs/tags/mine"]);
    assert_eq!(remains(&repo, &[]), "");
    assert_prunable(&repo);
    hub.git(&["gc", "--quiet", "--prune=now"]);
    assert_lacks(&hub.objects(), "Hush");
}
