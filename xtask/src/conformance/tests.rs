//! The runner itself can fail.

use super::identity::Identity;
use super::receipts::Receipts;
use super::*;

fn failures(boundary: &dyn Boundary, rules: &Value) -> String {
    let manifest = serde_json::from_value(json!({"rules": rules})).unwrap();
    let (nowhere, ask) = (tempfile::tempdir().unwrap(), |input: &Value| Ok(boundary.answer(input)));
    grade(boundary, nowhere.path(), &manifest, &[], ask).unwrap().join("\n")
}

fn rule(cases: &[(&str, &Value)]) -> Value {
    let case =
        |&(text, expect)| json!({"name": "case", "input": {"recognize": text}, "expect": expect});
    json!([{"says": "rule", "cases": cases.iter().map(case).collect::<Vec<_>>()}])
}

#[test]
fn a_rule_needs_both_sides_and_the_right_answers() {
    let (yes, no) = (&json!({"ok": true}), &json!({"ok": false, "code": "not_canonical"}));
    let check = |cases| failures(&Identity, &rule(cases));
    let cases = [("{}", yes), ("{ }", no), ("{}", no)];
    assert_eq!(check(&cases[..2]), "");
    assert_eq!(check(&cases[..1]), r#"the rule "rule" needs a case that bites"#);
    assert_eq!(check(&cases[1..2]), r#"the rule "rule" needs a case that holds"#);
    assert!(check(&cases).ends_with(r#"answered {"ok":true}"#));
}

#[test]
fn a_boundary_without_cases_fails() {
    assert_eq!(failures(&Identity, &json!([])), "its manifest has no case");
}

#[test]
fn a_kind_without_a_ledger_fails_and_so_does_a_ledger_that_is_not_there() {
    let receipts = Receipts::new(&crate::root().join("schemas")).unwrap();
    let case =
        json!({"name": "pin", "input": {"ledger": "format-1/pin"}, "expect": {"reads": ["pin"]}});
    let failures = failures(&receipts, &json!([{"says": "rule", "cases": [case]}]));
    assert!(failures.contains("the kind claim has no frozen ledger"), "{failures}");
    assert!(!failures.contains("the kind pin"), "{failures}");
    assert!(failures.contains("pin could not run"), "{failures}");
}

#[test]
fn outside_vectors_must_exist_and_are_graded() {
    let vectors = tempfile::tempdir().unwrap();
    let (boundary, directory) = (Some(Name::Identity), vectors.path().into());
    let options = Options { boundary, vectors: Some(directory), ..Options::default() };
    let outcome = || run(crate::root(), &options).map_err(|error| error.to_string());
    let numbers = |lines| fs_err::write(vectors.path().join("jcs/es6.txt"), lines).unwrap();
    fs_err::create_dir_all(vectors.path().join("jcs/input")).unwrap();
    assert!(outcome().unwrap_err().contains("holds no vectors"));
    numbers("3ff8000000000000,1.5\n4340000000000000,9007199254740992\n");
    assert_eq!(outcome(), Ok(()));
    numbers("3ff8000000000000,1.25\n");
    assert!(outcome().unwrap_err().contains("es6.txt:1"));
}

#[test]
fn a_status_or_a_kind_of_receipt_without_its_cases_fails() {
    let case = json!({"name": "", "input": {}, "expect": {"ok": true, "status": "holds"}});
    let rules = json!([{"says": "rule", "cases": [case]}]);
    let statuses = failures(&status::Statuses, &rules);
    assert!(statuses.contains("no case has the status pending"), "{statuses}");
    assert!(!statuses.contains("the status holds"), "{statuses}");
    assert!(failures(&receipt_kinds::ReceiptKinds, &rules).contains("a reopen-receipt needs"));
}

#[test]
fn the_server_reports_a_case_that_it_cannot_run_and_goes_on() {
    let requests = [
        json!(protocol::Greeting::ours()),
        json!({"boundary": "claims", "id": 1, "input": {"ledger": "format-1/claim"}}),
        json!({"boundary": "handoff", "id": 2, "input": {
            "ledger": {}, "handoff": {}, "files": {"../outside": ""}, "strict": false,
        }}),
        json!({"boundary": "identity", "id": 3, "input": {"recognize": "{}"}}),
    ];
    let (input, mut output) = (requests.map(|request| request.to_string()).join("\n"), Vec::new());
    protocol::serve(crate::root(), input.as_bytes(), &mut output).unwrap();
    let replies = serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap);
    let replies: Vec<Value> = replies.collect();
    assert!(replies[1]["error"].as_str().unwrap().contains("expected a map"));
    assert_eq!(replies[2], json!({"id": 2, "error": r#""../outside" is not a file's name"#}));
    assert_eq!(replies[3], json!({"id": 3, "answer": {"ok": true}}));
}
