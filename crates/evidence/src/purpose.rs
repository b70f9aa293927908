//! What a file is for, as far as its path tells.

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
const UNUSED: &[&str] = &[
    "archive",
    "archived",
    "backup",
    "backups",
    "deprecated",
    "fixture",
    "fixtures",
    "legacy",
    "node_modules",
    "old",
    "snapshots",
    "testdata",
    "third-party",
    "third_party",
    "vendor",
];
const UNUSED_ENDINGS: &[&str] = &["backup", "bak", "disabled", "min", "old", "orig"];

impl Purpose {
    /// The purpose of the file at `path`, from the workspace root.
    pub fn of(path: &str) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        // Java's `com/example/` is a package, and `src/templates/` is part of the product.
        let outer = folders.split("src/").next().unwrap_or(folders);
        let lies_in = |folders: &str, names: &[&str]| {
            let mut folders = folders.split('/').map(|folder| folder.trim_matches(['_', '.']));
            folders.any(|folder| names.iter().any(|name| name.eq_ignore_ascii_case(folder)))
        };
        if lies_in(folders, UNUSED) || is_copy(name) {
            Self::Unused
        } else if lies_in(folders, TESTS) || path.split('/').any(is_test_name) {
            Self::Test
        } else if lies_in(outer, EXAMPLES) {
            Self::Example
        } else {
            Self::Product
        }
    }
}

/// `a.old.ts`, `a_old.ts` or `a copy.ts`.
fn is_copy(name: &str) -> bool {
    let mut parts = name.split('.');
    parts.next().is_some_and(|stem| ["_old", "_bak", " copy"].iter().any(|it| stem.ends_with(it)))
        || parts.any(|part| UNUSED_ENDINGS.contains(&part))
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
            ("src/run_backup.ts", Product),
        ] {
            assert_eq!(Purpose::of(path), purpose, "{path}");
        }
    }
}
