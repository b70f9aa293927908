//! Bad input gets an error that names the cause, and writes nothing.

use crate::support::{Repo, assert_has, assert_lacks};

/// Put together here, so that no scanner takes this file for a leak.
fn token() -> String {
    format!("ghp_{}", "a1B2c3".repeat(6))
}

#[test]
fn limits_are_named_and_can_be_reached() {
    let repo = Repo::new();
    let longest = "x".repeat(64 << 10);
    assert_has(&repo.refuses(&["remember", &format!("{longest}x")], 2, "too_large"), "64 KiB");
    assert_has(&repo.pipe(&["remember", "-"], longest.repeat(40)).exits(2).stderr, "64 KiB");
    repo.pipe(&["remember", "-"], longest + "\n").exits(0);

    let flags: Vec<_> = (0..65).map(|n| format!("--absent=file{n}")).collect();
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    assert_has(&repo.refuses(&[&["remember", "x"], &flags[..]].concat(), 2, "too_large"), "64");
    repo.remember("Well cited", &flags[1..]);

    std::fs::File::create(repo.path("big")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_has(&repo.refuses(&["remember", "x", "--cite", "big"], 2, "file_too_large"), "64 MiB");
}

#[test]
fn text_must_say_something_in_a_known_encoding() {
    let repo = Repo::new();
    repo.refuses(&["remember", " \n"], 2, "empty");
    let latin = repo.pipe(&["--json", "remember", "-"], b"caf\xe9").exits(2);
    assert_eq!(latin.json()["error"]["code"], "invalid_utf8");
    assert_eq!(repo.log(), "");

    let saved = "\u{feff}café\r\nau lait\r\n";
    let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.as_bytes(), &utf16] {
        assert_eq!(repo.pipe(&["--json", "remember", "-"], bytes).json()["text"], "café\nau lait");
    }
    assert_eq!(repo.json(&["remember", "--force is banned"])["text"], "--force is banned");
}

#[test]
fn json_is_read_strictly() {
    let repo = Repo::new();
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(70), "]".repeat(70));
    for (json, code) in [
        (r#"{"a":1,"a":2}"#, "duplicate_key"),
        (r#"{"a":9007199254740993}"#, "unsafe_integer"),
        (&deep, "too_deep"),
        (&" ".repeat(2 << 20), "too_large"),
    ] {
        repo.write("summary.json", json);
        repo.refuses(&["contradict", "--check", "summary.json"], 2, code);
    }
}

#[test]
fn a_credential_is_refused_wherever_it_is_and_not_repeated() {
    let (repo, id) = Repo::with_port_claim();
    let (token, question) = (token(), repo.id(&["ask", "Which key?"]));
    repo.write("ci.toml", format!("key = \"{token}\"\n"));
    for command in [
        &["remember", &token][..],
        &["remember", "The key", "--cite", "ci.toml#key"],
        &["remember", "The key", "--cite", "ci.toml:1"],
        &["remember", "It logs in", "--check", &format!("login {token}")],
        &["correct", &id, "Other", "--reason", &token],
        &["retract", &id, "--reason", &token],
        &["erase", &id, "--yes", "--reason", &token],
        &["answer", &question, &token],
        &["handoff", "--objective", "Ship", "--done", &token],
    ] {
        assert_lacks(&repo.refuses(command, 2, "credential"), &token);
    }
    repo.remember("The file with the key", &["--cite", "ci.toml"]);
    repo.write("config.toml", format!("port = \"{token}\"\n"));
    assert_lacks(&(repo.ok(&["resume", "--json"]) + &repo.log()), &token);
    repo.remember(&token, &["--allow-credential"]);
}

#[test]
fn a_citation_cannot_leave_the_workspace() {
    let repo = Repo::new();
    let outside = repo.path("../outside.txt");
    repo.write(&outside, "private\n");
    for path in ["../outside.txt", outside.to_str().unwrap()] {
        repo.refuses(&["remember", "x", "--cite", path], 2, "outside_workspace");
    }
    repo.refuses(&["remember", "x", "--cite", ".git/config"], 2, "reserved_path");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside, repo.path("link")).unwrap();
        repo.refuses(&["remember", "x", "--cite", "link"], 2, "outside_workspace");
    }
}

#[test]
fn an_id_must_name_exactly_one_entry() {
    let repo = Repo::new();
    // Of seventeen ids, two start with the same digit.
    let mut ids: Vec<_> = (0..17).map(|n| repo.remember(&format!("n{n}"), &[])).collect();
    ids.sort();
    let twins = ids.windows(2).find(|pair| pair[0][..1] == pair[1][..1]).unwrap();
    assert_has(&repo.refuses(&["show", &twins[0][..1]], 2, "ambiguous_id"), &twins[0][..12]);
    assert_eq!(repo.id(&["show", &ids[0][..12].to_uppercase()]), ids[0]);
    for unknown in ["ffffffffffff", "%", "é", &"0".repeat(65)] {
        repo.refuses(&["show", unknown], 2, "unknown_id");
    }
}

#[test]
fn an_error_is_a_document_for_scripts_and_has_a_hint_for_people() {
    let repo = Repo::new();
    for usage in [&["remembr"][..], &["remember"], &["remember", "--agian"], &["list", "--limit=x"]]
    {
        repo.refuses(usage, 2, "usage");
    }
    repo.refuses(&["-C", "nowhere", "list"], 2, "unreadable_input");
    let run = repo.run(&["show", "abc"]).exits(2);
    assert_eq!(run.stdout, "");
    assert_has(&run.stderr, "error: no entry has an id that starts with \"abc\"\nhint: ");
    let unwritable = ["handoff", "--objective", "Ship", "--out", "nowhere/handoff.json"];
    assert_eq!(repo.json_exiting(3, &unwritable)["error"]["code"], "io");
}

#[test]
fn a_usage_error_repeats_no_password() {
    let run = Repo::new().run(&["init", "postgres://agent:swordfish@127.0.0.1/memory"]).exits(2);
    assert_has(&run.stderr, "unexpected argument");
    assert_lacks(&run.stderr, "swordfish");
}

#[test]
fn no_output_replaces_a_private_key() {
    let repo = Repo::new();
    repo.ok(&["key", "new", "key", "--no-passphrase"]);
    let key = repo.read("key");
    repo.run(&["export", "--out", "key"]).exits(2);
    repo.run(&["handoff", "--objective", "Go on", "--out", "key"]).exits(2);
    assert_eq!(repo.read("key"), key);
}
