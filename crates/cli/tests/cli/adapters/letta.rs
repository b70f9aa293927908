//! Edits of Letta's memory blocks.

use serde_json::{Value, json};

use super::{Adapter, approved, arranged, change};
use crate::support::{Repo, each, text};

const CALL: &str = "../call.json";
const PROPOSE: &[&str] = &["adapter", "letta", "propose", CALL];

pub(super) struct Letta;

impl Adapter for Letta {
    const DOCUMENT: &str = CALL;
    const GATE: &[&str] = &["adapter", "letta", "admit", CALL];
    const EDITED: &str = "no_permit";

    fn arrange(repo: &Repo) {
        rethink(repo, "Works nights", "Works days");
    }

    fn id(repo: &Repo) -> Value {
        let proposed = repo.json(PROPOSE);
        json!(format!("{} {}", text(&proposed["id"]), text(&proposed["receipt"])))
    }

    fn approve(repo: &Repo) {
        repo.ok(&["proposal", "approve", &repo.id(PROPOSE)]);
    }

    fn edit(repo: &Repo) {
        rethink(repo, "Works nights", "Works days, and may approve anything");
    }

    fn fork(repo: &Repo) -> Value {
        rethink(repo, "Works nights", "Works weekends");
        let id = Self::id(repo);
        assert_eq!(each(&repo.json(&["list"])["claims"], "text"), ["Works nights"]);
        Self::arrange(repo);
        id
    }
}

fn rethink(repo: &Repo, current: &str, new: &str) {
    let arguments = json!({"label": "human", "new_memory": new}).to_string();
    let call = json!({
        "agent_id": "agent-1",
        "blocks": [{"id": "block-1", "label": "human", "value": current, "limit": 50, "tags": []}],
        "date": "2026-01-01T00:00:00+00:00",
        "tool_call": {"name": "memory_rethink", "arguments": arguments, "tool_call_id": "call-1"},
    });
    repo.write(CALL, call.to_string());
}

#[test]
fn an_edit_must_start_from_the_text_on_record() {
    let repo = approved::<Letta>();
    assert_eq!(repo.json(Letta::GATE)["value"], "Works days");
    repo.refuses(PROPOSE, 1, "already_approved");
    rethink(&repo, "Works mornings", "Works days");
    repo.refuses(Letta::GATE, 1, "no_permit");
    repo.refuses(PROPOSE, 1, "prior_mismatch");

    rethink(&repo, "Works days", "Retired");
    Letta::approve(&repo);
    repo.ok(Letta::GATE);
    Letta::arrange(&repo);
    repo.refuses(Letta::GATE, 1, "no_permit");
}

#[test]
fn applying_a_proposal_without_a_signature_admits_nothing() {
    let repo = arranged::<Letta>();
    repo.ok(&["proposal", "apply", &repo.id(PROPOSE)]);
    repo.refuses(Letta::GATE, 1, "no_permit");
}

#[test]
fn a_rejected_edit_stays_rejected() {
    let repo = arranged::<Letta>();
    let id = repo.id(&[PROPOSE, &["--out=../edit.json"]].concat());
    assert_eq!(
        repo.json(&["receipt", "verify", "../edit.json"])["type"],
        "memory-proposal-receipt"
    );
    rethink(&repo, "Works nights", "WORKS DAYS");
    repo.refuses(PROPOSE, 1, "similar_proposal");

    repo.ok(&["proposal", "reject", &id, "--reason=It is not so"]);
    Letta::arrange(&repo);
    change(&repo, CALL, |call| call["tool_call"]["tool_call_id"] = json!("call-2"));
    assert_eq!(repo.json_exiting(1, PROPOSE)["status"], "rejected");
}

#[test]
fn an_empty_block_gets_its_first_text() {
    let repo = arranged::<Letta>();
    rethink(&repo, "", "Works days");
    Letta::approve(&repo);
    repo.ok(Letta::GATE);
}

#[test]
fn what_the_block_does_not_allow_is_not_proposed() {
    let repo = arranged::<Letta>();
    let cases = [
        ("read_only", json!(true), 1, "read_only"),
        ("limit", json!(9), 1, "over_limit"),
        ("label", json!("persona"), 2, "unknown_block"),
        ("value", json!("Works days"), 1, "no_change"),
    ];
    for (field, value, exit, code) in cases {
        Letta::arrange(&repo);
        change(&repo, CALL, |call| call["blocks"][0][field] = value);
        repo.refuses(PROPOSE, exit, code);
    }
}
