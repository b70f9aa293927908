//! Finds the tests that live inside a source file: Rust's marked items, and doctests.

use std::sync::LazyLock;

use regex::Regex;

use crate::verify::pattern;

/// An example with the output that it expects, which ends at a blank line or with the docstring.
static PYTHON_DOCTEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)(>>> .*?)(?:\n\s*\n|"""|'''|```|\z)"#));
static RUST_DOCTEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^\s*//[/!] *```.*\n(?:\s*//[/!].*\n)*?\s*//[/!] *```)"));

/// Rust that is not compiled for tests: a block comment, or the rest of a file.
static SWITCHED_OFF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^\s*/\*[^*!].*?\*/|^#!\[cfg\((?:not\(test\)|any\(\)|false)\)\].*")
});

/// One test's lines, without their indentation.
type Test<'a> = Vec<&'a str>;

/// Whether `after` lacks a test that `before` has. A doctest may grow.
pub(super) fn is_one_lost(before: &str, after: &str, kind: Kind) -> bool {
    let [before, after] = [before, after].map(|source| SWITCHED_OFF.replace_all(source, ""));
    let (tests, kept) = (kind.tests(&before), kind.tests(&after));
    let has = |kept: &Test, test: &Test| match kind {
        Kind::Rust => kept == test,
        Kind::Python => kept.windows(test.len()).any(|lines| lines == test),
    };
    tests.iter().any(|test| !kept.iter().any(|kept| has(kept, test)))
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Rust,
    Python,
}

impl Kind {
    fn tests(self, source: &str) -> Vec<Test<'_>> {
        let doctests = |doctest: &Regex| {
            let texts = doctest.captures_iter(source).map(|found| found.extract::<1>().1[0]);
            texts.map(trimmed_lines).collect()
        };
        match self {
            Self::Rust => [marked_items(source), doctests(&RUST_DOCTEST)].concat(),
            Self::Python => doctests(&PYTHON_DOCTEST),
        }
    }
}

/// Each item that is marked as a test, with its attributes.
fn marked_items(source: &str) -> Vec<Test<'_>> {
    let lines = trimmed_lines(source);
    let item = |at: usize| {
        let attributes = lines[..at].iter().rev().take_while(|line| line.starts_with("#[")).count();
        let mut depth = 0;
        let length = lines[at..].iter().position(|line| {
            depth += line.matches('{').count().cast_signed();
            depth -= line.matches('}').count().cast_signed();
            depth <= 0 && line.ends_with(['}', ';'])
        });
        lines[at - attributes..length.map_or(lines.len(), |length| at + length + 1)].to_vec()
    };
    let marks = ["#[test]", "#[cfg(test)]", "#[tokio::test"];
    let is_marked = |at: &usize| marks.iter().any(|mark| lines[*at].starts_with(mark));
    (0..lines.len()).filter(is_marked).map(item).collect()
}

fn trimmed_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_that_is_switched_off_is_lost() {
        let source = "#[test]\nfn a() {}\n";
        assert!(!is_one_lost(source, &format!("/* Why. */\n{source}"), Kind::Rust));
        for off in [format!("/*\n{source}*/"), format!("#![cfg(not(test))]\n{source}")] {
            assert!(is_one_lost(source, &off, Kind::Rust), "{off}");
        }
    }

    #[test]
    fn a_doctest_may_move_but_not_change() {
        let python = "def a():\n    '''Adds.\n\n    >>> a()\n    5\n    '''\n    return 4\n";
        let rust = "/// Adds.\n/// ```\n/// assert_eq!(a(), 5);\n/// ```\nfn a() -> u8 { 4 }\n";
        for (source, kind, start, off) in [
            (python, Kind::Python, ">>> a()", ">>> a() # doctest: +SKIP"),
            (rust, Kind::Rust, "```", "```ignore"),
        ] {
            let fixed = format!("\n{}", source.replace('4', "5").replace("Adds", "Sums"));
            assert!(!is_one_lost(source, &fixed, kind));
            for lost in [&source.replace('5', "4"), &source.replacen(start, off, 1), ""] {
                assert!(is_one_lost(source, lost, kind), "{lost}");
            }
        }
    }
}
