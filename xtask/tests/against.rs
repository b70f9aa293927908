//! `conformance --against` passes an implementation that is right, and says how one is wrong.
#![cfg(unix)]

use std::process::Command;

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");
const GREET: &str =
    r#"read -r line; echo '{"protocol": "holo-conformance/1", "boundaries": ["seals"]}'"#;

/// Whether it passed, and all that it printed.
fn conformance(arguments: &[&str]) -> (bool, String) {
    let output = Command::new(XTASK).arg("conformance").args(arguments).output();
    let output = output.expect("xtask starts");
    let printed = [output.stdout, output.stderr].concat();
    (output.status.success(), String::from_utf8_lossy(&printed).into_owned())
}

#[track_caller]
fn fails(script: &str, arguments: &[&str], saying: &[&str]) {
    let command = shell_words::join(["sh", "-c", script]);
    let (passed, printed) = conformance(&[&["--against", &command], arguments].concat());
    assert!(!passed && saying.iter().all(|words| printed.contains(words)), "{printed}");
}

/// Covers seals, and gives every case the same `outcome`.
fn always(outcome: &str) -> String {
    format!(r#"{GREET}; while read -r line; do n=$((n+1)); echo '{{"id": '$n', {outcome}}}'; done"#)
}

#[test]
fn our_own_server_gets_the_same_table() {
    let server = shell_words::join([XTASK, "conformance", "--serve"]);
    let (passed, table) = conformance(&["--against", &server, "--timeout", "600"]);
    assert!(passed, "{table}");
    assert_eq!(table, conformance(&[]).1);
}

#[test]
fn a_wrong_answer_is_shown_beside_the_right_one() {
    let saying = ["permits         not covered", "seals: rolled-back (", r#"answered {"ok":true}"#];
    fails(&always(r#""answer": {"ok": true}"#), &[], &saying);
}

#[test]
fn an_error_fails_its_case_and_the_run_goes_on() {
    let saying = [r#"untouched could not run: "not yet""#, "rolled-back could not run"];
    fails(&always(r#""error": "not yet""#), &[], &saying);
}

#[test]
fn covering_nothing_that_was_asked_for_is_no_pass() {
    fails(GREET, &["chain"], &["covers none of chain"]);
}

#[test]
fn silence_times_out() {
    fails("exec sleep 600", &["--timeout", "1"], &["gave no reply in 1s"]);
}

#[test]
fn a_death_names_the_case_and_the_status() {
    let saying = ["seals: untouched: the implementation ended without replying (exit status: 7)"];
    fails(&format!("{GREET}; read -r line; exit 7"), &[], &saying);
}

#[test]
fn anything_outside_the_protocol_stops_the_run() {
    let then = |reply: &str| format!("{GREET}; read -r line; echo '{reply}'");
    fails(&then("starting up"), &[], &[r#"wrote "starting up", which is not a reply"#]);
    fails(&then(r#"{"id": 1}"#), &[], &["not a reply"]);
    fails(&then(r#"{"id": 9, "answer": {}}"#), &[], &["answered request 1 as 9"]);
    fails(&GREET.replace("/1", "/2"), &[], &[r#"it speaks "holo-conformance/2""#]);
    fails(&GREET.replace("seals", "seal"), &[], &["unknown variant `seal`"]);
    fails("read -r line; head -c 2000000 /dev/zero", &[], &["over the limit"]);
    let (passed, printed) = conformance(&["--against", "./no-such-program"]);
    assert!(!passed && printed.contains("cannot start ./no-such-program"), "{printed}");
}
