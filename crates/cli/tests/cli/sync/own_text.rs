//! An erasure from elsewhere hides what a copy wrote, and destroys it only on a person's word.

use serde_json::json;

use super::team::{Hub, counts, erase, warnings};
use crate::support::{Repo, assert_has, assert_lacks, each, items};

#[test]
fn it_waits_however_it_is_split_up_and_can_be_read_and_restored() {
    let hub = Hub::new();
    let (author, teammate, bystander) = (hub.member("Fact one"), hub.join(), hub.join());
    author.write("config.toml", "port = 8080\n");
    let second = author.remember("Fact two", &["--scope", "api", "--cite", "config.toml#port"]);
    author.correct(&second, "Fact two, improved", &[]);
    for repo in [&author, &teammate, &bystander] {
        counts(repo);
    }
    for id in teammate.listed(&[]) {
        erase(&teammate, &id);
        counts(&teammate);
        author.ok(&["sync", "--background"]);
    }
    counts(&bystander);
    assert_lacks(&(bystander.log() + &hub.texts()), "Fact");
    assert_lacks(&(author.ok(&["list"]) + &author.ok(&["show", &second])), "Fact");
    for command in [&["doctor"][..], &["show", &second], &["sync"]] {
        assert_has(&author.ok(command), "--restore-erased");
    }
    assert_lacks(&bystander.ok(&["show", &second]), "--restore-erased");
    assert_has(&author.ok(&["sync", "--show-erased"]), "Fact two, improved");

    assert_eq!(items(&author.json(&["sync", "--restore-erased"])["restored"]).len(), 2);
    assert_eq!(author.json(&["sync"])["held"], json!([]));
    counts(&bystander);
    assert_eq!(bystander.listed(&[]).len(), 2);
    let scoped = &author.json(&["list", "--scope", "api"])["claims"];
    assert_eq!(
        (each(scoped, "text"), each(scoped, "status")),
        (vec!["Fact two, improved"], vec!["holds"])
    );
}

#[test]
fn an_authors_own_erasure_needs_no_word_and_spares_only_what_the_other_copy_wrote() {
    let hub = Hub::new();
    let (author, teammate) = (hub.member("Hush"), hub.join());
    let id = author.listed(&[]).remove(0);
    counts(&teammate);
    teammate.correct(&id, "My own wording", &[]);
    erase(&author, &id);
    counts(&author);
    assert_eq!(teammate.json(&["sync", "--background"])["held"], json!([id]));
    teammate.remember("A later write destroys nothing", &[]);
    assert_lacks(&teammate.log(), "Hush");
    assert_has(&teammate.log(), "My own wording");

    assert_has(&warnings(&teammate.json(&["sync", "--accept-erasures"])), "in a background sync");
    assert_lacks(&teammate.log(), "My own wording");
    assert_eq!(warnings(&teammate.json(&["sync"])), "");
}

#[test]
fn neither_an_export_nor_the_erasers_own_word_nor_a_move_is_a_way_round() {
    let (original, author, eraser) = (Repo::new(), Repo::without_store(), Repo::new());
    let ids = ["Fact one", "Fact two"].map(|text| original.remember(text, &[]));
    original.copy_store(author.store());
    author.remember("On a new strand", &[]);
    let store = author.store().to_string_lossy().into_owned();
    eraser.ok(&["sync", &store]);

    erase(&eraser, &ids[0]);
    author.pipe(&["import", "-"], eraser.ok(&["export"])).exits(0);
    erase(&eraser, &ids[1]);
    eraser.ok(&["sync", &store, "--accept-erasures"]);
    assert_eq!(each(&author.json(&["sync", "--show-erased"])["texts"], "text").len(), 2);
}

#[test]
fn a_new_clone_keeps_what_its_user_wrote_from_someone_elses_erasure() {
    let hub = Hub::new();
    let (_deleted, again, teammate) = (hub.member("Fact"), hub.join(), hub.join());
    teammate.git(&["config", "user.email", "teammate@example.com"]);
    again.git(&["config", "user.email", "Tester@Example.com"]);
    assert_eq!([&again, &teammate].map(counts), [(0, 1); 2]);
    let id = teammate.listed(&[]).remove(0);
    erase(&teammate, &id);
    counts(&teammate);
    assert_eq!(again.json(&["sync"])["held"], json!([id]));
}

#[test]
fn a_frozen_store_still_knows_its_strands_and_what_it_spared() {
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/sync/spared-1");
    let (repo, eraser) = (Repo::without_store(), Repo::new());
    for file in crate::support::files_under(frozen.as_ref()) {
        let name = file.strip_prefix(frozen).expect("a fixture");
        repo.write(repo.store().join(name), repo.read(&file));
    }
    let id = repo.found(&["former"]).remove(0);
    eraser.ok(&["sync", &repo.store().to_string_lossy()]);
    repo.git(&["config", "user.email", "other@example.com"]);
    erase(&eraser, &id);
    repo.ok(&["sync", &eraser.store().to_string_lossy()]);
    let hidden = repo.ok(&["sync", "--show-erased"]);
    assert_has(&hidden, "Written on a former strand");
    assert_has(&hidden, "A correction that was spared");
}
