//! The real `holo`, named by `HOLO`, with `--store postgres://…`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use holo_postgres::throwaway::PASSWORD;
use serde_json::Value;

use crate::fleet::Fleet;

/// Runs holo as the user `home`. Returns its exit status and its JSON, which holds no password.
fn holo(fleet: &Fleet, home: &str, store: &str, args: &[&str]) -> (i32, Value) {
    piped(fleet, home, store, args, "")
}

/// The same, with `input` on standard input.
fn piped(fleet: &Fleet, home: &str, store: &str, args: &[&str], input: &str) -> (i32, Value) {
    let work = fleet.dir().join("work");
    fs::create_dir_all(&work).expect("a workspace");
    let (reader, mut writer) = io::pipe().expect("a pipe");
    writer.write_all(input.as_bytes()).expect("a short input fits");
    drop(writer);
    let holo = PathBuf::from(env::var_os("HOLO").expect("HOLO names the binary"));
    // Where it is not on the PATH, `setup` makes a copy of it.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(
        holo.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path)),
    );
    let mut command = Command::new(holo);
    command.current_dir(work).env_clear().env("PATH", path.expect("a PATH"));
    command.env("HOME", fleet.dir().join(home)).env("HOLO_STORE", store);
    let output = command.arg("--json").args(args).stdin(reader).output().expect("it runs");
    let printed =
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(!printed.contains(PASSWORD), "{args:?}: {printed}");
    (
        output.status.code().expect("it exits"),
        serde_json::from_slice(&output.stdout).unwrap_or_default(),
    )
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_daily_commands_work_and_no_password_is_kept_or_shown() {
    let fleet = Fleet::on_postgres();
    let url = fleet.server().url();
    let run = |args: &[&str]| holo(&fleet, "one", &url, args);
    let refusal = |(exit, reply): (i32, Value)| (exit, reply["error"]["code"].clone());

    assert_eq!(refusal(run(&["list"])), (2, "no_store".into()));
    assert_eq!(run(&["init"]).1["store"], url.replace(&format!(":{PASSWORD}"), ""));
    for args in [
        &["remember", "The fleet shares this"][..],
        &["handoff", "--objective", "Carry on"],
        &["setup", "claude-code"],
        &["health"],
        &["index"],
        &["verify"],
        &["repair"],
    ] {
        assert_eq!(run(args).0, 0, "{args:?}");
    }
    run(&["doctor"]);
    assert_eq!(
        holo(&fleet, "two", &url, &["resume"]).1["usable"][0]["text"],
        "The fleet shares this"
    );
    assert_eq!(refusal(run(&["remember", "Mine", "--private"])), (2, "no_private_log".into()));
    assert_eq!(refusal(run(&["remember", &url])), (2, "credential".into()));

    let other = |url: String| refusal(holo(&fleet, "one", &url, &["list"]));
    assert_eq!(other(format!("{url}?ledger=other")), (2, "no_store".into()));
    assert_eq!(other(url.replace(PASSWORD, &format!("{PASSWORD}x"))), (3, "unavailable".into()));
    assert_eq!(other(url.replace("postgres://", "mysql://")), (2, "invalid_url".into()));
    assert!(!fleet.everything().contains(PASSWORD));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_conversation_stays_on_its_host_and_an_erasure_elsewhere_ends_it() {
    let fleet = Fleet::on_postgres();
    let url = fleet.server().url();
    let run = |home, args: &[&str]| holo(&fleet, home, &url, args).1;
    run("one", &["init"]);
    let claim = run("two", &["remember", "The gateway listens on 8080"]);

    let ask = ["chat", "--model-command=echo On 8080"];
    assert_eq!(piped(&fleet, "one", &url, &ask, "Where does the gateway listen?").0, 0);
    let turns = |home| run(home, &["chat", "--history"])["turns"].as_array().cloned();
    assert_eq!(turns("one").unwrap()[0]["sources"][0]["id"], claim["id"]);
    assert_eq!(turns("two").unwrap_or_default().len(), 0);
    assert_eq!(fleet.server().sql("SELECT count(*) FROM holo_log").unwrap(), "1");

    run("two", &["erase", claim["id"].as_str().unwrap(), "--reason=private", "--yes"]);
    assert_eq!(turns("one").unwrap_or_default().len(), 0);
    assert!(!fleet.everything().contains("gateway"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sync_moves_a_ledger_in_and_out_with_the_same_ids() {
    let fleet = Fleet::on_postgres();
    let url = fleet.server().url();
    let [first, second] = ["first", "second"].map(|it| fleet.dir().join(it).display().to_string());
    let run = |store: &str, args: &[&str]| {
        let (exit, reply) = holo(&fleet, "one", store, args);
        assert_eq!(exit, 0, "{args:?}: {reply}");
        reply
    };
    run(&first, &["init"]);
    let id = run(&first, &["remember", "The codeword is marzipan"])["id"].clone();
    run(&first, &["remember", "Only mine", "--private"]);
    assert_eq!(run(&first, &["sync", &url])["sent"], 1);
    run(&url, &["remember", "Written in the database"]);
    assert_eq!(run(&second, &["sync", &url])["received"], 2);
    assert_eq!(run(&second, &["list"]), run(&url, &["list"]));

    run(&second, &["erase", id.as_str().expect("an id"), "--reason", "a leak", "--yes"]);
    run(&url, &["sync", &second]);
    assert_eq!(run(&first, &["sync", &url])["held"][0], id, "its author's copy waits");
    run(&first, &["sync", &url, "--accept-erasures"]);
    assert_eq!(run(&first, &["verify"])["head"], run(&url, &["verify"])["head"]);
    let everything = fleet.everything();
    assert!(!everything.contains("marzipan") && !everything.contains(PASSWORD));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn of_twenty_hosts_that_redeem_one_permit_one_runs() {
    let fleet = Fleet::on_postgres();
    let (url, effect) = (fleet.server().url(), ["--", "sh", "-c", "echo ran >> effects"]);
    let redeem = |home: &str, url: &str| {
        holo(&fleet, home, url, &["trust", "add", "key.pub"]);
        holo(&fleet, home, url, &[&["run", "--permit", "permit"][..], &effect].concat())
    };
    for args in [
        &["init"][..],
        &["key", "new", "key", "--no-passphrase"],
        &["trust", "add", "key.pub"],
        &[&["permit", "issue", "--key", "key", "--out", "permit"][..], &effect].concat(),
    ] {
        assert_eq!(holo(&fleet, "issuer", &url, args).0, 0, "{args:?}");
    }

    fleet.server().sql("CREATE DATABASE restored TEMPLATE postgres").expect("a copy");
    let restored = format!("{}restored", url.trim_end_matches("postgres"));
    assert_eq!(redeem("elsewhere", &restored).1["error"]["code"], "wrong_store");

    let outcomes = fleet.race(20, |n, _| redeem(&format!("host-{n}"), &url));
    assert_eq!(outcomes.iter().filter(|(_, reply)| reply["error"]["code"] == "used").count(), 19);
    assert_eq!(fs::read_to_string(fleet.dir().join("work/effects")).expect("an effect"), "ran\n");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_guard_holds_however_the_database_is_reached() {
    let fleet = Fleet::on_postgres();
    let url = fleet.server().url();
    let (respelled, other) = (url.replace("127.0.0.1", "localhost"), format!("{url}?ledger=other"));
    let run = |url: &str, args: &[&str]| holo(&fleet, "one", url, args);
    for url in [&url, &other] {
        run(url, &["init"]);
    }
    run(&url, &["guard", "add", "remember"]);

    assert_eq!(run(&respelled, &["remember", "Unasked"]).1["error"]["code"], "proposed");
    assert_eq!(run(&other, &["remember", "Unguarded"]).0, 0);
    assert_eq!(run(&respelled, &["guard", "remove", "remember"]).0, 0);
    assert_eq!(run(&url, &["remember", "Free again"]).0, 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sync_tells_the_ledgers_of_one_database_apart() {
    let fleet = Fleet::on_postgres();
    let (url, files) = (fleet.server().url(), fleet.dir().join("files").display().to_string());
    let run = |args: &[&str]| holo(&fleet, "one", &files, args).1;
    let other = format!("{url}?ledger=other");
    run(&["sync", &url]);
    run(&["remember", "Not for everybody"]);

    assert_eq!(run(&["sync", "--background", &other])["sent"], 0);
    assert_eq!(
        run(&["sync", &other])["first_push"]["to"],
        other.replace(&format!(":{PASSWORD}"), "")
    );
    let refusal = run(&["sync", &other.replace(PASSWORD, "wrong")]);
    assert!(refusal.to_string().contains("authentication failed"), "{refusal}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_frozen_table_opens_and_takes_a_write() {
    let fleet = Fleet::on_postgres();
    let dump = include_str!("../../../../fixtures/work-1/table.sql");
    fleet.server().sql(&format!("DROP TABLE IF EXISTS holo_log; {dump}")).unwrap();
    let run = |args: &[&str]| holo(&fleet, "one", &fleet.server().url(), args);
    assert_eq!(run(&["show", "dea0ec39"]).1["text"], "Deploys freeze on Thursdays");
    assert_eq!(run(&["show", "e2b9bdd5"]).1["status"], "erased");
    assert_eq!(run(&["remember", "It goes on"]).0, 0);
    let (exit, verified) = run(&["verify"]);
    assert_eq!((exit, &verified["entries"]), (0, &6.into()));
}
