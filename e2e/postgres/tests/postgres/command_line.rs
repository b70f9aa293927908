//! The real `holo`, named by `HOLO`, with `--store postgres://…`.

use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use throwaway_postgres::PASSWORD;

use crate::fleet::Fleet;

/// Runs holo as the user `home`. Returns its exit status and its JSON, which holds no password.
fn holo(fleet: &Fleet, home: &str, store: &str, args: &[&str]) -> (i32, Value) {
    let work = fleet.dir().join("work");
    fs::create_dir_all(&work).expect("a workspace");
    let mut command = Command::new(env::var_os("HOLO").expect("HOLO names the binary"));
    command.current_dir(work).env_clear().env("PATH", env::var_os("PATH").unwrap_or_default());
    command.env("HOME", fleet.dir().join(home)).env("HOLO_STORE", store);
    let output = command.arg("--json").args(args).output().expect("it runs");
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
