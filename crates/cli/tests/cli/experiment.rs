//! `holo experiment`.

use serde_json::json;

use crate::support::{Repo, assert_has, items, text};

/// Writes hypotheses, and returns the digest that fixes them.
fn plan(repo: &Repo, hypotheses: &str) -> String {
    repo.write("mine.json", hypotheses);
    text(&repo.json(&["experiment", "--hypotheses=mine.json", "--plan"])["digest"]).to_owned()
}

#[test]
fn the_built_in_predictions_hold_and_every_ablation_loses_something() {
    let repo = Repo::without_git();
    let report = repo.json(&["experiment"]);
    assert_eq!(report["hypotheses"], repo.json(&["experiment", "--plan"])["digest"]);
    let losses: Vec<_> =
        items(&report["outcomes"]).iter().map(|it| items(&it["lost"]).len()).collect();
    assert_eq!(losses, [0, 4, 1, 3, 1, 4, 1, 1, 4]);
    let control = &report["outcomes"][8];
    assert_eq!(control["condition"], "narration_only");
    assert_eq!([&control["shown"]["narrate"], &control["shown"]["repair"]], [9, 0]);
}

#[test]
fn a_wrong_prediction_fails_in_either_direction() {
    let repo = Repo::without_git();
    let digest = plan(&repo, r#"{"no_workspace": ["repair"], "no_recheck": ["resume"]}"#);
    let args = ["experiment", "--hypotheses=mine.json", "--digest", &digest];
    let outcomes = &repo.json_exiting(1, &args)["outcomes"];
    assert_eq!([&outcomes[0]["held"], &outcomes[1]["held"]], [false, true]);
    assert_eq!(outcomes[0]["lost"], json!(["prioritise"]));
    assert_has(&repo.run(&args).stdout, "failed on repair, prioritise");
}

#[test]
fn hypotheses_run_only_as_they_were_fixed() {
    let repo = Repo::without_git();
    let digest = plan(&repo, r#"{"no_recheck": []}"#);
    assert_eq!(plan(&repo, "\u{feff}{\r\n\"no_recheck\":[]}"), digest);
    plan(&repo, r#"{"no_recheck": ["resume"]}"#);
    let mine = ["experiment", "--hypotheses=mine.json"];
    repo.refuses(&[&mine[..], &["--digest", &digest]].concat(), 1, "hypotheses_changed");
    repo.refuses(&mine, 2, "usage");

    let digest = plan(&repo, "{}");
    repo.refuses(&[&mine[..], &["--digest", &digest]].concat(), 2, "empty");
    repo.write("mine.json", r#"{"no_soul": []}"#);
    assert_has(&repo.refuses(&[&mine[..], &["--plan"]].concat(), 2, "wrong_shape"), "no_soul");
}
