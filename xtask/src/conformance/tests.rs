//! The runner itself can fail.

use serde_json::json;

use super::identity::Identity;
use super::receipts::Receipts;
use super::*;

fn failures(boundary: &dyn Boundary, rules: &Value) -> String {
    let manifest = serde_json::from_value(json!({"rules": rules})).unwrap();
    grade(boundary, &manifest, &[]).failures.join("\n")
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
    let nowhere = tempfile::tempdir().unwrap();
    let receipts = Receipts::new(nowhere.path().into(), &crate::root().join("schemas")).unwrap();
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
    let options = Options { boundary: Some(Name::Identity), vectors: Some(vectors.path().into()) };
    let outcome = || run(crate::root(), &options).map_err(|error| error.to_string());
    let numbers = |lines| fs_err::write(vectors.path().join("jcs/es6.txt"), lines).unwrap();
    fs_err::create_dir_all(vectors.path().join("jcs/input")).unwrap();
    assert!(outcome().unwrap_err().contains("holds no vectors"));
    numbers("3ff8000000000000,1.5\n4340000000000000,9007199254740992\n");
    assert_eq!(outcome(), Ok(()));
    numbers("3ff8000000000000,1.25\n");
    assert!(outcome().unwrap_err().contains("es6.txt:1"));
}
