//! `holo budget demo` and `holo budget replay`.

use serde_json::json;

use crate::support::{Repo, assert_has, assert_lacks, items};

const REPLAY: &[&str] = &["budget", "replay", "trace.jsonl"];
const SAMPLE: &str = include_str!("../../../../fixtures/budget/sample.jsonl");

fn with_trace(trace: impl AsRef<[u8]>) -> Repo {
    let repo = Repo::without_git();
    repo.write("trace.jsonl", trace);
    repo
}

#[test]
fn the_six_demonstrations_pass_without_a_store() {
    let repo = Repo::without_git();
    assert!(repo.ok(&["budget", "demo"]).ends_with("SMOKE PATH OK\n"));
    let report = repo.json(&["budget", "demo"]);
    assert_eq!((&report["ok"], items(&report["demos"]).len()), (&json!(true), 6));
}

#[test]
fn a_trace_matches_however_it_was_saved() {
    let windows = format!("\u{feff}\r\n{}", SAMPLE.replace('\n', "\r\n\r\n").trim_end());
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for trace in [SAMPLE.as_bytes(), windows.as_bytes(), &utf16] {
        assert_eq!(with_trace(trace).json(REPLAY), json!({"mismatches": [], "scenarios": 2}));
    }
    let piped = Repo::without_git().pipe(&["budget", "replay", "-"], SAMPLE).exits(0);
    assert_eq!(piped.stdout, "2 scenarios, 0 mismatches\n");
}

#[test]
fn a_wrong_expectation_is_located() {
    let repo = with_trace(SAMPLE.replace(r#""bar":0.95"#, r#""bar":0.9499"#));
    let mismatch = json!({
        "actual": 0.95, "at": "steps[1].expect.bar", "expected": 0.9499, "scenario": "next-day"
    });
    assert_eq!(repo.json_exiting(1, REPLAY)["mismatches"], json!([mismatch]));
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let trace = r#"{"format":"budget-trace/1","name":"a\u001b[2J\nb","steps":[]}"#;
    let printed = with_trace(trace).run(REPLAY).exits(1).stdout;
    assert_lacks(&printed, "\u{1b}");
    assert_eq!(printed.lines().count(), 2, "{printed}");
}

#[test]
fn bad_input_names_its_line_and_cause() {
    for (trace, code, cause) in [
        ("\n".into(), "empty", "holds no scenario"),
        (format!("{SAMPLE}{{"), "invalid_json", "line 3"),
        (SAMPLE.replace("trace/1", "trace/2"), "wrong_shape", "budget-trace/2"),
        (SAMPLE.replace(r#""stakes":0.5"#, r#""stakes":7"#), "wrong_shape", "7 is not a number"),
        (SAMPLE.replace(r#""budget":1"#, r#""bugdet":1"#), "wrong_shape", "bugdet"),
        (SAMPLE.replace(r#""budget":1"#, r#""budget":0"#), "invalid_policy", "at least 1"),
        ("x".repeat((1 << 20) + 1), "too_large", "1 MiB"),
    ] {
        let error = &with_trace(trace).json_exiting(2, REPLAY)["error"];
        assert_eq!(error["code"], code, "{error}");
        assert_has(&error["message"].to_string(), cause);
    }
}
