//! `holo converge` against scripted models, and the two examples.
#![cfg(unix)]

mod evasion;
mod privacy;
mod safety;

use std::path::Path;

use holo_model::scripted::{Request, Server, Step};
use serde_json::{Value, json};

use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each, items, text};

const BROKEN: &str = "first=wrong\nsecond=wrong\n";
const HALF: &str = "first=right\nsecond=wrong\n";
const FIXED: &str = "first=right\nsecond=right\n";
const CHECK: &str = r#". ./app.sh
[ "$first" = right ] || { echo "FAIL: the first"; exit 1; }
[ "$second" = right ] || { echo "FAIL: the second"; exit 1; }
"#;
const CONVERGE: [&str; 5] = ["converge", "Make both right", ".", "--verify", "sh check.sh"];

fn project() -> Repo {
    let repo = Repo::new();
    repo.write("app.sh", BROKEN);
    repo.write("check.sh", CHECK);
    repo
}

fn file(path: &str, content: &str) -> Step {
    Step::say(format!("{path}\n```\n{content}```\n"))
}

/// The report of a run in which the model takes `steps`, and the prompts that it was given.
#[track_caller]
fn converge(
    repo: &Repo,
    exit: i32,
    options: &[&str],
    steps: impl IntoIterator<Item = Step>,
) -> (Value, Vec<String>) {
    let server = Server::new(steps);
    let url = server.url();
    let model = ["--model", "scripted", "--endpoint", &url];
    let report = repo.json_exiting(exit, &[&CONVERGE[..], &model, options].concat());

    (report, server.requests().iter().map(Request::prompt).collect())
}

fn verdicts(report: &Value) -> Vec<&str> {
    each(&report["cycles"], "verdict")
}

#[test]
fn attempts_build_on_each_other_and_are_recorded() {
    let repo = project();
    repo.remember("Right is spelled in lower case", &[]);
    let steps = [file("app.sh", "first=no\n"), file("app.sh", HALF), file("app.sh", FIXED)];
    let (report, prompts) = converge(&repo, 0, &[], steps);
    assert_eq!((&report["converged"], &*repo.read("app.sh")), (&json!(true), FIXED));
    assert_eq!(verdicts(&report), ["no_progress", "changed", "passed"]);
    assert_eq!(each(&report["cycles"], "effort"), ["low", "medium", "low"]);
    assert_eq!(report["cycles"][2]["parent"], 2);
    for part in [BROKEN, "FAIL: the first", "Right is spelled", "Make both right"] {
        assert_has(&prompts[1], part);
    }
    assert_has(&prompts[2], HALF);

    let receipt = text(&report["cycles"][2]["edits"][0]["receipt"]);
    repo.ok(&["receipt", "verify", &format!("{}/{receipt}.json", text(&report["receipts"]))]);
    let lineage = || repo.json(&["converge", "--lineage", text(&report["run"])]);
    assert_eq!(lineage()["cycles"], report["cycles"]);
    std::fs::remove_dir_all(repo.store().join("agent")).unwrap();
    assert_eq!(verdicts(&lineage()), verdicts(&report));
    assert_lacks(&repo.ok(&["resume"]), "attempt");

    repo.ok(&["allow", "sh check.sh"]);
    repo.ok(&["recheck"]);
    assert_eq!(repo.status(text(&report["claim"]["id"])), "holds");
}

#[test]
fn what_passes_already_has_not_checked_the_request() {
    let repo = project();
    repo.refuses(&CONVERGE, 2, "no_model");
    repo.write("app.sh", FIXED);
    let (report, prompts) = converge(&repo, 1, &[], []);
    assert_eq!((text(&report["status"]), prompts.len()), ("unchecked", 0));
    assert_eq!([&report["converged"], &report["applied"]], [false, false]);
    assert!(repo.listed(&[]).is_empty());
    let run = repo.run(&["local-converge", "Anything", "--verify=sh check.sh"]).exits(1);
    assert_has(&run.stdout, "The request was not checked");
}

