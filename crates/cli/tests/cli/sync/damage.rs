//! A remote is refused or refilled, and never harms the store.

use super::team::{Hub, LEDGER, chunk, counts, head, warnings};
use crate::support::{Repo, assert_has};

/// After `damage`, a fresh clone refuses the remote for one reason, and its author refills it for
/// another.
#[track_caller]
fn check(damage: impl FnOnce(&Repo), refused: &str, refilled: &str) {
    let hub = Hub::new();
    let author = hub.member("Alpha");
    for text in ["Beta", "Gamma"] {
        author.remember(text, &[]);
    }
    counts(&author);
    hub.edit(damage);

    let (fresh, log, damaged) = (hub.join(), author.log(), hub.tip());
    assert_has(&fresh.refuses(&["sync"], 1, "remote_damaged"), refused);
    assert_has(&warnings(&author.json(&["sync", "--pull-only"])), refilled);
    assert_has(&warnings(&author.json(&["sync"])), refilled);
    assert_eq!(hub.git(&["rev-parse", &format!("{LEDGER}^")]), damaged);
    assert_eq!(warnings(&author.json(&["sync"])), "");
    assert_eq!(counts(&fresh), (0, 3));
    assert_eq!((author.log(), fresh.log()), (log.clone(), log));
}

fn rewrite(text: &str, edit: impl Fn(&str) -> String) -> impl FnOnce(&Repo) {
    move |tree| tree.write(chunk(tree, text), edit(&tree.read(chunk(tree, text))))
}

fn remove(text: &str) -> impl FnOnce(&Repo) {
    move |tree| std::fs::remove_file(chunk(tree, text)).expect("a removed chunk")
}

#[test]
fn a_changed_byte() {
    let why = "line 2: the body does not hash";
    check(rewrite("Gamma", |chunk| chunk.replace("Gamma", "Delta")), why, why);
}

#[test]
fn a_chunk_cut_short() {
    let why = "does not end with the entry that it is named for";
    check(rewrite("Beta", |chunk| chunk.lines().take(1).collect()), why, why);
}

#[test]
fn a_chunk_of_junk() {
    check(rewrite("Beta", |_| "\0junk".repeat(1 << 20)), "too large", "too large");
}

#[test]
fn a_body_removed_without_an_erasure() {
    let strip = |line: &str| {
        format!("{{\"body\":null{}", &line[line.find(",\"header\"").expect("a header")..])
    };
    check(rewrite("Alpha", strip), "lacks its body", "lacked the text of 1");
}

#[test]
fn the_first_chunk_removed() {
    check(remove("Alpha"), "which is missing", "losing 1 of its entries");
}

#[test]
fn the_last_chunk_removed() {
    check(remove("Gamma"), "it is cut short", "losing 2 of its entries");
}

#[test]
fn stray_files_are_passed_over_and_cleared_away() {
    let hub = Hub::new();
    let _author = hub.member("Alpha");
    hub.edit(|tree| tree.write("log/a/ju\"nk.txt", "junk"));
    let reply = hub.join().json(&["sync"]);
    assert_eq!(reply["received"], 1);
    assert_has(&warnings(&reply), "it is not a chunk");
    assert_eq!(warnings(&hub.join().json(&["sync"])), "");
}

#[test]
fn a_remote_that_was_rolled_back_or_emptied_is_refilled() {
    let hub = Hub::new();
    let author = hub.member("Alpha");
    let earlier = hub.tip();
    author.remember("Beta", &[]);
    counts(&author);
    for (change, sent) in [(["update-ref", LEDGER, &earlier], 1), (["update-ref", "-d", LEDGER], 2)]
    {
        hub.git(&change);
        let reply = author.json(&["sync"]);
        assert_eq!(reply["sent"], sent);
        assert_has(&warnings(&reply), "rolled back");
        assert_eq!(counts(&hub.join()), (0, 2));
    }
}

