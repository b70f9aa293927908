//! The gate for Temporal's activities.

use std::thread;

use serde_json::{Value, json};

use super::{Adapter, approved, arranged, change, load};
use crate::support::{Repo, assert_has, assert_lacks};

const ACTIVITY: &str = "../activity.json";
const APPROVE: [&str; 4] = ["adapter", "temporal", "approve", ACTIVITY];

pub(super) struct Temporal;

impl Adapter for Temporal {
    const DOCUMENT: &str = ACTIVITY;
    const GATE: &[&str] = &["adapter", "temporal", "admit", ACTIVITY];
    const EDITED: &str = "no_permit";

    fn arrange(repo: &Repo) {
        let activity = json!({
            "namespace": "default", "workflow_id": "order-7", "run_id": "run-1",
            "activity_id": "1", "activity_type": "refund", "input": [{"to": "account-9"}],
        });
        repo.write(ACTIVITY, activity.to_string());
    }

    fn id(repo: &Repo) -> Value {
        repo.json(&["adapter", "temporal", "show", ACTIVITY])["target"].clone()
    }

    fn approve(repo: &Repo) {
        repo.ok(&APPROVE);
    }

    fn edit(repo: &Repo) {
        change(repo, ACTIVITY, |activity| activity["input"][0]["to"] = json!("account-6"));
    }

    /// A reset replays the workflow under a new run id.
    fn fork(repo: &Repo) -> Value {
        let mut reset = load(repo, ACTIVITY);
        reset["run_id"] = json!("run-2");
        repo.write("../reset.json", reset.to_string());
        repo.ok(&["adapter", "temporal", "approve", "../reset.json"]);
        repo.json(&["adapter", "temporal", "admit", "../reset.json"])["target"].clone()
    }
}

#[test]
fn a_permit_binds_every_field() {
    let repo = arranged::<Temporal>();
    repo.ok(&[&APPROVE[..], &["--out=../permit.json"]].concat());
    let admit = [Temporal::GATE, &["--permit=../permit.json"]].concat();
    for field in ["namespace", "workflow_id", "run_id", "activity_id", "activity_type", "input"] {
        let other = if field == "input" { json!([]) } else { json!("other") };
        change(&repo, ACTIVITY, |activity| activity[field] = other);
        repo.refuses(&admit, 1, "wrong_target");
        Temporal::arrange(&repo);
    }
    repo.ok(&admit);
}

#[test]
fn each_attempt_spends_a_use() {
    let repo = arranged::<Temporal>();
    let shown = repo.run(&[&APPROVE[..], &["--attempts=2"]].concat()).exits(0).stderr;
    assert_has(&shown, "account-9");
    assert_eq!(repo.json(Temporal::GATE)["uses_left"], 1);
    assert_eq!(repo.json(Temporal::GATE)["uses_left"], 0);
    repo.refuses(Temporal::GATE, 1, "used");
    assert_lacks(&repo.ok(&["permit", "list"]), "account-9");
}

#[test]
fn of_racing_workers_one_is_admitted() {
    let repo = approved::<Temporal>();
    let mut exits = thread::scope(|scope| {
        let workers = [(); 4].map(|()| scope.spawn(|| repo.run(Temporal::GATE).exit));
        workers.map(|worker| worker.join().expect("an exit"))
    });
    exits.sort_unstable();
    assert_eq!(exits, [0, 1, 1, 1].map(Some));
}
