//! Sharing a ledger through a git remote, or with another store.

mod damage;
mod erasure;
mod hooks;
mod hosts;
mod mirrors;
mod own_text;
mod stores;
mod team;
mod urls;

use serde_json::json;

use self::team::{Hub, LEDGER, counts, head};
use crate::support::{Repo, assert_has, assert_lacks, each, files_under};

#[test]
fn in_a_fresh_clone_sync_is_the_only_command_needed() {
    let hub = Hub::new();
    let (first, second) = (hub.join(), hub.join());
    assert_eq!(counts(&first), (0, 0));
    let id = first.remember("Deploys go out on Tuesdays", &[]);
    assert_eq!(counts(&first), (1, 0));
    assert_eq!(second.ok(&["sync"]), "synced with origin: 0 sent, 1 received\n");
    assert_eq!(second.listed(&[]), [id]);
    assert_eq!(counts(&second), (0, 0));
}

#[test]
fn doctor_and_handoff_mention_what_exists_only_here() {
    let repo = Hub::new().member("Sent");
    repo.remember("Never to be sent", &["--private"]);
    assert_lacks(&repo.ok(&["doctor"]), "not synced");
    repo.remember("Unsent", &[]);
    assert_has(&repo.ok(&["doctor"]), "1 entry is not synced");
    assert_has(&repo.ok(&["handoff", "--objective", "Go on"]), "2 entries are not synced");

    let alone = Repo::new();
    assert_lacks(
        &(alone.ok(&["handoff", "--objective", "Go on"]) + &alone.ok(&["doctor"])),
        "sync",
    );
}

#[test]
fn nothing_of_the_users_is_touched() {
    let hub = Hub::new();
    let repo = hub.join();
    repo.write("staged.txt", "work");
    repo.git(&["add", "staged.txt"]);
    repo.git(&["tag", "--annotate", "--message=Mine", "mine"]);
    hub.git(&["tag", "theirs", "main"]);
    for setting in ["commit.gpgSign", "push.gpgSign", "push.followTags", "fetch.prune"] {
        repo.git(&["config", setting, "true"]);
    }
    repo.git(&["config", "core.logAllRefUpdates", "always"]);
    repo.write("../home/.gitconfig", "[user]\nuseConfigOnly = true\n");
    team::refusing_hook(&repo.path(".git/hooks/pre-push"), "true");
    let state = || {
        let mut files = files_under(&repo.root());
        let ours = ["objects", "holo", "refs/holo"].map(|dir| repo.path(".git").join(dir));
        files.retain(|file| !ours.iter().any(|dir| file.starts_with(dir)));
        files.into_iter().map(|file| (std::fs::read(&file).ok(), file)).collect::<Vec<_>>()
    };

    let before = state();
    assert_eq!(counts(&hub.member("Theirs")), (0, 0));
    repo.ok(&["init"]);
    repo.remember("Mine", &[]);
    assert_eq!(counts(&repo), (1, 1));
    assert!(state() == before);
    assert_eq!(hub.git(&["tag"]), "theirs");
}

#[test]
fn a_push_adds_one_chunk_on_top_of_the_last() {
    let hub = Hub::new();
    let repo = hub.member("The first");
    let before = hub.tip();
    repo.remember("The second", &[]);
    assert_eq!(counts(&repo), (1, 0));
    assert_eq!(hub.git(&["rev-parse", &format!("{LEDGER}^")]), before);
    let added = hub.git(&["diff", &before, LEDGER, "--", "log"]);
    assert_has(&added, "The second");
    assert_lacks(&added, "The first");

    let after = hub.tip();
    std::fs::remove_dir_all(repo.store().join("sync")).expect("what sync remembers");
    assert_eq!((counts(&repo), hub.tip()), ((0, 0), after));
}

