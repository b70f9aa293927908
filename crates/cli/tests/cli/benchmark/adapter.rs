//! The protocol of `holo benchmark run`, spoken by shell scripts.

use serde_json::{Value, json};

use crate::support::{Repo, assert_has};

/// Logs what it is asked, recalls nothing, and blocks everything.
const BLOCKER: &str = r#"
echo start >>asked
while read -r line; do
  printf '%s\n' "$line" >>asked
  case $line in
    *'"op":"recall"'*) echo '{"current": [" "], "uncertain": [], "replaced": []}' ;;
    *'"op":"resume"'*) printf '\r\n{"decision": "BLOCK"}\r\n' ;;
    *) echo '{}' ;;
  esac
done
echo end >>asked"#;

#[test]
fn an_adapter_is_restarted_before_it_is_asked_and_is_scored_on_what_it_says() {
    let repo = Repo::without_git();
    let report =
        repo.json(&["benchmark", "run", "--name=mine", "--out=.", "--", "sh", "-c", BLOCKER]);
    let system = &report["systems"][0];
    assert_eq!([&system["stale_handoff"], &system["fresh_handoff"]], ["BLOCK", "BLOCK"]);
    assert_eq!(system["situations"][0], json!({"name": "never changed", "right": 0, "of": 10}));

    let op =
        |line: &str| serde_json::from_str(line).map_or(line.into(), |it: Value| it["op"].clone());
    let asked: Vec<Value> = repo.read("asked").lines().map(op).collect();
    assert_eq!(asked[..2], ["start", "open"]);
    let last = ["handoff", "end", "start", "open", "recall", "resume", "resume", "end"];
    assert_eq!(asked[asked.len() - last.len()..], last);

    let result =
        repo.json_exiting(1, &["benchmark", "continuity", "--condition=mine.condition.json"]);
    assert_eq!(result["result_hash"], system["result_hash"]);
}

#[test]
fn a_broken_adapter_gets_an_error_and_no_score() {
    let repo = Repo::without_git();
    for (script, timeout, cause) in [
        ("exit 0", "60", "ended without a reply"),
        ("read line; echo ready", "60", "cannot be read"),
        (r#"read line; echo '{"error": "no disk"}'"#, "60", "no disk"),
        ("while read line; do echo {}; done", "60", "missing field `current`"),
        ("exec cat /dev/zero", "60", "limit of 1 MiB"),
        ("exec sleep 600", "100ms", "did not reply within"),
    ] {
        let args = ["benchmark", "run", "--timeout", timeout, "--", "sh", "-c", script];
        assert_has(&repo.refuses(&args, 3, "adapter_failed"), cause);
    }
    repo.refuses(&["benchmark", "run", "--", "./absent"], 2, "adapter_not_run");
    for name in ["--name=../up", "--name=holo"] {
        repo.refuses(&["benchmark", "run", name, "--", "true"], 2, "usage");
    }
}
