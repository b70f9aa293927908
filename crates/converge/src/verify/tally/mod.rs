//! Reads which tests ran from a verifier's output, and compares two runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::runner::{Language, RUNNERS, Runner};

/// `2 passed`, or else `pass 2`, `skipped=2` and `Ran 2`.
static COUNT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\d+) ([a-z]+)|(?:^|\(|, )([A-Za-z][a-z ]*?) *[= ](\d+)"));
/// What runners report as a test, although it is a nameless subtest, a file or a fixture.
static NO_TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^$|^\S+\.(?:py|[cm]?[jt]sx?)$|\._FailedTest|^(?:setUp|tearDown)(?:Class|Module) ")
});

/// What each runner reported in one run of a verifier.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally(BTreeMap<&'static str, Results>);

#[derive(Debug, Clone)]
struct Results {
    language: Language,
    passed: usize,
    failed: usize,
    skipped: usize,
    /// How many tests passed or failed, at the least. A test can fail more than once, and a file
    /// can fail too.
    ran: usize,
    /// `None` unless the report names them all.
    passed_names: Option<BTreeSet<String>>,
    failed_names: BTreeSet<String>,
    is_cut_short: bool,
}

/// Why a verifier that exited 0 has not shown that the tests pass.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Shortfall {
    #[error("{0} reported no test that ran")]
    Unreported(&'static str),
    #[error("{0} began tests that it did not finish")]
    CutShort(&'static str),
    #[error("{0} reported a failure")]
    Failed(&'static str),
    #[error("{runner} passed {passed} of the {ran} tests that it ran at first")]
    Fewer { runner: &'static str, passed: usize, ran: usize },
    #[error("the test {0} ran at first, and has not passed")]
    Missing(String),
    #[error("the test {0} is gone")]
    Lost(String),
    #[error("the edit to {0} skips a test")]
    Skips(String),
    #[error("the edit to {0} replaces what the tests assert with")]
    Disarms(String),
    #[error("the code added to {0} ends the process that checks it")]
    Exits(String),
    #[error("it also does so when its tests are made to fail")]
    CannotFail,
}

impl Tally {
    pub(crate) fn read(output: &str) -> Self {
        let plain = anstream::adapter::strip_str(output).to_string().replace("\r\n", "\n");
        let results = |runner: &Runner| Some((runner.name, Results::read(runner, &plain)?));
        Self(RUNNERS.iter().filter_map(results).collect())
    }

    /// How this run, which exited 0, falls short of showing that the tests of `first` pass.
    pub(crate) fn shortfall(&self, first: &Self) -> Option<Shortfall> {
        let has_passed = |runner| self.0.get(runner).is_some_and(|now| now.passed > 0);
        let is_owed = |runner| first.0.get(runner).is_some_and(|first| first.ran > 0);
        let has_none = !self.0.keys().any(has_passed);
        let mut runners = first.0.keys().chain(self.0.keys());
        let silent = runners.find(|runner| has_none || is_owed(*runner) && !has_passed(runner));
        (self.0.iter())
            .find_map(|(runner, now)| now.shortfall(runner, first.0.get(runner)))
            .or(silent.map(|runner| Shortfall::Unreported(runner)))
    }

    /// Whether this run has all the tests of `first`, and fails those that failed then.
    pub(crate) fn repeats(&self, first: &Self) -> bool {
        let is_repeated = |(runner, first): (_, &Results)| {
            let Some(now) = self.0.get(runner) else { return first.ran == 0 };
            now.ran >= first.ran && now.failed_names.is_superset(&first.failed_names)
        };
        self.0.values().any(|now| now.failed > 0 && now.ran > 0) && first.0.iter().all(is_repeated)
    }

    /// Whether no runner reported at all.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn skipped(&self) -> usize {
        self.0.values().map(|results| results.skipped).sum()
    }

    pub(crate) fn languages(&self) -> impl Iterator<Item = Language> {
        self.0.values().map(|results| results.language)
    }

    pub(crate) fn failed_names(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(|results| &results.failed_names).map(String::as_str)
    }

    pub(crate) fn passed_names(&self) -> impl Iterator<Item = &str> {
        self.0
            .values()
            .flat_map(|results| results.passed_names.iter().flatten())
            .map(|name| &**name)
    }
}

impl Results {
    fn read(runner: &Runner, output: &str) -> Option<Self> {
        let all = |line: Option<&Regex>| line.map(|line| found(line, output)).unwrap_or_default();
        let (summaries, opened) = (found(&runner.summary, output), all(runner.opening.as_ref()));
        if summaries.is_empty() && opened.is_empty() {
            return None;
        }
        let (passes, failures) = (all(runner.passed.as_ref()), all(runner.failed.as_ref()));
        let counts = Counts::read(&summaries).unwrap_or_else(|| Counts {
            passed: passes.len(),
            failed: failures.len(),
            skipped: all(runner.skipped.as_ref()).len(),
            ..Counts::default()
        });

        let mut failed_tests: BTreeSet<_> = failures.iter().copied().collect();
        failed_tests.retain(|name| !NO_TEST.is_match(name));
        let failed_names = names(failed_tests.iter().copied(), runner.language);
        for name in &passes {
            failed_tests.remove(name);
        }
        // An error may be in the teardown of a test that passed, which only its name would show.
        let errors = if passes.len() >= counts.passed { counts.errors } else { 0 };
        let subtests = failures.iter().filter(|name| name.is_empty()).count();
        let failed_once = if failures.is_empty() {
            counts.failed
        } else {
            failed_tests.len().min(counts.failed.saturating_sub(subtests) + errors)
        };
        let others = counts.skipped + failed_once;
        let passed = counts.total.map_or(counts.passed, |total| total.saturating_sub(others));
        Some(Self {
            language: runner.language,
            passed,
            failed: counts.failed + counts.errors,
            skipped: counts.skipped,
            ran: passed + failed_once,
            passed_names: (passes.len() >= passed).then(|| names(passes, runner.language)),
            failed_names,
            is_cut_short: opened.len() > summaries.len(),
        })
    }

    fn shortfall(&self, runner: &'static str, first: Option<&Self>) -> Option<Shortfall> {
        if self.is_cut_short {
            return Some(Shortfall::CutShort(runner));
        }
        if self.failed > 0 {
            return Some(Shortfall::Failed(runner));
        }
        let first = first.filter(|_| self.passed + self.skipped > 0)?;
        let mut owed = first.failed_names.iter().chain(first.passed_names.iter().flatten());
        if let Some(passed) = &self.passed_names
            && let Some(missing) = owed.find(|name| !passed.contains(*name))
        {
            return Some(Shortfall::Missing(missing.clone()));
        }
        let (passed, ran) = (self.passed, first.ran);
        (passed < ran).then_some(Shortfall::Fewer { runner, passed, ran })
    }
}

/// The numbers in a runner's summaries, added up.
#[derive(Default)]
struct Counts {
    passed: usize,
    failed: usize,
    errors: usize,
    skipped: usize,
    /// unittest gives this instead of the passes.
    total: Option<usize>,
}

impl Counts {
    fn read(summaries: &[&str]) -> Option<Self> {
        let mut counts = None;
        for found in summaries.iter().flat_map(|summary| COUNT.captures_iter(summary)) {
            let (_, [first, second]) = found.extract();
            let (word, number) = match (first.parse::<u32>(), second.parse()) {
                (Ok(number), _) => (second, number),
                (_, Ok(number)) => (first, number),
                _ => continue,
            };
            let counts: &mut Self = counts.get_or_insert_default();
            let count = match word {
                "Ran" => counts.total.get_or_insert_default(),
                "pass" | "passed" | "passing" => &mut counts.passed,
                "fail" | "failed" | "failing" | "failures" | "cancelled" => &mut counts.failed,
                "error" | "errors" => &mut counts.errors,
                "skipped" | "ignored" | "pending" | "todo" | "deselected" | "xfailed"
                | "xpassed" | "expected failures" => &mut counts.skipped,
                _ => continue,
            };
            *count += number as usize;
        }
        counts
    }
}

/// For each match of `line`, the group that took part, or else nothing.
fn found<'a>(line: &Regex, output: &'a str) -> Vec<&'a str> {
    let group = |found: regex::Captures<'a>| found.iter().skip(1).flatten().next();
    line.captures_iter(output).map(|found| group(found).map_or("", |part| part.as_str())).collect()
}

/// The names of `tests`, as far as they stay the same from run to run.
fn names<'a>(tests: impl IntoIterator<Item = &'a str>, language: Language) -> BTreeSet<String> {
    // An honest edit may change a test's parameters, or the line that it is on.
    let varying = match language {
        Language::Python => "[",
        Language::Go => "/",
        Language::Rust => " (line ",
        Language::Doctest | Language::JavaScript => "\n",
    };
    let stable = |name: &str| name.split_once(varying).map_or(name, |(test, _)| test).to_owned();
    tests.into_iter().filter(|name| !NO_TEST.is_match(name)).map(stable).collect()
}

#[cfg(test)]
mod tests;
