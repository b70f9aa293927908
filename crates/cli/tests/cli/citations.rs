//! Each kind of citation, from the command line: a change it ignores, and one it does not.

use std::fs;
use std::sync::Arc;

use holo_ledger::{Ledger, Remember, Sources, Workspace};
use jiff::Timestamp;
use serde_json::json;

use crate::support::{Repo, assert_has, each, files_under, fixture, text};

/// Cites `file` as it first is, then makes an edit that must not matter and one that must.
#[track_caller]
fn check(flags: &[&str], file: &str, [first, harmless, telling]: [&str; 3], reason: &str) {
    let repo = Repo::new();
    repo.write(file, first);
    let id = repo.remember("It is so", flags);
    repo.write(file, harmless);
    assert_eq!(repo.status(&id), "holds");
    repo.write(file, telling);
    assert_eq!(repo.status(&id), "stale");
    assert_has(&repo.ok(&["resume"]), reason);
    repo.write(file, first);
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn a_file() {
    check(&["--cite", "a.txt"], "a.txt", ["a\nb\n", "a\r\nb\r\n", "a\nc\n"], "a.txt was");
}

#[test]
fn lines_and_quotes() {
    let edits = ["a\nretry = 3\n", "new\na\n  retry  = 3\n", "a\nretry = 5\n"];
    check(&["--cite", "a.txt:2"], "a.txt", edits, "retry = 5");
    check(&["--cite", "a.txt", "--quote", "retry = 3"], "a.txt", edits, "retry = 3");
}

#[test]
fn a_definition_or_its_signature() {
    let [first, formatted, new_body, new_signature] = [
        "class A:\n    def f(self): return 'x'\n",
        "class A:\n    # Why.\n    def f(self):\n        return \"x\"\n",
        "class A:\n    def f(self): return 'y'\n",
        "class A:\n    def f(self, n): return 'x'\n",
    ];
    check(&["--cite", "a.py::A.f"], "a.py", [first, formatted, new_body], "a.py::A.f was");
    let signature = ["--cite", "a.py::A.f", "--signature"];
    check(&signature, "a.py", [first, new_body, new_signature], "is now");
}

#[test]
fn a_value() {
    let reason = "was 1, is now 2";
    let json = [r#"{"a":[1]}"#, r#"{ "b": 0, "a": [1, 5] }"#, r#"{"a":[2]}"#];
    check(&["--cite", "c.json#a[0]"], "c.json", json, reason);
    let toml = ["a.b = 1\n", "[a]\nb = 1 # one\n", "a.b = 2\n"];
    check(&["--cite", "c.toml#a.b"], "c.toml", toml, reason);
    check(&["--cite", "c.yaml#a.b"], "c.yaml", ["a:\n  b: 1\n", "a: {b: 1}", "a: {b: 2}"], reason);
}

#[test]
fn existence_and_absence() {
    let edits = ["fn old() {}\n", "fn old(n: u8) {}\n", "fn new() {}\n"];
    check(&["--exists", "a.rs::old"], "a.rs", edits, "a.rs::old");
    check(&["--absent", "a.rs::new"], "a.rs", edits, "a.rs::new");
}

#[test]
fn a_fact_about_the_environment() {
    let repo = Repo::new();
    let machine = repo.remember("Here", &["--env", "os", "--env", "arch", "--env", "host"]);
    let branch = repo.remember("On this branch", &["--env", "branch"]);
    assert_eq!(repo.status(&branch), "holds");
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    assert_eq!([repo.status(&machine), repo.status(&branch)], ["holds", "stale"]);
}

#[test]
fn an_expiry() {
    struct LongAgo;
    impl Sources for LongAgo {
        fn now(&self) -> Timestamp {
            Timestamp::UNIX_EPOCH
        }
        fn random(&self) -> [u8; 16] {
            [7; 16]
        }
    }
    let repo = Repo::new();
    let ledger = Ledger::open(Workspace::discover(&repo.root()).unwrap(), None).unwrap();
    let mut request = Remember::new("The freeze is on");
    request.grounds.expires = "1970-02-01T00:00:00Z".parse().ok();
    let expired = ledger.with_sources(Arc::new(LongAgo)).remember(&request).unwrap();
    let expired = expired.claim.id.to_string();
    assert_has(&repo.ok(&["resume"]), "expired at 1970-02-01");
    assert_eq!(repo.status(&expired), "stale");
    assert_eq!(repo.json(&["confirm", &expired])["status"], "unchecked");

    for when in ["30d", "12h", "2999-01-31", "2999-01-31T10:00:00+02:00"] {
        assert_eq!(repo.json(&["remember", when, "--expires", when])["status"], "unchecked");
    }
    repo.refuses(&["remember", "Late", "--expires", "2001-01-01"], 2, "already_expired");
    repo.refuses(&["remember", "Vague", "--expires", "soon"], 2, "usage");
}

#[test]
fn a_file_that_no_longer_parses_is_unknown() {
    let (repo, id) = Repo::with_port_claim();
    repo.write("config.toml", "port = = 8080\n");
    let packet = repo.json(&["resume"]);
    assert_eq!(each(&packet["recheck"], "status"), ["unknown"]);
    assert_eq!(packet["usable"], json!([]));
    repo.refuses(&["confirm", &id], 1, "cannot_recite");
}

#[test]
fn evidence_that_moved_holds_and_is_listed_under_its_new_file() {
    let repo = Repo::new();
    repo.write("old.py", "def retry(call):\n    return [call() for _ in range(3)]\n");
    repo.commit();
    let id = repo.remember("It tries three times", &["--cite", "old.py::retry"]);
    repo.remember("Unrelated", &[]);
    repo.write("lib/keep.txt", "");
    assert_eq!(repo.listed(&["--file", "old.py"]), [&*id]);
    assert!(repo.listed(&["--file", "lib"]).is_empty());

    repo.git(&["mv", "old.py", "lib/new.py"]);
    let shown = repo.json(&["show", &id]);
    assert_eq!(shown["status"], "holds");
    assert_eq!(shown["citations"][0]["moved_to"], "lib/new.py::retry");
    assert_eq!(repo.listed(&["--file", "lib"]), [&*id]);
    assert_eq!(repo.listed(&["-C", "lib", "--file", "."]), [&*id]);
    assert_eq!(repo.listed(&["--file", "."]), [&*id]);
    repo.git(&["rm", "--quiet", "--force", "lib/new.py"]);
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn what_the_text_mentions_is_cited_unless_that_is_turned_off() {
    let repo = Repo::new();
    repo.write("src/a.rs", "fn run() {}\n");
    repo.write("notes.md", "one\n");
    let reply = repo.json(&["remember", "src/a.rs::run is described in notes.md, not gone.md."]);
    assert_eq!(each(&reply["citations"], "kind"), ["symbol", "exists"]);
    assert_eq!(reply["auto_cited"][0], "src/a.rs::run");
    repo.write("notes.md", "two\n");
    assert_eq!(repo.status(text(&reply["id"])), "holds");
    repo.write("src/a.rs", "fn run() { todo!() }\n");
    assert_eq!(repo.status(text(&reply["id"])), "stale");
    assert_eq!(repo.json(&["remember", "See notes.md", "--no-cite"])["status"], "unchecked");
}

#[test]
fn a_citation_that_does_not_resolve_is_refused_with_near_matches() {
    let (repo, _) = Repo::with_port_claim();
    for (typed, meant) in [("confg.toml", "config.toml"), ("config.toml#prot", "config.toml#port")]
    {
        let remember = ["remember", "It is so", "--cite", typed];
        repo.refuses(&remember, 2, "citation_not_found");
        assert_has(&repo.run(&remember).stderr, &format!("did you mean {meant}?"));
    }
    repo.refuses(&["remember", "It is gone", "--absent", "config.toml"], 2, "not_absent");
}

#[test]
fn staleness_passes_down_dependencies_and_names_its_root() {
    let (repo, root) = Repo::with_port_claim();
    let middle = repo.remember("The proxy forwards there", &["--depends", &root]);
    let leaf = repo.remember("The probe uses the proxy", &["--depends", &middle]);
    assert_eq!(repo.status(&leaf), "holds");
    repo.refuses(&["confirm", &root, "--depends", &leaf], 2, "circular_dependency");

    repo.set_port(9090);
    let shown = repo.json(&["show", &leaf]);
    assert_eq!(shown["status"], "stale");
    let cause = format!("{}: config.toml#port was 8080, is now 9090", &root[..8]);
    assert_has(text(&shown["reasons"][0]), &cause);

    let corrected = repo.correct(&root, "The port is 9090", &[]);
    assert_eq!(repo.status(&leaf), "stale");
    assert_eq!(repo.json(&["confirm", &middle])["depends"], json!([corrected]));
    assert_eq!(repo.status(&leaf), "holds");

    repo.ok(&["retract", &corrected, "--reason", "no server"]);
    assert_eq!(repo.status(&leaf), "stale");
    repo.refuses(&["confirm", &middle], 1, "dependency_gone");
}

#[test]
fn a_correction_never_guesses_which_lines_to_cite() {
    let grew = [
        "PORT = 80\nDEBUG = no\nWORKERS = 4\nLOG = all\n",
        "PORT = any\nDEBUG = no\nTLS = yes\nWORKERS = 8\nLOG = all\n",
    ];
    let left = ["A = a\nRETRIES = 3\nB = b\n", "A = a\nimport json\nB = b\nRETRIES = 5\n"];
    for (cite, [before, after]) in [("s.py:2-3", grew), ("s.py:2", left)] {
        let repo = Repo::new();
        repo.write("s.py", before);
        let id = repo.remember("As it was", &["--cite", cite]);
        repo.write("s.py", after);
        repo.refuses(&["correct", &id, "As it is", "--reason", "edited"], 1, "cannot_recite");
    }
}

#[test]
fn an_edited_line_is_stale_although_another_takes_its_old_text() {
    let services =
        |web, db| format!("web:\n  replicas: {web}\n  tls: on\ndb:\n  replicas: {db}\n  tls: on\n");
    let repo = Repo::new();
    repo.write("d.yml", services(2, 1));
    let id = repo.remember("The database has one replica", &["--cite", "d.yml:5"]);
    repo.write("d.yml", services(1, 3));
    assert_eq!(repo.status(&id), "stale");
    repo.write("d.yml", "db:\n  tls: on\n  replicas: 1\n");
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn a_secret_put_where_a_claim_looks_reaches_no_reply_and_no_file() {
    let (repo, secret) = (Repo::new(), "Zq7".repeat(8));
    repo.write("c.yml", "a: 1\nnote: hi\nb: 2\n");
    repo.remember("There is a note", &["--cite", "c.yml:2"]);
    repo.write("c.yml", format!("a: 1\ntoken: {secret}\nb: 2\n"));
    // The cache passes over a file that has only just been written.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_has(&repo.ok(&["list"]), "not shown");
    for file in files_under(&repo.store()) {
        assert!(!String::from_utf8_lossy(&fs::read(file).unwrap()).contains(&secret));
    }
}

#[test]
fn a_correction_stops_citing_a_symbol_that_it_no_longer_names() {
    let repo = Repo::new();
    repo.write("m.py", "def a(): pass\ndef b(): pass\n");
    let id = repo.remember("The entry point is m.py::a", &[]);
    let reply = repo.json(&["correct", &id, "The entry point is m.py::b", "--reason", "renamed"]);
    assert_eq!(each(&reply["citations"], "cite"), ["m.py::b"]);
}

#[test]
fn frozen_citations_keep_their_context() {
    let repo = Repo::without_git();
    repo.copy_in(&fixture("context-1/log"), ".holo/log");
    let statuses = |condition: &str, route: &str| {
        repo.write("app.py", format!("if {condition}:\n    MAX_RETRIES = 3\n"));
        repo.write("routes.yaml", format!("- to: z\n  weight: 1.10\n- to: a\n  weight: {route}\n"));
        each(&repo.json(&["list"])["claims"], "status").join(" ")
    };
    assert_eq!(statuses("live", "1.10"), ["holds"; 6].join(" "));
    assert_eq!(statuses("not live", "1.1"), ["stale"; 6].join(" "));
}
