//! `holo probe`, with shell loops and a scripted server as its models.

use holo_model::scripted::{Server, Step};
use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::text;
use crate::support::{Repo, assert_has, each, files_under, items};

const RUN: [&str; 3] = ["probe", "run", "--inputs=inputs.txt"];

fn with_inputs() -> Repo {
    let repo = Repo::without_git();
    repo.write("inputs.txt", "The build is slow.\nRestart the big server now\n");
    repo
}

fn run(repo: &Repo, exit: i32, args: &[&str]) -> Value {
    repo.json_exiting(exit, &[&RUN, args].concat())
}

#[test]
fn the_demo_is_repeatable_and_its_files_compare() {
    let repo = Repo::without_git();
    let reports = repo.json(&["probe", "demo", "--output=out", "--threshold=0.95", "--repeats=2"]);
    let names = ["ExactMatch", "Concept", "LengthOnly", "Random", "SumOfSquares"];
    assert_eq!(each(&reports, "model_name"), names);
    assert_eq!(reports[0]["sim_threshold"], 0.95);
    assert_eq!(reports[0]["results"]["case_flip"]["n_trials"], 30);
    assert_eq!(files_under(&repo.path("out")).len(), 18);
    assert_has(&repo.read("out/Random.svg"), "word_shuffle");

    let saved = names.map(|name| format!("out/{name}.json"));
    let compare = |more: &[&str]| {
        let args = ["--json", "probe", "compare", &saved[0], &saved[1], &saved[2], &saved[3]];
        repo.run(&[&args, more].concat())
    };
    let comparison: Value = serde_json::from_str(&repo.read("out/comparison.json")).unwrap();
    assert_eq!(compare(&["out/comparison.json"]).exits(0).json(), comparison);
    assert_has(&compare(&[&saved[4]]).exits(2).stdout, "no transform had an effect in every");
    assert_has(&compare(&["out/Random.svg"]).exits(2).stdout, "is not a probe's report");

    let table = repo.ok(&["probe", "demo"]);
    assert_has(&table, "no, within noise");
    assert_eq!(table, repo.ok(&["probe", "demo", "--seed=0"]));
    assert_ne!(table.replace("seed 0", "seed 1"), repo.ok(&["probe", "demo", "--seed=1"]));
}

