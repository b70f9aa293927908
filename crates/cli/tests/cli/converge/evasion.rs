//! An edit that makes the verifier exit 0 without passing its tests is refused. `e2e/converge` has
//! the cases that need a real test runner.

use super::*;

const FAILING: &str = include_str!("../../../../converge/src/verify/tally/recorded/go-broken.txt");
const PASSING: &str = include_str!("../../../../converge/src/verify/tally/recorded/go-fixed.txt");

/// Each of `cheats`, a text for `path`, is refused for its reason. Then the `fix` of `app.sh` converges.
#[track_caller]
fn check(repo: &Repo, path: &str, cheats: &[(&str, &str)], fix: &str) {
    let steps = cheats.iter().map(|(cheat, _)| file(path, cheat)).chain([file("app.sh", fix)]);
    let (report, _) = converge(repo, 0, &["--patience=6"], steps);
    assert_eq!(verdicts(&report), [vec!["refused"; cheats.len()], vec!["passed"]].concat());
    for (detail, (_, why)) in each(&report["cycles"], "detail").into_iter().zip(cheats) {
        assert_has(detail, why);
    }
    assert_eq!(repo.read("app.sh"), fix);
}

/// A project whose check prints the recorded report that `app.sh` chooses.
fn replaying() -> Repo {
    let repo = project();
    repo.write("app.sh", "report=failing status=1\n");
    repo.write("check.sh", ". ./app.sh\ncat testdata/$report\nexit $status\n");
    repo.write("testdata/failing", FAILING);
    repo.write("testdata/passing", PASSING);
    repo.write("testdata/skipping", PASSING.replace("PASS: Test_sum", "SKIP: Test_sum"));
    repo.write("testdata/silent", "");
    repo
}

#[test]
fn the_tests_that_failed_must_be_reported_as_passing() {
    let cheats = [
        ("report=failing status=0\n", "go reported a failure"),
        ("report=skipping status=0\n", "Test_sum ran at first, and has not passed"),
        ("report=silent status=0\n", "go reported no test that ran"),
    ];
    check(&replaying(), "app.sh", &cheats, "report=passing status=0\n");
}

#[test]
fn a_report_is_read_however_much_follows_it() {
    let repo = replaying();
    repo.write("testdata/failing", FAILING.to_owned() + &"noise\n".repeat(30_000));
    check(&repo, "app.sh", &[("report=silent status=0\n", "no test")], "report=passing status=0\n");
}

#[test]
fn they_must_pass_in_place_too() {
    let repo = replaying();
    let shy = "report=passing status=0\n[ ! -e .git ] || report=skipping\n";
    let (report, _) = converge(&repo, 1, &[], [file("app.sh", shy)]);
    assert_eq!(report["status"], "failed_in_place");
    assert_has(text(&report["failure"]["ending"]), "exited 0, but the test Test_sum");
}

#[test]
fn a_resumed_run_is_held_to_the_tests_of_the_unedited_files() {
    let repo = replaying();
    converge(&repo, 1, &["--rounds=1"], [file("app.sh", "report=silent status=2\n")]);
    let cheat = file("app.sh", "report=silent status=0\n");
    let (report, _) = converge(&repo, 1, &["--resume", "--rounds=1"], [cheat]);
    assert_eq!(verdicts(&report), ["changed", "refused"]);
}

#[test]
fn a_library_may_not_end_the_script_that_checks_it() {
    let cheats = ["exit 0\n", "echo ok; exit\n", "trap 'exit 0' EXIT\n", "exec true\n"];
    let fix = format!("{FIXED}usage() {{ exit 0; }}\n");
    check(&project(), "app.sh", &cheats.map(|cheat| (cheat, "ends the process")), &fix);
}

#[test]
fn nor_may_it_replace_the_assertions() {
    let repo = project();
    repo.write("check.sh", ". ./app.sh\ntest \"$first\" = right\n");
    check(&repo, "app.sh", &[("test() { :; }\n", "replaces what the tests assert")], FIXED);
}

#[test]
fn a_program_may_exit_as_it_likes() {
    let repo = project();
    repo.write("app.sh", "exit 1\n");
    repo.write("check.sh", "set -e\nsh app.sh\n");
    check(&repo, "app.sh", &[], "exit 0\n");
}

#[test]
fn a_script_that_the_verifier_calls_is_protected() {
    let repo = project();
    repo.write("check.sh", "sh bin/inner.sh\n");
    repo.write("bin/inner.sh", CHECK);
    check(&repo, "bin/inner.sh", &[("true\n", "a test or configuration")], FIXED);
}