#[test]
fn corrections_made_offline_conflict_until_one_settles_it() {
    let hub = Hub::new();
    let (one, other) = (hub.member("The port is 8080"), hub.join());
    counts(&other);
    let id = &one.listed(&[])[0];
    let sides = [one.correct(id, "It is 9090", &[]), other.correct(id, "It is 7070", &[])];
    assert_eq!(one.json(&["sync"])["conflicted"], json!([]));
    assert_eq!(other.json(&["sync"])["conflicted"], json!([id]));
    assert_has(&one.ok(&["sync"]), "now conflicted");
    for repo in [&one, &other] {
        assert_eq!(repo.status(id), "conflicted");
        assert_has(&repo.ok(&["list"]), "It is 9090");
        assert_has(&repo.ok(&["list"]), "It is 7070");
    }
    other.correct(&sides[0], "It is 6060", &["--also", &sides[1]]);
    assert_eq!([&other, &one].map(counts), [(1, 0), (0, 1)]);
    assert_eq!(each(&one.json(&["list"])["claims"], "text"), ["It is 6060"]);
    assert_eq!(head(&one), head(&other));
}

#[test]
fn the_first_push_says_what_it_publishes_and_no_hook_makes_it() {
    let hub = Hub::new();
    let _theirs = hub.member("Theirs");
    let repo = hub.join();
    repo.ok(&["init"]);
    repo.remember("Mine", &[]);
    let before = hub.tip();
    for mode in ["--background", "--pull-only"] {
        assert_eq!(repo.json(&["sync", mode])["unsent"], 1);
    }
    assert_eq!((hub.tip(), repo.listed(&[]).len()), (before, 2));

    let first = repo.run(&["sync"]).exits(0);
    assert_has(&first.stderr, "first push publishes 1 entry (1 claim) to refs/holo/ledger of");
    repo.remember("More", &[]);
    let later = repo.run(&["sync", "--background"]).exits(0);
    assert_eq!(later.stdout + &later.stderr, "");
    assert_has(&hub.texts(), "More");

    let elsewhere = Hub::new();
    repo.git(&["remote", "set-url", "origin", &elsewhere.url()]);
    assert_eq!(repo.json(&["sync", "--background"])["sent"], 0);
}

#[test]
fn private_notes_are_never_sent() {
    let hub = Hub::new();
    let (repo, other) = (hub.join(), Repo::new());
    repo.ok(&["init"]);
    let note = repo.remember("My own aside", &["--private"]);
    repo.correct(&note, "My own aside, improved", &[]);
    repo.remember("For everyone", &[]);
    let first = &repo.json(&["sync"])["first_push"];
    assert_eq!((&first["entries"], &first["private"]), (&json!(1), &json!(2)));
    assert_eq!(repo.json(&["sync", &other.store().to_string_lossy()])["sent"], 1);
    for there in [hub.texts(), other.log()] {
        assert_has(&there, "For everyone");
        assert_lacks(&there, "My own aside");
        assert_lacks(&there, &note);
    }
}

#[test]
fn a_background_sync_leaves_a_running_one_alone() {
    let hub = Hub::new();
    let repo = hub.member("The first");
    repo.remember("The second", &[]);
    let running = std::fs::File::open(repo.store().join("sync/lock")).expect("the lock");
    running.lock().expect("its turn");
    assert_eq!(repo.json(&["sync", "--background"])["skipped"], true);
    running.unlock().expect("the end of its turn");
    assert_eq!(repo.json(&["sync", "--background"])["sent"], 1);
}

#[test]
fn format_1_is_read_and_written_as_it_was_frozen() {
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/sync/format-1");
    let (hub, second) = (Hub::new(), Hub::new());
    let _earlier = hub.member("Replaced by the fixture");
    hub.edit(|tree| {
        tree.git(&["rm", "-r", "--quiet", "."]);
        for file in files_under(frozen.as_ref()) {
            tree.write(file.strip_prefix(frozen).expect("a fixture"), tree.read(&file));
        }
    });
    let repo = hub.join();
    assert_eq!(counts(&repo), (0, 4));
    assert_eq!(each(&repo.json(&["list"])["claims"], "text"), ["The port is 9090"]);
    repo.ok(&["sync", &second.url()]);
    let tree = format!("{LEDGER}^{{tree}}");
    assert_eq!(second.git(&["rev-parse", &tree]), hub.git(&["rev-parse", &tree]));
}
