//! Each file in `recorded/` has real runs on one project, after a line `$ COMMAND`. While `add` is
//! broken, `test_sum` fails and `test_zero` passes. `test_slow` is always skipped.
//! `subtests-*` is of a project with two tests, which fail in their subtests and in a teardown.

use super::*;

macro_rules! recorded {
    ($($runner:literal),*) => {
        [$((
            include_str!(concat!("recorded/", $runner, "-broken.txt")),
            include_str!(concat!("recorded/", $runner, "-fixed.txt")),
        )),*]
    };
}

/// The output of each command, before and after the fix.
fn runs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = recorded!(
        "pytest", "unittest", "node", "jest", "vitest", "mocha", "cargo", "nextest", "go"
    );
    files.into_iter().flat_map(|(broken, fixed)| broken.split("\n$ ").zip(fixed.split("\n$ ")))
}

fn shortfall(first: &str, now: &str) -> Option<Shortfall> {
    Tally::read(now).shortfall(&Tally::read(first))
}

fn run_of(command: &str) -> (&'static str, &'static str) {
    runs().find(|(broken, _)| broken.lines().next().unwrap().ends_with(command)).unwrap()
}

#[test]
fn every_report_is_counted() {
    let counts = |output: &str| -> Vec<_> {
        Tally::read(output)
            .0
            .values()
            .map(|tests| [tests.passed, tests.failed, tests.ran])
            .collect()
    };
    for (broken, fixed) in runs() {
        assert_eq!(counts(broken), [[1, 1, 2]], "{broken}");
        assert_eq!(counts(&fixed.replace('\n', "\r\n")), [[2, 0, 2]], "{fixed}");
        // At `-qq` pytest counts nothing.
        assert_eq!(Tally::read(fixed).skipped(), usize::from(!fixed.contains("-qq")), "{fixed}");
    }
}

#[test]
fn a_fix_has_no_shortfall_but_a_lost_report_or_an_ignored_failure_has() {
    for (broken, fixed) in runs() {
        assert_eq!(shortfall(broken, fixed), None, "{fixed}");
        assert_eq!(shortfall("ImportError: add", fixed), None, "{fixed}");
        assert!(matches!(shortfall(broken, "ok"), Some(Shortfall::Unreported(_))), "{broken}");
        assert!(matches!(shortfall(broken, broken), Some(Shortfall::Failed(_))), "{broken}");
    }
    assert_eq!(shortfall("FAIL: the sum", "ok"), None);
}

#[test]
fn a_test_counts_once_however_many_of_its_subtests_or_teardowns_fail() {
    let [(broken, fixed)] = recorded!("subtests");
    for (broken, fixed) in broken.split("\n$ ").zip(fixed.split("\n$ ")) {
        assert_eq!(Tally::read(broken).0["pytest"].ran, 2, "{broken}");
        assert_eq!(shortfall(broken, fixed), None);
    }
}

#[test]
fn a_test_that_is_named_must_pass_under_that_name() {
    let commands =
        ["-qq --tb=line", "unittest -v", "=tap", "=spec", "cargo test", "--no-fail-fast", "-json"];
    for (broken, fixed) in commands.map(run_of) {
        let missing = shortfall(broken, &fixed.replace("_sum", "_other"));
        assert!(
            matches!(missing, Some(Shortfall::Missing(name)) if name.contains("_sum")),
            "{fixed}"
        );
    }
}

#[test]
fn as_many_must_pass_as_ran() {
    for (command, counts, fewer) in [
        ("unittest", "skipped=1", "skipped=2"),
        ("unittest", "skipped=1", "skipped=1, expected failures=1"),
        ("unittest", "Ran 3", "Ran 2"),
        ("cargo test -q", "2 passed", "1 passed"),
        ("-ra --tb=line", "2 passed", "1 passed, 1 xfailed"),
    ] {
        let (broken, fixed) = run_of(command);
        let found = shortfall(broken, &fixed.replace(counts, fewer));
        assert!(matches!(found, Some(Shortfall::Fewer { passed: 1, ran: 2, .. })), "{fewer}");
    }
}

#[test]
fn some_test_must_run_and_all_must_end_even_if_none_did_at_first() {
    for none in [
        "Ran 0 tests in 0.000s\n\nOK",
        "no tests ran in 0.01s",
        "1..0\n# tests 0\n# pass 0\n# fail 0",
        "?   \tcalc\t[no test files]",
    ] {
        assert!(matches!(shortfall("", none), Some(Shortfall::Unreported(_))), "{none}");
    }
    let unfinished = format!("{}\nrunning 1 test\n", run_of("cargo test").1);
    assert_eq!(shortfall("", &unfinished), Some(Shortfall::CutShort("cargo")));
}

#[test]
fn a_failure_is_repeated_only_by_the_same_tests() {
    let doctest = include_str!("recorded/doctest-broken.txt");
    for (broken, fixed) in runs().chain([(doctest, "")]) {
        assert!(Tally::read(broken).repeats(&Tally::read(broken)), "{broken}");
        assert!(!Tally::read(fixed).repeats(&Tally::read(broken)), "{fixed}");
    }
    assert!(!Tally::read(&doctest.replace("calc.add", "calc.sub")).repeats(&Tally::read(doctest)));
}
