//! The gate: may work continue from a handoff?

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, each, text};

const FILE: &str = "../handoff.json";

fn hand_off(repo: &Repo) -> String {
    repo.id(&["handoff", "--objective", "Ship it", "--next", "Tag it", "--out", FILE])
}

/// The gate's verdict, which must be `status`. Only `current` exits 0.
#[track_caller]
fn gate(repo: &Repo, args: &[&str], status: &str) -> Value {
    let packet = repo.json_exiting(i32::from(status != "current"), &[&["resume"], args].concat());
    assert_eq!(packet["gate"]["status"], status);
    packet["gate"].clone()
}

#[test]
fn later_entries_are_counted_and_matter_only_when_strict() {
    let (repo, _) = Repo::with_port_claim();
    let id = hand_off(&repo);
    gate(&repo, &[&id[..8], "--strict"], "current");
    repo.remember("Unrelated", &[]);
    assert_eq!(gate(&repo, &[&id], "current")["later_entries"], 1);
    assert_eq!(gate(&repo, &[&id, "--strict"], "stale")["changes"], json!([]));
}

#[test]
fn a_stale_handoff_lists_exactly_what_changed() {
    let (repo, cited) = Repo::with_port_claim();
    let [corrected, retracted, _] = ["one", "two", "three"].map(|text| repo.remember(text, &[]));
    let id = hand_off(&repo);
    repo.set_port(9090);
    let correction = repo.correct(&corrected, "uno", &[]);
    repo.ok(&["retract", &retracted, "--reason", "no"]);

    let changes = &gate(&repo, &[&id], "stale")["changes"];
    assert_eq!(each(changes, "claim"), [retracted, corrected, cited]);
    assert_eq!(each(changes, "was"), ["unchecked", "unchecked", "holds"]);
    assert_eq!(each(changes, "now"), ["retracted", "unchecked", "stale"]);
    assert_eq!(changes[1]["version"], correction);
    assert_has(&repo.run(&["resume", &id]).exits(1).stderr, "--reopen");
}

#[test]
fn only_the_two_endpoints_count() {
    let (repo, _) = Repo::with_port_claim();
    hand_off(&repo);
    repo.set_port(9090);
    gate(&repo, &[FILE], "stale");
    repo.set_port(8080);
    gate(&repo, &[FILE], "current");
}

#[test]
fn reopening_writes_a_successor_and_leaves_the_parent() {
    let (repo, _) = Repo::with_port_claim();
    let parent = hand_off(&repo);
    repo.set_port(9090);
    let packet = repo.json(&["resume", &parent, "--reopen"]);
    let successor = &packet["handoff"];
    assert_eq!([&successor["parent"], &successor["objective"]], [&parent, "Ship it"]);
    gate(&repo, &[text(&successor["id"]), "--strict"], "current");
    gate(&repo, &[&parent], "stale");
}

#[test]
fn the_file_names_claims_by_id_and_may_be_saved_any_way() {
    let (repo, claim) = Repo::with_port_claim();
    hand_off(&repo);
    let file = repo.read(FILE);
    assert!(file.contains(&claim) && !file.contains("The port"));
    let pretty = format!("\u{feff}{:#}", file.parse::<Value>().unwrap()).replace('\n', "\r\n");
    repo.write(FILE, pretty.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    gate(&repo, &[FILE], "current");
    repo.pipe(&["resume", "-"], pretty).exits(0);
}

#[test]
fn an_altered_file_is_invalid_and_cannot_be_reopened() {
    let (repo, claim) = Repo::with_port_claim();
    hand_off(&repo);
    let log = repo.log();
    repo.write(FILE, repo.read(FILE).replace("Ship it", "Sink it"));
    gate(&repo, &[FILE], "invalid");
    gate(&repo, &[FILE, "--reopen"], "invalid");
    assert_eq!(repo.log(), log);
    repo.refuses(&["resume", "config.toml"], 2, "not_a_handoff");
    repo.refuses(&["resume", &claim], 2, "wrong_kind");
}

#[test]
fn a_handoff_is_invalid_where_other_history_took_its_place() {
    let (repo, _) = Repo::with_port_claim();
    let (segment, log) = (&repo.segments()[0], repo.log());
    // Restoring a snapshot of the file system puts old content into the very same files.
    let witness = repo.store().join("head.json");
    let head = repo.read(&witness);
    hand_off(&repo);
    repo.write(segment, log);
    repo.write(witness, head);
    std::fs::remove_file(repo.store().join("index.sqlite")).unwrap();

    gate(&repo, &[FILE], "unknown");
    repo.remember("Another history", &[]);
    gate(&repo, &[FILE], "invalid");
}

#[test]
fn a_store_that_lacks_it_cannot_say() {
    let (repo, other) = (Repo::new(), Repo::new());
    let id = hand_off(&repo);
    other.write(FILE, repo.read(FILE));
    gate(&other, &[FILE], "unknown");
    gate(&other, &[&id, "--reopen"], "unknown");
    assert_eq!(other.log(), "");
}

#[test]
fn the_packet_takes_the_handoff_of_this_branch_and_names_this_authors_other() {
    let repo = Repo::new();
    let objective = || repo.json(&["resume"])["handoff"]["objective"].clone();
    hand_off(&repo);
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    assert_eq!(objective(), Value::Null);
    assert_eq!(each(&repo.json(&["resume"])["aside"], "objective"), ["Ship it"]);
    repo.git(&["config", "user.name", "Second Tester"]);
    assert_eq!(repo.json(&["resume"])["aside"], Value::Null);
    repo.ok(&["handoff", "--objective", "Build the feature"]);
    repo.git(&["switch", "--quiet", "main"]);
    assert_has(&repo.ok(&["resume"]), "- Objective: \"Ship it\"\n- Next: \"Tag it\"\n");
}

#[test]
fn a_claim_that_did_not_fit_is_noticed_when_it_goes_stale() {
    let repo = Repo::new();
    let settings = |value| {
        (0..40)
            .map(|n| format!("k{n} = {}\n", if n < 20 { 0 } else { value }))
            .collect::<Vec<_>>()
            .concat()
    };
    repo.write("a.toml", settings(1));
    let note =
        |n| format!("{{\"text\": \"Setting k{n} is tuned\", \"cite\": [\"a.toml#k{n}\"]}}\n");
    repo.pipe(&["import", "-"], (0..40).map(note).collect::<Vec<_>>().concat()).exits(0);
    repo.write("a.toml", settings(2));
    let id = repo.id(&["handoff", "--objective=Tune", "--budget=0"]);
    assert_eq!(gate(&repo, &[&id, "--strict"], "current")["newly_stale"], 0);

    repo.write("a.toml", settings(2).replacen("k0 = 0", "k0 = 3", 1));
    assert_eq!(gate(&repo, &[&id], "current")["newly_stale"], 1);
    assert_has(&repo.ok(&["resume", &id]), "other claims that have gone stale: 1");
    gate(&repo, &[&id, "--strict"], "stale");
}