#[test]
fn a_ref_that_is_no_ledger_or_a_newer_one_is_left_alone() {
    let hub = Hub::new();
    let author = hub.member("Alpha");
    author.remember("Beta", &[]);
    hub.edit(|tree| tree.write("holo.json", r#"{"format":2}"#));
    assert_has(&author.refuses(&["sync"], 1, "newer_format"), "format 2");
    hub.edit(|tree| tree.write("holo.json", "junk"));
    assert_has(&author.refuses(&["sync"], 1, "not_a_ledger"), "not legible");
    hub.git(&["update-ref", LEDGER, &hub.git(&["rev-parse", &format!("{LEDGER}:holo.json")])]);
    assert_has(&author.refuses(&["sync"], 1, "not_a_ledger"), "not a commit");

    let main = hub.git(&["rev-parse", "main"]);
    author.refuses(&["sync", "--branch", "main"], 1, "not_a_ledger");
    assert_eq!(hub.git(&["rev-parse", "main"]), main);
}

#[test]
fn what_a_repair_lost_comes_back_or_travels_as_a_gap() {
    for was_shared in [true, false] {
        let hub = Hub::new();
        let author = hub.member("Alpha");
        for text in ["Beta", "Gamma"] {
            author.remember(text, &[]);
        }
        if was_shared {
            counts(&author);
        }
        let log = author.log();
        let kept = log.split_inclusive('\n').filter(|line| !line.contains("Beta"));
        author.write(&author.segments()[0], kept.collect::<String>());
        author.ok(&["repair"]);

        assert_eq!(counts(&author), if was_shared { (0, 0) } else { (2, 0) });
        let fresh = hub.join();
        counts(&fresh);
        assert_eq!(fresh.log().contains("Beta"), was_shared);
        assert_eq!((head(&fresh), fresh.ok(&["export"])), (head(&author), author.ok(&["export"])));
        assert_eq!([&author, &fresh].map(counts), [(0, 0); 2]);
    }
}

/// A clone whose one synced claim has had its text changed in the log, and no git objects to help.
fn vandalised(hub: &Hub) -> Repo {
    let author = hub.member("Alpha");
    author.git(&["update-ref", "-d", LEDGER]);
    author.git(&["gc", "--quiet", "--prune=now"]);
    author.write(&author.segments()[0], author.log().replace("Alpha", "Omega!"));
    author
}

#[test]
fn repair_and_sync_each_refill_a_body_from_the_remote() {
    for command in ["repair", "sync"] {
        let hub = Hub::new();
        let author = vandalised(&hub);
        assert_has(&author.ok(&[command]), "refilled");
        assert_eq!((author.found(&["Alpha"]).len(), counts(&author)), (1, (0, 0)));
    }
}

#[test]
fn no_loss_is_recorded_unasked_while_the_remote_is_out_of_reach() {
    let hub = Hub::new();
    let (author, away) = (vandalised(&hub), hub.dir().with_extension("away"));
    let damaged = author.log();
    std::fs::rename(hub.dir(), &away).expect("a remote that is gone");
    author.refuses(&["repair"], 3, "remote_unreachable");
    author.refuses(&["sync"], 1, "damaged");
    assert_eq!(author.log(), damaged);

    assert_has(&author.ok(&["repair", "--accept-loss"]), "1 recorded as lost");
    std::fs::rename(away, hub.dir()).expect("a remote that is back");
    assert_has(&warnings(&author.json(&["sync"])), "had the text of 1");
    assert_has(&author.log(), "Alpha");
}

#[test]
fn of_a_deleted_log_only_what_was_never_sent_is_lost() {
    let hub = Hub::new();
    let author = hub.member("Alpha");
    let unsent = author.remember("Beta", &[]);
    std::fs::remove_dir_all(author.store().join("log")).expect("a log");
    assert_eq!(author.json(&["repair"])["lost"], serde_json::json!([unsent]));
    assert_eq!(author.found(&["Alpha"]).len(), 1);
}
