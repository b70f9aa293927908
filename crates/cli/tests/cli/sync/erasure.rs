//! An erasure reaches every copy, and one that is in doubt waits for a person.

use serde_json::json;

use super::team::{Hub, LEDGER, counts, counts_with, erase, head, objects};
use crate::support::{Repo, assert_has, assert_lacks, items};

#[test]
fn it_reaches_every_copy_and_every_version_and_can_be_pruned() {
    let hub = Hub::new();
    let (author, offline) = (hub.member("Hush one"), hub.member("Harmless"));
    let id = &author.listed(&[])[0];
    offline.correct(id, "Hush two", &[]);
    erase(&author, id);
    let told = author.ok(&["sync"]);
    assert_has(&told, "until they are pruned");
    assert_has(&told, "git gc --prune=now");
    assert_lacks(&hub.texts(), "Hush");

    assert_eq!(offline.json(&["sync", "--accept-erasures"])["erased"], json!([id]));
    counts(&author);
    assert_has(&hub.objects(), "Hush one");
    hub.git(&["gc", "--quiet", "--prune=now"]);
    assert_lacks(&hub.objects(), "Hush");
    assert_has(&hub.texts(), "Harmless");
    for repo in [&author, &offline] {
        assert_eq!((repo.status(id), head(repo)), ("erased".into(), head(&author)));
        assert_has(&objects(repo, "."), "Hush one");
        repo.git(&["gc", "--quiet", "--prune=now"]);
        assert_lacks(&(objects(repo, ".") + &repo.log()), "Hush");
    }
}

#[test]
fn no_reflog_keeps_the_text_of_a_branch() {
    let hub = Hub::new();
    let repo = hub.join();
    repo.git(&["config", "holo.branch", "memory"]);
    counts(&repo);
    let id = repo.remember("Hush", &[]);
    counts(&repo);
    let other = hub.join();
    other.git(&["config", "holo.branch", "memory"]);
    other.git(&["update-ref", "-d", "refs/remotes/origin/memory"]);
    other.git(&["fetch", "--quiet"]);
    counts(&other);
    erase(&repo, &id);
    for repo in [&repo, &other] {
        counts(repo);
        repo.git(&["gc", "--quiet", "--prune=now"]);
        assert_lacks(&objects(repo, "."), "Hush");
    }
}

#[test]
fn an_older_copy_cannot_bring_the_text_back() {
    let hub = Hub::new();
    let (author, older) = (hub.member("Hush"), hub.join());
    counts(&older);
    let (id, before) = (&author.listed(&[])[0], hub.tip());
    erase(&author, id);
    counts(&author);

    // The remote is restored from a backup, and the older copy builds on that.
    hub.git(&["update-ref", LEDGER, &before]);
    older.correct(id, "Hush again", &[]);
    assert_eq!(counts(&older), (1, 0));
    assert_eq!(counts(&author), (1, 1));
    assert_eq!(counts_with(&older, &["--accept-erasures"]), (0, 1));
    assert_lacks(&(hub.texts() + &author.log() + &older.log()), "Hush");
}

#[test]
fn text_that_was_never_pushed_needs_no_rewrite() {
    let hub = Hub::new();
    let author = hub.member("Harmless");
    hub.git(&["config", "receive.denyNonFastForwards", "true"]);
    let before = hub.tip();
    erase(&author, &author.remember("Hush", &[]));
    assert_eq!(counts(&author), (2, 0));
    assert_eq!(hub.git(&["rev-parse", &format!("{LEDGER}^")]), before);
    assert_lacks(&hub.objects(), "Hush");
}

