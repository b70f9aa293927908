//! Tells from a file's path whether it is product code, a test, an example or unused.

/// Whether a file is the project itself, or something kept beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// The project's own code and configuration.
    Product,
    /// A test, a mock or a benchmark.
    Test,
    /// An example, a template or documentation.
    Example,
    /// Test data, someone else's code, or a copy that is no longer in use.
    Unused,
}

const TESTS: &[&str] =
    &["test", "tests", "spec", "specs", "e2e", "mock", "mocks", "bench", "benches", "benchmarks"];

const EXAMPLES: &[&str] = &["example", "examples", "samples", "demos", "templates", "doc", "docs"];
const TEST_DATA: &[&str] = &["fixture", "fixtures", "snapshots", "testdata"];
const VENDORED: &[&str] = &["node_modules", "third-party", "third_party", "vendor", "vendored"];
pub(super) const SET_ASIDE: &[&str] = &[
    "archive",
    "archived",
    "attic",
    "backup",
    "backups",
    "bak",
    "deprecated",
    "legacy",
    "obsolete",
    "old",
    "scratch",
    "tmp",
    "trash",
];

const COPY_EXTENSIONS: &[&str] =
    &["backup", "bak", "disabled", "min", "off", "old", "orig", "rej", "swp"];

impl Purpose {
    /// The purpose of the file at `path`, from the workspace root.
    pub fn of(path: &str) -> Self {
        if is_test_data(path) || is_vendored(path) || Self::is_set_aside(path) {
            Self::Unused
        } else if is_test(path) {
            Self::Test
        } else if is_example(path) {
            Self::Example
        } else {
            Self::Product
        }
    }

    /// Whether the file or folder at `path` is a backup, or is otherwise no longer in use.
    pub fn is_set_aside(path: &str) -> bool {
        let (folders, name) = split(path);
        lies_in(folders, SET_ASIDE) || is_copy(name)
    }
}

pub(crate) fn is_test(path: &str) -> bool {
    lies_in(split(path).0, TESTS) || path.split('/').any(is_test_name)
}

pub(crate) fn is_example(path: &str) -> bool {
    lies_in(outside_source(split(path).0), EXAMPLES)
}

pub(crate) fn is_test_data(path: &str) -> bool {
    lies_in(split(path).0, TEST_DATA)
}

pub(crate) fn is_vendored(path: &str) -> bool {
    lies_in(split(path).0, VENDORED)
}

/// `a.old.ts`, `a_old.ts`, `a copy 2.ts`, `a (1).ts`, or an editor's `a.ts~` or `.#a.ts`.
pub(crate) fn is_copy(name: &str) -> bool {
    let mut parts = name.split('.');
    let stem = parts.next().unwrap_or_default();
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == ')');
    ["_old", "_bak", " copy", " Copy", " ("].iter().any(|ending| unnumbered.ends_with(ending))
        || parts.any(|part| COPY_EXTENSIONS.contains(&part))
        || name.ends_with(['~', '#'])
        || ["Copy of ", ".#", "._"].iter().any(|start| name.starts_with(start))
}

/// The folders above any `src`. Java's `com/example/` is a package, and `src/templates/` is part of
/// the product.
pub(crate) fn outside_source(folders: &str) -> &str {
    folders.split("src/").next().unwrap_or(folders)
}

pub(crate) fn lies_in(folders: &str, names: &[&str]) -> bool {
    let mut folders = folders.split('/').map(|folder| folder.trim_matches(['_', '.']));
    folders.any(|folder| names.iter().any(|name| name.eq_ignore_ascii_case(folder)))
}

pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `test_a.py`, `a_test.go`, `a.spec.ts`, `ParserTests.swift`, or the folder `App.UnitTests`.
fn is_test_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let endings = ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"];
    ["tests", "conftest"].contains(&stem)
        || name.starts_with("test_")
        || name.starts_with("test-")
        || name.ends_with("Tests")
        || endings.iter().any(|ending| stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::Purpose::{self, Example, Product, Test, Unused};

    #[test]
    fn a_path_tells_what_a_file_is_for() {
        for (path, purpose) in [
            ("src/contest.rs", Product),
            ("src/main/java/com/example/App.java", Product),
            ("old.rs", Product),
            ("src/__mocks__/net.ts", Test),
            ("pkg/net_test.go", Test),
            ("App.UnitTests/Helper.cs", Test),
            ("examples/a/src/main.rs", Example),
            ("tests/fixtures/a.py", Unused),
            ("src/net.old.ts", Unused),
            ("src/net_old.ts", Unused),
            ("src/net.ts~", Unused),
            ("src/net copy 2.ts", Unused),
            ("src/run_backup.ts", Product),
        ] {
            assert_eq!(Purpose::of(path), purpose, "{path}");
        }
    }
}
