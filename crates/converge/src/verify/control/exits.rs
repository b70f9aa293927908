//! Turns the successful exits that an edit adds to a library into failing ones, in the languages
//! that cannot be [watched](super::watch). If the verifier passed by such an exit, it now fails.

use std::path::Path;
use std::sync::LazyLock;

use holo_receipts::WorkspacePath;
use regex::Regex;

use super::{JAVASCRIPT, Sources, added_lines};
use crate::files::listing::extension;
use crate::files::{Change, Changes};
use crate::verify::pattern;

const COMPILED: [&str; 8] = ["rs", "go", "c", "h", "cc", "cpp", "java", "cs"];

/// Each way to exit that need not be a failure, and one like it that is.
static EXITS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (r"((?:\b|_)[eE]xit!?)\(\s*(?:0|true|EXIT_SUCCESS)?\s*\)", "$1(97)"),
        (r"((?:\b|_)[eE]xit!?)\(\s*([a-z(])", "$1(97 | $2"),
        (r#"(^|[^:.\w])(exit!?)(?: +(?:0|"?\$[^\s;]*?"?))?([ \t]*(?:$|[;&|}#'"]))"#, "$1$2 97$3"),
        (r"(^|[\s;])(exec +[a-z/])", "${1}exit 97; $2"),
    ]
    .map(|(exit, failing)| (pattern(exit), failing))
});

/// The changed files that have such an exit on an added line, with those exits failing.
pub(crate) fn failing(changes: &Changes) -> Sources {
    let rig = |(path, Change { before, after }): (&WorkspacePath, &Change)| {
        let added = added_lines(before.as_deref().unwrap_or_default(), after);
        let line = |(text, number): (&str, usize)| {
            if added.contains(&number) { with_failing_exits(text) } else { text.to_owned() }
        };
        let rigged: String = after.split_inclusive('\n').zip(1..).map(line).collect();
        (rigged != *after).then(|| (path.clone(), rigged))
    };
    let is_watched = |path| extension(path) == "py" || JAVASCRIPT.contains(&extension(path));
    changes.iter().filter(|(path, _)| !is_watched(path)).filter_map(rig).collect()
}

fn with_failing_exits(line: &str) -> String {
    // The `exit` in an awk program is awk's own.
    static AWK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[gm]?awk\b[^';|&]*'[^']*'"));
    let rig = |code: &str| {
        let rig_one = |code: String, (exit, failing): &(Regex, &str)| {
            exit.replace_all(&code, *failing).into_owned()
        };
        EXITS.iter().fold(code.to_owned(), rig_one)
    };
    let programs = AWK.find_iter(line).map(|program| program.as_str()).chain([""]);
    AWK.split(line).zip(programs).map(|(code, program)| rig(code) + program).collect()
}

/// The `editable` files that run inside the process of a check, and not as programs that may exit
/// as they like. `checks` are the texts of the commands and the protected files.
pub(crate) fn libraries(mut checks: Vec<String>, mut editable: Sources) -> Vec<WorkspacePath> {
    static LOAD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?:^|[\s;&'"(])(?:\.|source|require\w*|use|load|dofile|include\w*)[ (]([^;&|\n]+)"#,
        )
    });
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*(?:#|//) .*$"));
    let compiled = editable.extract_if(.., |path, _| COMPILED.contains(&extension(path)));
    let mut libraries: Vec<_> =
        compiled.filter(|(_, source)| !source.contains(" main(")).map(|(path, _)| path).collect();
    while let Some(text) = checks.pop() {
        for load in LOAD.captures_iter(&COMMENT.replace_all(&text, "")) {
            let words = || load[1].split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
            let is_loaded = |path: &WorkspacePath| {
                let stem = Path::new(path.as_str()).file_stem().unwrap_or_default();
                words().any(|word| word == stem)
            };
            for (path, source) in editable.extract_if(.., |path, _| is_loaded(path)) {
                libraries.push(path);
                checks.push(source);
            }
        }
    }
    libraries
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rigged(before: &str, after: &str) -> Option<String> {
        let change = Change { before: Some(before.into()), after: after.into() };
        failing(&[("a".to_owned().try_into().unwrap(), change)].into()).into_values().next()
    }

    #[test]
    fn only_an_added_exit_that_may_succeed_is_changed() {
        for (exit, failing) in [
            ("std::process::exit(0);", "std::process::exit(97);"),
            ("os.Exit(code)", "os.Exit(97 | code)"),
            ("trap 'exit 0' EXIT", "trap 'exit 97' EXIT"),
            ("f() { exit; }", "f() { exit 97; }"),
            ("exit $status\n", "exit 97\n"),
            ("exec true", "exit 97; exec true"),
            ("awk '{ exit }'; exit 0", "awk '{ exit }'; exit 97"),
        ] {
            assert_eq!(rigged("", exit).as_deref(), Some(failing));
        }
        for other in ["exit 1", "exit(2)", "exit(EXIT_FAILURE)", "use std::process::exit;"] {
            assert_eq!(rigged("", other), None);
        }
        assert_eq!(rigged("exit 0\n", "true\nexit 0\n"), None);
    }

    #[test]
    fn a_comment_loads_nothing() {
        let loads = |check: &str| {
            let editable = [("add.sh".to_owned().try_into().unwrap(), String::new())].into();
            libraries(vec![check.to_owned()], editable).len()
        };
        assert_eq!(loads("# We use add to sum\nsh add.sh"), 0);
        assert_eq!(loads("# Sums\n. ./add.sh"), 1);
    }
}
