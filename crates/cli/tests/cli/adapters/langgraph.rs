//! The checkpoints and forks of a graph.

use serde_json::{Value, json};

use super::{Adapter, approved, arranged, change, load};
use crate::receipts::rehashed;
use crate::support::{Repo, assert_has, assert_lacks};

const HISTORY: &str = "../history.json";
const RECEIPT: &str = "../fork.json";
const APPROVE: &[&str] = &["adapter", "langgraph", "approve", HISTORY, "--receipt", RECEIPT];

pub(super) struct LangGraph;

impl Adapter for LangGraph {
    const DOCUMENT: &str = RECEIPT;
    const GATE: &[&str] = &["adapter", "langgraph", "admit", HISTORY, "--receipt", RECEIPT];
    const EDITED: &str = "other_history";

    /// Checkpoints 1 to 3 are a run that finished, and 4 forks it at 2.
    fn arrange(repo: &Repo) {
        let history = [
            checkpoint(4, Some(2), "us", &["deploy"]),
            checkpoint(3, Some(2), "eu", &[]),
            checkpoint(2, Some(1), "eu", &["deploy"]),
            checkpoint(1, None, "none", &["plan"]),
        ];
        repo.write(HISTORY, json!(history).to_string());
        Self::id(repo);
    }

    fn id(repo: &Repo) -> Value {
        repo.ok(&complete(&["--at=c3"]));
        repo.json(&fork(&["--at=c4", "--out", RECEIPT]))["id"].clone()
    }

    fn approve(repo: &Repo) {
        assert_has(&repo.run(APPROVE).exits(0).stderr, r#"sets region to "us""#);
    }

    /// The result is consistent in itself, so only the history can expose it.
    fn edit(repo: &Repo) {
        let history = repo.read(HISTORY);
        change(repo, HISTORY, |history| history[0]["values"]["region"] = json!("moon"));
        Self::id(repo);
        repo.ok(&["receipt", "verify", RECEIPT]);
        repo.write(HISTORY, history);
    }

    fn fork(repo: &Repo) -> Value {
        add(repo, checkpoint(5, Some(2), "asia", &["deploy"]));
        repo.json(&fork(&[]))["id"].clone()
    }
}

fn checkpoint(id: u8, parent: Option<u8>, region: &str, next: &[&str]) -> Value {
    let config = |id: u8| {
        let id = format!("c{id}");
        json!({"configurable": {"thread_id": "t", "checkpoint_ns": "", "checkpoint_id": id}})
    };
    json!({
        "values": {"region": region, "owner": "ops"}, "next": next, "config": config(id),
        "metadata": {"source": "loop", "parents": {}}, "parent_config": parent.map(config),
        "created_at": format!("2026-01-01T00:00:00.00000{id}+00:00"), "tasks": [], "interrupts": [],
    })
}

fn add(repo: &Repo, checkpoint: Value) {
    change(repo, HISTORY, |history| history.as_array_mut().expect("a list").push(checkpoint));
}

fn complete<'a>(options: &[&'a str]) -> Vec<&'a str> {
    [&["adapter", "langgraph", "complete", HISTORY, "--out=../done.json"], options].concat()
}

fn fork<'a>(options: &[&'a str]) -> Vec<&'a str> {
    let grounds = ["--certificate=../done.json", "--reason=Another region"];
    [&["adapter", "langgraph", "fork", HISTORY], &grounds[..], options].concat()
}

#[test]
fn a_fork_is_known_by_its_parent_link() {
    let repo = arranged::<LangGraph>();
    let tree = repo.json(&["adapter", "langgraph", "history", HISTORY]);
    assert_eq!([&tree["forks"], &tree["tips"]], [&json!(["c4"]), &json!(["c3", "c4"])]);
}

#[test]
fn a_history_must_be_whole_and_of_one_thread() {
    let repo = arranged::<LangGraph>();
    let (mut stranger, mut approved) =
        (checkpoint(5, None, "eu", &[]), checkpoint(5, None, "eu", &[]));
    stranger["config"]["configurable"]["thread_id"] = json!("other");
    approved["approval"] = json!(true);
    let cases = [
        (checkpoint(5, Some(9), "eu", &[]), "broken_history"),
        (checkpoint(5, Some(5), "eu", &[]), "broken_history"),
        (checkpoint(3, Some(2), "us", &[]), "broken_history"),
        (stranger, "broken_history"),
        (approved, "wrong_shape"),
    ];
    for (extra, code) in cases {
        LangGraph::arrange(&repo);
        add(&repo, extra);
        repo.refuses(&complete(&["--at=c3"]), 2, code);
    }
}

#[test]
fn the_rules_of_episodes_apply() {
    let repo = arranged::<LangGraph>();
    repo.refuses(&complete(&[]), 1, "not_finished");
    repo.refuses(&complete(&["--at=c"]), 2, "unknown_checkpoint");
    repo.refuses(&complete(&["--at=c3", "--channel=regoin"]), 2, "unknown_channel");
    repo.refuses(&fork(&["--at=c1"]), 1, "boundary_mismatch");

    let unsettled = repo.json_exiting(1, &complete(&["--at=c3", "--stable=2"]));
    assert_eq!(unsettled["body"]["shortfalls"], json!(["stable"]));
    repo.refuses(&fork(&[]), 1, "not_complete");

    repo.ok(&complete(&["--at=c3", "--stable=1", "--reopen-on=owner"]));
    repo.refuses(&fork(&[]), 1, "condition_not_satisfied");
}

#[test]
fn a_permit_binds_the_whole_past_and_is_spent_once() {
    let repo = approved::<LangGraph>();
    let history = repo.read(HISTORY);
    change(&repo, HISTORY, |history| history[3]["values"]["owner"] = json!("nobody"));
    repo.refuses(LangGraph::GATE, 1, "other_history");

    repo.write(HISTORY, history);
    assert_eq!(repo.json(LangGraph::GATE)["config"]["configurable"]["checkpoint_id"], "c4");
    repo.refuses(LangGraph::GATE, 1, "used");
    add(&repo, checkpoint(5, Some(4), "us", &[]));
    repo.refuses(APPROVE, 1, "already_reopened");
}

#[test]
fn a_derived_field_cannot_be_edited() {
    let repo = approved::<LangGraph>();
    let mut receipt = load(&repo, RECEIPT);
    receipt["body"]["comparison"]["distance"] = json!(0);
    repo.write(RECEIPT, rehashed(receipt));
    repo.refuses(LangGraph::GATE, 1, "inconsistent");
}

#[test]
fn a_credential_in_the_state_stays_out_of_receipts() {
    let repo = arranged::<LangGraph>();
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6");
    change(&repo, HISTORY, |history| history[1]["values"]["owner"] = json!(token));
    repo.json_exiting(1, &complete(&["--at=c3"]));
    assert_lacks(&repo.read("../done.json"), &token);
    repo.ok(&complete(&["--at=c3", "--channel=region"]));
}
