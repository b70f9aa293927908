//! Tests each rule of each receipt with one case that passes and one that fails.

use std::collections::BTreeMap;

use holo_identity::{Digest, to_canonical};
use holo_receipts::receipt::{
    Artifact, BlockEdit, Build, Checkout, Ending, Fault, Kind, Operation, Output, Respondent, Run,
    StoreCheck, Transformation, Transition,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::*;
use crate::episode::tests::{reopened, settled};

pub(crate) fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

pub(crate) fn code<T>(result: Result<T, ReceiptError>) -> &'static str {
    result.map_or_else(|error| error.code().as_str(), |_| "ok")
}

fn edit() -> Receipt<Transformation> {
    transform("a\nport = 8080\nz\n", "8080", "9090", None).unwrap()
}

fn run(exit: u32) -> Run {
    let silence = Output { bytes: 0, digest: Digest::of(b"") };
    Run {
        argv: vec!["make".into()],
        directory: String::new(),
        ending: Ending::Exit(exit),
        finished: at(2),
        started: at(1),
        stderr: silence.clone(),
        stdout: silence,
    }
}

fn checkout(commit: &str, tree: &str) -> Checkout {
    let (commit, commit_tree) = (Some(commit.repeat(40)), Some("0".repeat(40)));
    Checkout { commit, commit_tree, submodules: BTreeMap::new(), tree: tree.repeat(40) }
}

fn ran(exit: u32, tree: &str) -> Receipt<Transition> {
    transition(checkout("a", tree), run(exit), checkout("a", tree), None, None).unwrap()
}

fn block_edit() -> BlockEdit {
    BlockEdit {
        agent_id: "agent-1".into(),
        block_id: "block-1".into(),
        label: "human".into(),
        operation: Operation::Replace,
        prior: Digest::of(b"Likes tea"),
        source: "call-1".into(),
        time: at(1),
        value: "Likes coffee".into(),
    }
}

fn build() -> Build {
    Build {
        artifact: Artifact { digest: Digest::of(b"app"), name: "app".into() },
        builder: "urn:example:ci".into(),
        source: "git+https://example.com/app".into(),
    }
}

fn one_of_each() -> [Verified; 8] {
    [
        edit().into(),
        validate(&edit(), run(0), edit().result_digest).unwrap().into(),
        ran(1, "0").into(),
        settled().into(),
        reopened().into(),
        propose(block_edit(), "Likes tea").unwrap().into(),
        provenance(build(), &ran(0, "0")).unwrap().into(),
        observe(Respondent::Command("cat".into()), Digest::of(b""), None, "Yes".into())
            .unwrap()
            .into(),
    ]
}

/// Gives every receipt in `value`, innermost first, the id that its content now has.
fn rehash(value: &mut Value) {
    let Some(object) = value.as_object_mut() else { return };
    object.values_mut().for_each(rehash);
    if object.contains_key("accepted") {
        object.remove("id");
        let id = Digest::of(&to_canonical(object).unwrap());
        object.insert("id".into(), json!(id));
    }
}

fn forged(receipt: &Verified, pointer: &str, value: Value) -> &'static str {
    let mut document = json!(receipt);
    let (parent, field) = pointer.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap()[field] = value;
    rehash(&mut document);
    code(verify(document.to_string().as_bytes()))
}

#[test]
fn every_kind_verifies_however_it_is_spaced_and_is_closed() {
    assert_eq!(one_of_each().each_ref().map(Verified::kind), Kind::ALL);
    for receipt in one_of_each() {
        assert_eq!(verify(&serde_json::to_vec_pretty(&receipt).unwrap()).unwrap(), receipt);
        assert_eq!(forged(&receipt, "/accepted", json!(false)), "ok");
        for mark in ["/accepted", "/truth_claimed", "/write_authority", "/execution_authority"] {
            assert_eq!(forged(&receipt, mark, json!(true)), "wrong_shape");
        }
        assert_eq!(forged(&receipt, "/approval", json!("yes")), "wrong_shape");
        assert_eq!(forged(&receipt, "/body/approval", json!("yes")), "wrong_shape");
        assert_eq!(forged(&receipt, "/version", json!(2)), "newer_format");
        assert_eq!(forged(&receipt, "/type", json!("permit")), "not_a_receipt");
    }
}

