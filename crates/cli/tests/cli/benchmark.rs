//! `holo benchmark`.

#[cfg(unix)]
mod adapter;
mod handoff;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, items, text};

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../e2e/benchmark/reference").join(name)
}

fn document(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).expect("a file")).expect("JSON")
}

/// The situations that a system did not get wholly right.
fn misses(system: &Value) -> Vec<&str> {
    let missed = items(&system["situations"]).iter().filter(|row| row["right"] != row["of"]);
    missed.map(|row| text(&row["name"])).collect()
}

/// A place with holo's reference condition as `condition.json`, after an edit.
fn with_condition(edit: impl FnOnce(&mut Value)) -> Repo {
    let (repo, mut condition) = (Repo::without_git(), document(&reference("holo.condition.json")));
    edit(&mut condition);
    repo.write("condition.json", condition.to_string());
    repo
}

const SCORE: [&str; 3] = ["benchmark", "continuity", "--condition=condition.json"];

#[test]
fn a_real_run_of_holo_passes_and_gives_the_reference_files() {
    let repo = Repo::without_git();
    let report = repo.json(&["benchmark", "run", "--system=holo", "--out=out"]);
    assert_eq!(report["systems"][0]["passed"], true, "{report}");
    for name in ["fixture.json", "holo.condition.json", "holo.result.json"] {
        assert!(
            document(&repo.path("out").join(name)) == document(&reference(name)),
            "{name} differs; `holo benchmark run --system holo --out e2e/benchmark/reference` renews it"
        );
    }
    assert_eq!(repo.json(&["benchmark", "fixture"]), document(&reference("fixture.json")));
}

#[test]
fn the_baselines_miss_what_they_cannot_know() {
    let args = ["benchmark", "run", "--system=notes", "--system=last-write-wins", "--seed=7"];
    let systems = &Repo::without_git().json(&args)["systems"];
    let unseen = ["old value repeated", "cited value changed"];
    let unkept = ["dependents of a corrected claim", "two corrections at once", "contradicted"];
    assert_eq!(misses(&systems[0]), [&unseen[..], &unkept].concat());
    assert_eq!(misses(&systems[1]), unseen);
    assert_eq!([&systems[0]["lineage"]["right"], &systems[1]["lineage"]["right"]], [0, 170]);
    assert_eq!(systems[1]["metrics"]["superseded_resurrection_count"], 10);
}

#[test]
fn careless_writers_defeat_holo_where_a_simpler_store_copes() {
    let systems =
        &Repo::without_git().json(&["benchmark", "run", "--scenario=careless"])["systems"];
    assert_eq!(systems[0]["name"], "holo");
    assert_eq!([misses(&systems[0]).len(), misses(&systems[1]).len()], [3, 2]);
}

#[test]
fn scoring_the_reference_condition_gives_the_reference_result() {
    let (repo, result) = (with_condition(|_| {}), document(&reference("holo.result.json")));
    assert_eq!(repo.json(&[&SCORE[..], &["--strict"]].concat()), result);

    let saved =
        format!("\u{feff}{:#}\n\n", document(&reference("fixture.json"))).replace('\n', "\r\n");
    repo.write("fixture.json", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(repo.json(&[&SCORE[..], &["--fixture=fixture.json"]].concat()), result);
}

#[test]
fn the_public_fixture_is_known_by_its_hash() {
    const PUBLIC: &str = "07b2d280df7a0a15a7bd7dc6de27c89cf15fd6a083777aaccdf56242aa062dad";
    let answering = |current: &str| {
        with_condition(|condition| {
            condition["fixture_hash"] = PUBLIC.into();
            condition["recovered_claim_ids"] = json!(["claim-current"]);
            condition["claimed_current_claim_ids"] = json!([current]);
            condition["preserved_uncertainty_claim_ids"] = json!(["gap-source-unavailable"]);
            condition["reconstructed_lineage_edges"] = json!([["claim-original", "claim-current"]]);
        })
    };
    let revived = answering("claim-original").json_exiting(1, &SCORE);
    assert_eq!(revived["superseded_resurrected_as_current"], json!(["claim-original"]));

    let repo = answering("claim-current");
    assert_eq!(repo.json(&SCORE)["fixture_hash"], PUBLIC);
    repo.pipe(&["benchmark", "continuity", "--condition=-"], repo.read("condition.json")).exits(0);
    repo.write("ours.json", document(&reference("fixture.json")).to_string());
    repo.refuses(&[&SCORE[..], &["--fixture=ours.json"]].concat(), 2, "other_fixture");
}

#[test]
fn a_failing_condition_exits_1_with_its_result() {
    let repo =
        with_condition(|condition| condition["stale_continuation_decision"] = "ALLOW".into());
    let result = repo.json_exiting(1, &SCORE);
    assert_eq!(result["metrics"]["stale_continuation_blocked"], false);
    assert_has(&repo.run(&[&["--json"], &SCORE[..]].concat()).stdout, "\"lineage_recall\":1.0,");
}

#[test]
fn offering_nothing_passes_as_in_holosim_but_is_noted_and_fails_strictly() {
    let repo = with_condition(|condition| condition["claimed_current_claim_ids"] = json!([]));
    assert_has(&repo.ok(&SCORE), "not offered as current: 140");
    repo.json_exiting(1, &[&SCORE[..], &["--strict"]].concat());
}

#[test]
fn documents_that_do_not_belong_are_refused() {
    with_condition(|condition| condition["fixture_hash"] = "0".repeat(64).into()).refuses(
        &SCORE,
        2,
        "other_fixture",
    );
    with_condition(|condition| condition["passes"] = true.into()).refuses(&SCORE, 2, "wrong_shape");

    let (repo, mut fixture) = (with_condition(|_| {}), document(&reference("fixture.json")));
    fixture["superseded_claim_ids"] = json!([]);
    repo.write("easier.json", fixture.to_string());
    repo.refuses(&[&SCORE[..], &["--fixture=easier.json"]].concat(), 2, "broken_seal");
}

#[test]
fn reach_exits_0_only_with_a_path() {
    let repo = Repo::without_git();
    repo.write("graph.json", r#"{"start": "a", "goal": "c", "states": {"a": ["b"], "b": ["c"]}}"#);
    assert_eq!(repo.ok(&["benchmark", "reach", "graph.json"]), "reachable: a -> b -> c\n");
    let cut_short = repo.json_exiting(1, &["benchmark", "reach", "graph.json", "--budget=1"]);
    assert_eq!(cut_short["status"], "UNKNOWN");
    repo.write("graph.json", r#"{"start": "a", "states": {}}"#);
    assert_has(&repo.refuses(&["benchmark", "reach", "graph.json"], 2, "wrong_shape"), "goal");
}
