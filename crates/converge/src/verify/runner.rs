//! The test runners whose reports are understood, and how each one words them.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// The language in which a runner's tests are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    Doctest,
    JavaScript,
    Rust,
    Go,
}

/// One runner's report. In each pattern, the group that takes part holds what is wanted.
pub(super) struct Runner {
    pub(super) name: &'static str,
    pub(super) language: Language,
    /// A line that shows the runner at work, and any counts in it.
    pub(super) summary: Regex,
    pub(super) passed: Option<Regex>,
    pub(super) failed: Option<Regex>,
    pub(super) skipped: Option<Regex>,
    /// A line that is owed a summary.
    pub(super) opening: Option<Regex>,
}

pub(super) static RUNNERS: LazyLock<[Runner; 10]> = LazyLock::new(|| {
    use Language::{Doctest, Go, JavaScript, Python, Rust};

    // `go test -json` wraps the lines of `go test -v`.
    let go = |verdict| format!(r#"(?:^ *|"Output":" *)--- {verdict}: (\S+) \("#);
    let libtest = |verdict| format!(r"^test (.+?)(?: - should panic)? \.\.\. {verdict}$");
    let nextest = |verdict| format!(r"^ +{verdict} \[.*?\] (?:\( *\d+/\d+\) )?(.+)$");
    let node = |tap, spec| {
        format!(r"^ *{tap} \d+ - ([^#\n]+)\n +---\n +duration_ms|^ *{spec} (.+) \([\d.]+ms\)$")
    };
    [
        Runner::new(
            "pytest",
            Python,
            r"^=* ?((?:\d+ [a-z ]+,? )+|no tests ran )in [\d.]+s\b|^=+ short test summary info",
        )
        .naming(
            r"^PASSED (\S+::.+)$",
            r"^(?:FAILED|ERROR) (\S+\.\w+(?:::.+?)?)(?: - .*)?$|^SUBFAILED",
        ),
        Runner::new(
            "unittest",
            Python,
            r"^(Ran \d+ tests? in .*\n\n(?:OK|FAILED|NO TESTS RAN).*)$",
        )
        .naming(r"^(\w+ \(\w+\.[\w.]+\)) \.\.\. ok$", r"^(?:FAIL|ERROR): (\w+ \([\w.]+\))"),
        Runner {
            failed: Some(pattern(r#"^File ".*", line \S+, in (\S+)\nFailed example"#)),
            ..Runner::new("doctest", Doctest, r"^\*\*\*Test Failed\*\*\*")
        },
        Runner::new("node", JavaScript, r"^[#ℹ] ((?:pass|fail|cancelled|skipped|todo) +\d+)$")
            .naming(&node("ok", "✔"), &node("not ok", "✖")),
        Runner::new("jest", JavaScript, r"^Tests: +(.*\d+ total)$"),
        Runner::new("vitest", JavaScript, r"^ +Tests  (\d.* \(\d+\)|no tests)$"),
        Runner::new("mocha", JavaScript, r"^  (\d+ (?:passing|failing|pending))(?: \(\w+\))?$"),
        Runner {
            opening: Some(pattern(r"^running \d+ tests?$")),
            ..Runner::new("cargo", Rust, r"^test result: \w+\. (.*)$")
                .naming(&libtest("ok"), &format!("{}|^---- (.+) stdout ----$", libtest("FAILED")))
        },
        Runner::new("nextest", Rust, r"^ +Summary \[.*\] \S+ tests? run: (.*)$")
            .naming(&nextest("PASS"), &nextest("FAIL")),
        Runner {
            skipped: Some(pattern(&go("SKIP"))),
            ..Runner::new("go", Go, r#"^(?:ok  |FAIL|\?   )\t\S|^\{"Time":.*"Action":"start""#)
                .naming(&go("PASS"), &go("FAIL"))
        },
    ]
});

impl Runner {
    fn new(name: &'static str, language: Language, summary: &str) -> Self {
        let summary = pattern(summary);
        Self { name, language, summary, passed: None, failed: None, skipped: None, opening: None }
    }

    fn naming(self, passed: &str, failed: &str) -> Self {
        Self { passed: Some(pattern(passed)), failed: Some(pattern(failed)), ..self }
    }
}

/// Variables that have pytest and go name the tests that pass, whatever script starts them.
pub(super) fn naming_variables(dir: &Path) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![with_option("PYTEST_ADDOPTS", "-rfEp")];
    // The variable hides what `go env -w` has set, so go is asked for that.
    if dir.ancestors().any(|above| above.join("go.mod").is_file())
        && let Ok(asked) = Command::new("go").args(["env", "GOFLAGS"]).output()
    {
        let flags = format!("{} -v", String::from_utf8_lossy(&asked.stdout).trim());
        variables.push(("GOFLAGS", flags.into()));
    }
    variables
}

/// The variable `name` as it is set, followed by `option`.
pub(super) fn with_option(name: &'static str, option: &str) -> (&'static str, OsString) {
    let mut value = env::var_os(name).unwrap_or_default();
    value.push(format!(" {option}"));
    (name, value)
}