#[test]
fn an_edited_body_fails_with_its_old_id_and_with_a_fresh_one() {
    let [edit, validator, failure, certificate, reopen, proposal, provenance, observer] =
        one_of_each();
    let text = json!(edit).to_string().replace("port", "part");
    assert_eq!(code(verify(text.as_bytes())), "altered");

    let other = json!(Digest::of(b"other"));
    let statement = "/body/statement/predicate/buildDefinition";
    for (receipt, pointer, value) in [
        (&edit, "/body/result", json!("port = 1")),
        (&observer, "/body/reply", json!("No")),
        (&edit, "/body/diff", json!("")),
        (&validator, "/body/transformation/body/replace", json!("1")),
        (&failure, "/body/passed", json!(true)),
        (&failure, "/body/faults", json!([])),
        (&certificate, "/body/measures/coverage", json!(99)),
        (&certificate, "/body/contract/min_snapshots", json!(9)),
        (&certificate, "/body/snapshots/1/readings/a/value/digest", other),
        (&reopen, "/body/comparison/changed", json!(["a", "b"])),
        (&reopen, "/body/certificate/body/measures/stable", json!(7)),
        (&proposal, "/body/edit/block_id", json!("block-2")),
        (&provenance, "/body/statement/subject/0/name", json!("other")),
        (&provenance, &format!("{statement}/externalParameters/argv"), json!(["true"])),
    ] {
        assert_eq!(forged(receipt, pointer, value), "inconsistent", "{pointer}");
    }
    assert_eq!(forged(&edit, "/body/path", Value::Null), "wrong_shape");
    assert_eq!(forged(&validator, "/body/run/ending", json!({"exit": 1})), "rejected");
    let label = json!("validator-receipt");
    assert_eq!(forged(&validator, "/body/transformation/type", label), "wrong_receipt");
}

#[test]
fn an_edit_is_exact_or_refused() {
    assert_eq!(edit().diff, "@@ -2,1 +2,1 @@\n-port = 8080\n+port = 9090\n");
    assert_eq!(transform("a\nb\n", "b\n", "", None).unwrap().diff, "@@ -2,1 +1,0 @@\n-b\n");
    let refusal = |source, find, replace| code(transform(source, find, replace, None));
    assert_eq!(refusal("abc", "", "x"), "empty");
    assert_eq!(refusal("abc", "x", "y"), "no_match");
    assert_eq!(refusal("aba", "a", "y"), "several_matches");
    assert_eq!(refusal("ééé", "éé", "y"), "several_matches");
    assert_eq!(refusal("abc", "b", "b"), "no_change");
    assert_eq!(refusal(&("a".repeat(MAX_RECEIPT_BYTES) + "b"), "b", "c"), "too_large");
}

#[test]
fn a_validator_must_accept_the_result_itself() {
    assert_eq!(code(validate(&edit(), run(1), edit().result_digest)), "rejected");
    assert_eq!(code(validate(&edit(), run(0), edit().source_digest)), "other_text");
    let backwards = Run { finished: at(0), ..run(0) };
    assert_eq!(code(validate(&edit(), backwards, edit().result_digest)), "backwards");
}

#[test]
fn a_run_passes_only_without_faults_and_only_where_it_ran() {
    let store = Some(StoreCheck { head: Vec::new(), problems: 1 });
    let all = transition(checkout("a", "1"), run(1), checkout("b", "2"), store, None).unwrap();
    let faults = [Fault::CommandFailed, Fault::CommitMoved, Fault::TreeChanged, Fault::StoreBroken];
    assert_eq!(all.faults, faults);
    assert!(!verify(all.bytes()).unwrap().passed());
    let unnamed = transition(checkout("-", "1"), run(0), checkout("a", "1"), None, None);
    assert_eq!(code(unnamed), "not_an_object_id");

    let receipt = ran(0, "1");
    assert!(receipt.passed);
    assert_eq!(receipt.currency(&checkout("a", "1")), Currency::Current);
    assert_eq!(receipt.currency(&checkout("b", "1")), Currency::OtherCommit);
    assert_eq!(receipt.currency(&checkout("a", "2")), Currency::OtherFiles);
}

#[test]
fn a_proposal_must_be_meant_for_the_current_text() {
    assert_eq!(code(propose(block_edit(), "Likes water")), "prior_mismatch");
    let same = BlockEdit { value: "Likes tea".into(), ..block_edit() };
    assert_eq!(code(propose(same, "Likes tea")), "no_change");
    assert_eq!(code(propose(BlockEdit { label: " ".into(), ..block_edit() }, "")), "empty");
}

#[test]
fn provenance_needs_a_pass_and_names_a_commit_only_if_the_tree_was_clean() {
    assert_eq!(code(provenance(build(), &ran(1, "0"))), "not_passed");
    assert_eq!(
        code(provenance(Build { builder: "ci".into(), ..build() }, &ran(0, "0"))),
        "not_a_uri"
    );
    let names_commit = |tree| {
        let receipt = provenance(build(), &ran(0, tree)).unwrap();
        let source = &receipt.statement.predicate.build_definition.resolved_dependencies[0];
        source.digest.contains_key("gitCommit")
    };
    assert_eq!([names_commit("0"), names_commit("1")], [true, false]);
}