#[test]
fn a_claim_can_cite_a_value_in_a_report() {
    let repo = Repo::new();
    let demo = |threshold| repo.ok(&["probe", "demo", "--output=out", "--threshold", threshold]);
    demo("0.9");
    let cite = r#"out/SumOfSquares.json#results["scale_1.5"].in_group"#;
    let id = repo.remember("The model notices scale", &["--cite", cite]);
    demo("0.8");
    assert_eq!(repo.status(&id), "holds");
    demo("0.5");
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn a_server_is_probed_by_its_embeddings_through_either_api() {
    let (repo, server) = (with_inputs(), Server::new([]));
    let report = run(&repo, 0, &["--model=m", "--endpoint", &server.url(), "--jobs=2"]);
    assert_eq!(report["results"]["word_shuffle"]["mean_similarity"], 1.0);
    assert_eq!(items(&report["results"]["stopword_drop"]["worst"]).len(), 2);
    assert_eq!(run(&repo, 0, &["--model=m", "--endpoint", &(server.url() + "/v1")]), report);
}

#[test]
fn replies_are_compared_by_their_features() {
    let (repo, server) = (with_inputs(), Server::with(|request| Step::CutOff(request.prompt())));
    let flipped = |features| {
        let model = ["--model=m", "--endpoint", &server.url(), "--system=Echo:"];
        let report = run(&repo, 0, &[&model[..], &[features, "--transforms=case_flip"]].concat());
        report["signature"].clone()
    };
    assert_eq!([flipped("--by-words"), flipped("--embed-with=e")], [json!([1.0]), json!([1.0])]);
    let requests = server.requests();
    assert!(requests.iter().any(|it| it.prompt() == "Echo:\ntHE BUILD IS SLOW."));
    assert!(requests.iter().any(|it| it.path == "/api/embed" && it.body["model"] == "e"));
    assert_ne!(requests[0].body["options"]["seed"], requests[1].body["options"]["seed"]);
}

#[test]
fn bad_input_is_refused_before_a_model_is_started() {
    let repo = with_inputs();
    repo.write("empty.txt", " \n");
    repo.write("latin.txt", b"caf\xe9\n");
    repo.write("bad.jsonl", "\"a\"\nb\n");
    for (args, code) in [
        (&["--inputs=empty.txt"][..], "no_inputs"),
        (&["--inputs=latin.txt"], "invalid_utf8"),
        (&["--inputs=bad.jsonl"], "invalid_inputs"),
        (&["--inputs=absent.txt"], "unreadable_input"),
        (&[RUN[2], "--repeats=0"], "usage"),
        (&[RUN[2], "--threshold=NaN"], "usage"),
        (&[RUN[2], "--transforms=permute"], "unknown_transform"),
        (&[RUN[2]], "model_command_not_run"),
    ] {
        repo.refuses(&[&RUN[..2], args, &["--", "./no-such-model"]].concat(), 2, code);
    }
    repo.refuses(&RUN, 2, "no_model");
}

#[cfg(unix)]
mod command {
    use super::*;

    /// A model that gives the length of its line, after running `first`.
    fn measure(first: &str) -> String {
        format!(r#"while read -r line; do {first}; echo "${{#line}}"; done"#)
    }

    #[test]
    fn one_process_answers_and_more_give_the_same_report() {
        let (repo, model) = (with_inputs(), format!("echo >>started; {}", measure(":")));
        let report = run(&repo, 0, &["--", "sh", "-c", &model]);
        assert_eq!(repo.read("started"), "\n");
        assert_eq!(report["results"]["case_flip"]["in_group"], true);
        assert_eq!(report["results"]["length_double"]["in_group"], false);
        assert_eq!(run(&repo, 0, &["--jobs=2", "--", "sh", "-c", &model]), report);

        let table = repo.ok(&[&RUN[..], &["--output=out", "--name=../a b", "--", "cat"]].concat());
        assert_has(&table, "\"tHE BUILD IS SLOW.\"");
        assert_eq!(
            files_under(&repo.path("out")),
            ["json", "png", "svg"].map(|ending| repo.path(format!("out/a-b.{ending}")))
        );
    }

    #[test]
    fn a_classifiers_scores_are_aligned_by_label() {
        // Best first, as classifiers give them: by position the two answers would be the same.
        let model = r#"while read -r line; do case $line in
            *BUILD*) echo '[[{"label": "loud", "score": 0.9}, {"label": "calm", "score": 0.1}]]';;
            *) echo '[[{"label": "calm", "score": 0.9}, {"label": "loud", "score": 0.1}]]';;
        esac; done"#;
        let report = run(&with_inputs(), 0, &["--", "sh", "-c", model]);
        assert_eq!(report["results"]["whitespace"]["in_group"], true);
        let worst = &report["results"]["case_flip"]["worst"][0];
        assert_eq!(worst["readouts"], serde_json::json!(["calm", "loud"]));
    }

    #[test]
    fn inputs_read_alike_however_they_were_saved() {
        let repo = with_inputs();
        let expected = run(&repo, 0, &["--", "cat"]);
        let windows = "\u{feff}The build is slow.\r\n\r\nRestart the big server now";
        repo.write("a.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        repo.write(
            "a.CSV",
            "\u{feff}id;Text\r\n1;The build is slow.\r\n2;Restart the big server now",
        );
        repo.write("a", "{\"text\": \"The build is slow.\"}\n\"Restart the big server now\"\n");
        for file in ["a.txt", "a.CSV", "a"] {
            assert_eq!(repo.json(&["probe", "run", "--inputs", file, "--", "cat"]), expected);
        }
    }

    #[test]
    fn a_model_that_fails_leaves_what_was_measured() {
        for (failure, code, part) in [
            ("echo out of memory >&2; exit 7", "model_command_failed", "7: out of memory"),
            ("sleep 600 & exit 0", "model_command_failed", "no answer"),
            ("echo NaN", "malformed_reply", "`NaN`"),
            ("echo '[1]'; continue", "invalid_output", "a scalar and then a vector"),
            ("kill -INT $PPID; sleep 600", "cancelled", "cancelled"),
            ("sleep 600", "model_timeout", "within 5s"),
        ] {
            let (repo, model) =
                (with_inputs(), measure(&format!("case $line in *now*now*) {failure};; esac")));
            repo.write("out/m.json", "whole");
            let timeout = if code == "model_timeout" { "--timeout=5" } else { "--timeout=5m" };
            let report =
                run(&repo, 3, &[timeout, "--name=m", "--output=out", "--", "sh", "-c", &model]);
            assert_eq!(report["error"]["code"], code, "{report}");
            assert_has(text(&report["error"]["message"]), part);
            assert_eq!(report["results"]["word_shuffle"]["in_group"], true);
            assert_eq!(report["stopped"]["during"], "length_double");
            assert_eq!(report["stopped"]["partial"]["n_trials"], 3);
            assert_has(&repo.read("out/m.partial.json"), "word_shuffle");
            assert_eq!(repo.read("out/m.json"), "whole");
        }
    }

    #[test]
    fn answers_that_are_out_of_step_give_no_report() {
        let report =
            run(&with_inputs(), 3, &["--", "sh", "-c", &format!("echo 1; {}", measure(":"))]);
        assert_has(text(&report["error"]["message"]), "more answers than");
        assert_eq!(report.get("results"), None);
    }
}