#[test]
fn a_flood_of_erasures_hides_at_once_and_waits_for_a_person() {
    let (hub, mirror) = (Hub::new(), Hub::new());
    let author = hub.member("Harmless");
    let ids: Vec<_> = (0..21).map(|n| author.remember(&format!("Hush <{n}>"), &[])).collect();
    let (early, late) = (hub.join(), hub.join());
    assert_eq!([&author, &early, &late].map(counts), [(21, 0), (0, 22), (0, 22)]);
    late.ok(&["sync", &mirror.url()]);
    let held = |repo: &Repo, args: &[&str]| items(&repo.json(args)["held"]).len();

    ids[..20].iter().for_each(|id| erase(&author, id));
    counts(&author);
    assert_eq!(held(&early, &["sync"]), 0);
    assert_lacks(&early.log(), "Hush <0>");
    erase(&author, &ids[20]);
    counts(&author);
    assert_eq!(held(&hub.join(), &["sync"]), 0);

    late.correct(&ids[0], "Hush, offline", &[]);
    assert_has(&late.ok(&["sync"]), "--accept-erasures");
    assert_eq!((late.status(&ids[0]), late.found(&["Hush"]).len()), ("erased".into(), 0));
    assert_has(&late.log(), "Hush <0>");
    assert_lacks(&hub.texts(), "Hush");
    // What waits here is not destroyed elsewhere on our word either.
    assert_eq!(held(&late, &["sync", &mirror.url()]), 21);
    assert_has(&mirror.texts(), "Hush <0>");

    assert_eq!(held(&late, &["sync", &mirror.url(), "--accept-erasures"]), 0);
    late.git(&["gc", "--quiet", "--prune=now"]);
    assert_lacks(&(late.log() + &mirror.texts() + &objects(&late, ".")), "Hush");
}

#[test]
fn under_a_guard_an_erasure_waits_whichever_side_syncs() {
    let hub = Hub::new();
    let (author, guarded) = (hub.member("Hush one"), hub.join());
    let ids = [author.listed(&[]).remove(0), author.remember("Hush two", &[])];
    assert_eq!([&author, &guarded].map(counts), [(1, 0), (0, 2)]);
    guarded.ok(&["guard", "add", "erase"]);

    erase(&author, &ids[0]);
    counts(&author);
    assert_eq!(guarded.json(&["sync"])["held"], json!([ids[0]]));
    erase(&author, &ids[1]);
    let (from, to) = (author.store(), guarded.store());
    let pushed = guarded.json(&["--store", &from.to_string_lossy(), "sync", &to.to_string_lossy()]);
    assert_eq!(items(&pushed["held"]).len(), 2);
    assert_eq!(guarded.log().matches("Hush").count(), 2);

    assert_eq!(items(&guarded.json(&["sync", "--accept-erasures"])["erased"]).len(), 2);
    assert_lacks(&guarded.log(), "Hush");
}

#[test]
fn a_permit_from_a_trusted_key_spares_the_wait() {
    let hub = Hub::new();
    let (author, trusting, wary) = (hub.member("Hush"), hub.join(), hub.join());
    for repo in [&author, &trusting, &wary] {
        counts(repo);
        repo.ok(&["guard", "add", "erase"]);
    }
    let (id, key) = (author.listed(&[]).remove(0), author.home().join("key"));
    let key = key.to_string_lossy();
    author.ok(&["key", "new", &key, "--no-passphrase"]);
    for repo in [&author, &trusting] {
        repo.ok(&["trust", "add", &format!("{key}.pub")]);
    }
    author.run(&["erase", &id, "--reason", "it must go", "--yes"]).exits(1);
    let proposal = author.ids("proposal", &["list"], "proposals").remove(0);
    author.ok(&["proposal", "approve", &proposal, "--key", &key]);
    counts(&author);
    assert_eq!(trusting.json(&["sync"])["erased"], json!([id]));
    assert_eq!(wary.json(&["sync"])["held"], json!([id]));
}

#[test]
fn an_export_is_no_way_round_a_guard_on_erasure() {
    let (author, guarded) = (Repo::new(), Repo::new());
    let id = author.remember("Hush", &[]);
    guarded.pipe(&["import", "-"], author.ok(&["export"])).exits(0);
    guarded.ok(&["guard", "add", "erase"]);
    author.ok(&["erase", &id, "--reason", "it must go", "--yes"]);

    assert_has(&guarded.pipe(&["import", "-"], author.ok(&["export"])).exits(0).stdout, "wait");
    assert_eq!(guarded.status(&id), "erased");
    assert_has(&guarded.log(), "Hush");
}
