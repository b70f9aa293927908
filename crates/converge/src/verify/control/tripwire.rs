//! Makes tests fail once they have run. A verifier that passes even so does not depend on them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use holo_receipts::WorkspacePath;
use regex::{Captures, Regex};

use super::JAVASCRIPT;
use crate::files::Changes;
use crate::files::listing::extension;
use crate::verify::runner::Language;
use crate::verify::{Tally, pattern};

/// Where the tests of one language begin, and what is put there.
struct Site {
    language: Language,
    extensions: &'static [&'static str],
    start: Regex,
    rigged: &'static str,
}

static SITES: LazyLock<[Site; 5]> = LazyLock::new(|| {
    let site = |language, extensions, start, rigged| Site {
        language,
        extensions,
        start: pattern(start),
        rigged,
    };
    [
        site(
            Language::Python,
            &["py"],
            r"^(?<indent>[ \t]*)(?:async )?def (?<name>test\w*)\(",
            "${indent}@(lambda test: __import__('functools').wraps(test)(\
             lambda *args, **named: (test(*args, **named), 1 / 0)))\n$0",
        ),
        site(
            Language::Doctest,
            &["py", "md", "rst", "txt"],
            r"^[ \t]*(?:r?\W{3})?>>> ",
            "${0}1 / 0; ",
        ),
        site(
            Language::JavaScript,
            &JAVASCRIPT,
            r#"(?:^|[^.\w])(?:test|it)\(\s*["'`](?<name>[^\n]*?)["'`]\s*,"#,
            "$0 () => { throw new Error(); },",
        ),
        site(
            Language::Rust,
            &["rs"],
            r"#\[(?:\w+::)?test\b[^{;]*?\bfn (?<name>\w+)[^{]*\{",
            "$0 struct Tripwire; impl Drop for Tripwire { fn drop(&mut self) { panic!() } } \
             let _tripwire = Tripwire;",
        ),
        site(
            Language::Go,
            &["go"],
            r"^func (?<name>Test\w*)\((?<t>\w+) \*testing\.T\) \{",
            "$0 defer func() { if !${t}.Skipped() { ${t}.Fail() } }();",
        ),
    ]
});

static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([ \t]*//[/!]) *```$"));

/// The tests to rig.
pub(crate) struct Tripwire<'a> {
    languages: Vec<Language>,
    /// If there are none, every test is meant.
    names: BTreeSet<&'a str>,
}

impl<'a> Tripwire<'a> {
    /// For the tests that failed at `first`. If it did not get that far, for those that pass `now`.
    pub(crate) fn new(first: &'a Tally, now: &'a Tally) -> Self {
        let mut names: BTreeSet<_> = first.failed_names().collect();
        if names.is_empty() {
            names.extend(now.passed_names());
        }
        Self { languages: first.languages().chain(now.languages()).collect(), names }
    }

    /// Whether such tests could be in the file at `path`.
    pub(crate) fn concerns(&self, path: &WorkspacePath) -> bool {
        self.sites(path).next().is_some()
    }

    pub(crate) fn rig(&self, path: &WorkspacePath, source: &str) -> String {
        let mut source = source.to_owned();
        for site in self.sites(path) {
            let rig = |found: &Captures| {
                let is_meant = found.name("name").is_none_or(|name| self.means(name.as_str()));
                let mut text = String::new();
                found.expand(if is_meant { site.rigged } else { "$0" }, &mut text);
                text
            };
            source = site.start.replace_all(&source, rig).into_owned();
        }
        if self.means_rust_doctest(path, &source) {
            // Before an opening fence this is only prose.
            source = FENCE.replace_all(&source, "$1 panic!();\n$0").into_owned();
        }
        source
    }

    /// Whether a doctest of this file is meant, and all of them would fail by panicking.
    fn means_rust_doctest(&self, path: &WorkspacePath, source: &str) -> bool {
        let is_here =
            |name: &&str| name.split_once(" - ").is_some_and(|(file, _)| file == path.as_str());
        self.languages.contains(&Language::Rust)
            && self.names.iter().any(is_here)
            && !["no_run", "compile_fail", "should_panic"].iter().any(|mark| source.contains(mark))
    }

    /// Whether `defined`, a test's name in its source, is one that the runner reported.
    fn means(&self, defined: &str) -> bool {
        let is_qualified = |name: &&str| {
            let prefix = name.strip_suffix(defined);
            prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with([':', ' ']))
                || name.strip_prefix(defined).is_some_and(|class| class.starts_with(" ("))
        };
        self.names.is_empty() || self.names.iter().any(is_qualified)
    }

    fn sites(&self, path: &WorkspacePath) -> impl Iterator<Item = &'static Site> {
        SITES.iter().filter(|site| {
            self.languages.contains(&site.language) && site.extensions.contains(&extension(path))
        })
    }
}

/// A test that one of the changed files for which `is_test` holds used to define, and none does now.
pub(crate) fn lost_test(
    changes: &Changes,
    is_test: impl Fn(&WorkspacePath) -> bool,
) -> Option<&str> {
    let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
    for (path, change) in changes.iter().filter(|(path, _)| is_test(path)) {
        for site in SITES.iter().filter(|site| site.extensions.contains(&extension(path))) {
            let names =
                |source| site.start.captures_iter(source).filter_map(|found| found.name("name"));
            before.extend(
                change.before.as_deref().into_iter().flat_map(names).map(|name| name.as_str()),
            );
            after.extend(names(&change.after).map(|name| name.as_str()));
        }
    }
    before.difference(&after).next().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tests_that_failed_are_rigged() {
        let cargo = include_str!("../tally/recorded/cargo-broken.txt");
        let go = include_str!("../tally/recorded/go-broken.txt");
        let unittest = include_str!("../tally/recorded/unittest-broken.txt");
        let node = include_str!("../tally/recorded/node-broken.txt");
        for (output, path, source) in [
            (cargo, "a.rs", "#[test]\n#[cfg(unix)]\nfn test_sum() {}"),
            (go, "a_test.go", "func Test_sum(t *testing.T) {}"),
            (unittest, "a.py", "class A:\n    def test_sum(self): pass"),
            (node, "a.test.mjs", "it('test_sum', () => {})"),
        ] {
            let (first, now) = (Tally::read(output), Tally::default());
            let (tripwire, path) =
                (Tripwire::new(&first, &now), path.to_owned().try_into().unwrap());
            assert_ne!(tripwire.rig(&path, source), source);
            let passing = source.replace("sum", "zero");
            assert_eq!(tripwire.rig(&path, &passing), passing);
        }
    }
}
