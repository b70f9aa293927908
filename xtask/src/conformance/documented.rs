//! What the docs say of the cases and of the protocol is so.

use serde_json::Value;

use super::{Manifest, Name, protocol};

#[test]
fn every_case_that_the_audit_names_exists() {
    let page = page();
    let (_, audit) = page.split_once("\n## What each boundary checks").expect("the audit");
    let entries: Vec<_> = audit.split("\n### ").skip(1).collect();
    assert!(!entries.is_empty());
    for entry in entries {
        let boundary = entry.lines().next().unwrap();
        let name: Name = serde_json::from_value(boundary.into()).unwrap();
        let manifest = Manifest::read(&crate::root().join("fixtures"), name).unwrap();
        let (_, named) = entry.split_once("**Cases:**").expect("each entry names cases");
        for case in named.split('`').skip(1).step_by(2) {
            assert!(
                manifest.cases().any(|known| known.name == case),
                "{boundary} has no case {case}"
            );
        }
    }
}

#[test]
fn holo_answers_the_example_exchange_as_shown() {
    let page = page();
    let side = |mark| page.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
    let mut output = Vec::new();
    protocol::serve(crate::root(), side("> ").join("\n").as_bytes(), &mut output).unwrap();

    // The greetings differ, as holo covers more than the example does.
    let replies = |lines: &str| -> Vec<Value> {
        lines.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let shown = replies(&side("< ").join("\n"));
    assert!(!shown.is_empty());
    assert_eq!(replies(str::from_utf8(&output).unwrap()), shown);
}

fn page() -> String {
    fs_err::read_to_string(crate::root().join("docs/reference/conformance.md")).unwrap()
}