#[test]
fn a_workspace_needs_no_store() {
    for repo in [Repo::without_store(), Repo::without_git()] {
        repo.write("app.sh", BROKEN);
        repo.write("check.sh", CHECK);
        repo.refuses(&[&CONVERGE[..], &["--store=missing"]].concat(), 2, "no_store");
        converge(&repo, 1, &["--rounds=1"], [file("app.sh", HALF)]);
        let (report, _) = converge(&repo, 0, &["--resume"], [file("app.sh", FIXED)]);
        assert_eq!((verdicts(&report), &*repo.read("app.sh")), (vec!["changed", "passed"], FIXED));
        assert_eq!(report["claim"], Value::Null);
        repo.refuses(&["list"], 2, "no_store");
    }
}

#[test]
fn bad_input_is_refused() {
    let repo = project();
    repo.write("plan.json", r#"{"steps": [{"id": "a", "requirement": "r", "depends": ["a"]}]}"#);
    repo.refuses(&["converge", "Fix it", "."], 2, "no_verifier");
    repo.refuses(&["converge", "Fix it", "nowhere"], 2, "unreadable_input");
    repo.refuses(&["converge", " ", ".", "--verify=true"], 2, "invalid_request");
    repo.refuses(&["converge", "Fix it", ".", "--verify=./none"], 2, "verifier_not_run");
    repo.refuses(&["converge", "--lineage=none"], 2, "unknown_run");
    for (option, code) in [
        ("--resume", "nothing_to_resume"),
        ("--protect=[", "invalid_glob"),
        ("--plan=plan.json", "invalid_plan"),
    ] {
        repo.refuses(&[&CONVERGE[..], &[option]].concat(), 2, code);
    }
}

#[test]
fn a_stalled_run_asks_a_person_and_resumes_with_the_answer() {
    let repo = project();
    let idle = [Step::say("It passes now."), Step::CutOff("app".into()), file("app.sh", BROKEN)];
    let (report, _) = converge(&repo, 1, &[], [file("app.sh", HALF)].into_iter().chain(idle));
    assert_eq!((text(&report["status"]), &*repo.read("app.sh")), ("stalled", BROKEN));
    assert_eq!(verdicts(&report), ["changed", "refused", "refused", "no_progress"]);
    assert!(repo.listed(&[]).is_empty());

    repo.ok(&["answer", text(&report["question"]["id"]), "Mind the second line"]);
    let (resumed, prompts) = converge(&repo, 0, &["--resume"], [file("app.sh", FIXED)]);
    assert_has(&prompts[0], "Mind the second line");
    assert_has(&prompts[0], HALF);
    assert_eq!((&resumed["run"], &resumed["cycles"][4]["parent"]), (&report["run"], &json!(1)));
}

#[test]
fn the_rounds_are_a_bound() {
    let repo = project();
    let (report, prompts) = converge(&repo, 1, &["--rounds=1"], [file("app.sh", HALF)]);
    assert_eq!((text(&report["status"]), prompts.len()), ("exhausted", 1));
    assert_eq!(items(&repo.json(&["resume"])["questions"]).len(), 1);
    converge(&repo, 0, &["--resume"], [file("app.sh", FIXED)]);
    assert_eq!(repo.json(&["resume"])["questions"], json!([]));
}

#[test]
fn a_dry_run_changes_nothing_until_it_is_resumed() {
    let repo = project();
    let log = repo.log();
    let (report, _) = converge(&repo, 0, &["--dry-run"], [file("app.sh", FIXED)]);
    assert_has(text(&report["diff"]), "-second=wrong\n+first=right\n");
    assert_eq!((&*repo.read("app.sh"), repo.log()), (BROKEN, log));

    let (report, _) = converge(&repo, 0, &["--resume"], []);
    assert_eq!(repo.read("app.sh"), FIXED);
    assert_eq!(verdicts(&repo.json(&["converge", "--lineage", text(&report["run"])])), ["passed"]);
}

#[test]
fn a_failed_model_loses_no_progress() {
    let repo = project();
    let (failed, _) = converge(&repo, 2, &[], [file("app.sh", HALF), Step::UnknownModel]);
    assert_eq!(failed["error"]["code"], "unknown_model");
    let (report, _) = converge(&repo, 0, &["--resume"], [file("app.sh", FIXED)]);
    assert_eq!(verdicts(&report), ["changed", "passed"]);
}

#[test]
fn a_prompt_shrinks_to_fit_and_keeps_what_matters() {
    let repo = project();
    let filler = "# filler\n".repeat(400);
    repo.write("app.sh", format!("{filler}{BROKEN}{filler}"));
    let replace = format!("app.sh\n<<<<<<< SEARCH\n{BROKEN}=======\n{FIXED}>>>>>>> REPLACE");
    let steps = [Step::PromptTooLong, file("app.sh", FIXED), Step::say(replace)];
    let (report, prompts) = converge(&repo, 0, &[], steps);
    assert!(prompts[1].len() < prompts[0].len());
    assert_has(&prompts[1], BROKEN);
    assert_has(text(&report["cycles"][0]["detail"]), "not shown in full");
    assert_eq!(repo.read("app.sh"), format!("{filler}{FIXED}{filler}"));
}

#[test]
fn a_lone_function_replaces_only_itself_in_the_line_ends_of_its_file() {
    let repo = project();
    let source = "\u{feff}def a():\r\n    return 1\r\n\r\ndef b():\r\n    return 2\r\n";
    repo.write("lib.py", source);
    repo.write("check.sh", "grep -q 'return 3' lib.py");
    converge(
        &repo,
        0,
        &[],
        [Step::say("Use:\n```python\ndef a():\n    return 3\n\nprint(a())\n```")],
    );
    assert_eq!(repo.read("lib.py"), source.replace('1', "3"));
}

#[test]
fn a_plan_is_taken_step_by_step() {
    let repo = project();
    let step = json!({"id": "notes", "requirement": "Write notes", "verify": "test -f doc/notes"});
    repo.write("../plan.json", json!({"steps": [step]}).to_string());
    let (report, _) =
        converge(&repo, 1, &["--plan=../plan.json", "--rounds=1"], [file("app.sh", FIXED)]);
    assert_eq!(report["failure"]["step"], "notes");
    let steps = [file("doc/notes", "Notes\n"), file("app.sh", FIXED)];
    let (report, prompts) = converge(&repo, 0, &["--plan=../plan.json"], steps);
    assert_has(&prompts[0], "Work on step notes now");
    assert_eq!(report["files"], json!(["app.sh", "doc/notes"]));
}

#[test]
fn a_model_may_plan_but_must_do_it_properly() {
    let repo = project();
    let (report, _) = converge(&repo, 1, &["--decompose"], [Step::say("1. This\n1. That")]);
    assert_eq!(report["status"], "planning_failed");
    let steps = [Step::say("1. This\n2. That"), file("app.sh", FIXED)];
    assert_has(&converge(&repo, 0, &["--decompose"], steps).1[1], "Step 2: That");
}

fn example(name: &str) -> Run {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name);
    let repo = Repo::without_git();
    Run::of(repo.program("sh").arg(script.join("run.sh")).env("HOLO", HOLO), b"").exits(0)
}

#[test]
fn the_convergence_example_runs() {
    let run = example("converge");
    assert_has(&run.stderr, "refused: check.sh is a test");
    assert_has(&run.stdout, "Converged: 1 file changed");
    assert_has(&run.stdout, " holds ");
}

#[test]
fn the_handoff_example_runs() {
    let run = example("handoff");
    assert_has(&run.stdout, "was 8080, is now 9090");
    assert_has(&run.stdout, "config.toml moved it");
}
