//! Decides which files a model may change. Tests and configuration decide whether its work passes,
//! so they are protected.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use holo_ledger::Ledger;
use holo_receipts::WorkspacePath;

use crate::Task;
use crate::error::Result;
use crate::files::listing;
use crate::verify::npm_test;

/// Names of files and directories, at any depth.
const TESTS: &str = "test tests __tests__ __mocks__ __snapshots__ spec specs testdata fixtures \
    test_* test-* test.* tests.* *_test.* *_tests.* *-test.* *.test.* *.spec.* *_spec.* \
    *.snap *.golden expected expected.* *.expected";
const CONFIGURATION: &str = ".* cargo.toml build.rs rust-toolchain* go.mod go.work package.json \
    tsconfig*.json *.config.{js,cjs,mjs,ts,cts,mts,json} jest.setup.* node_modules pyproject.toml \
    setup.py setup.cfg tox.ini pytest.ini noxfile.py conftest.py requirements*.txt *.pth \
    sitecustomize* usercustomize* pytest pytest.py unittest unittest.py {gnu,}makefile justfile \
    cmakelists.txt pom.xml build.gradle* gemfile rakefile";
/// Protected too, but tools rewrite them as they run.
const LOCKS: &str = "*.lock *-lock.json *-lock.yaml go.sum";
const INTERPRETERS: [&str; 12] =
    ["sh", "bash", "dash", "zsh", "python", "node", "deno", "bun", "ruby", "perl", "php", "pytest"];

pub(crate) struct EditRules {
    protected: GlobSet,
    locks: GlobSet,
    allowed: GlobSet,
    /// The store, if it is inside the workspace.
    store: GlobSet,
}

impl EditRules {
    pub(crate) fn new(
        ledger: &Ledger,
        task: &Task,
        commands: impl Iterator<Item = String>,
    ) -> Result<Self> {
        let dir = ledger.workspace().dir();
        let anywhere = |names: &'static str| names.split(' ').map(|name| format!("**/{name}"));
        let scripts = commands.chain(npm_test(dir)).flat_map(|command| scripts(&command, dir));
        let scripts = scripts.map(|path| globset::escape(&path));
        let protected = anywhere(TESTS).chain(anywhere(CONFIGURATION)).chain(scripts);
        let kept = [Some(ledger.dir()), ledger.workspace().config_dir()].into_iter().flatten();
        let inside = |kept: &Path| {
            Some(globset::escape(kept.canonicalize().ok()?.strip_prefix(dir).ok()?.to_str()?))
        };
        Ok(Self {
            protected: globs(protected.chain(task.protect.iter().map(|glob| user_glob(glob))))?,
            locks: globs(anywhere(LOCKS))?,
            allowed: globs(task.allow_edit.iter().map(|glob| user_glob(glob)))?,
            store: globs(kept.filter_map(inside))?,
        })
    }

    /// The path that a model `named`, unless no option could make it editable.
    pub(crate) fn locate(&self, named: &str) -> Result<WorkspacePath, &'static str> {
        let path = WorkspacePath::try_from(named.trim_start_matches("./").to_owned()).ok();
        // Backslashes and colons can lead outside the workspace on Windows.
        let is_plain = !named.contains(|c: char| c == '\\' || c == ':' || c.is_control());
        let path = path.filter(|_| is_plain).ok_or("is not a path inside the workspace")?;
        if named.len() > 240 {
            return Err("is too long a path");
        }
        let is_reserved = |part: &str| {
            let part = part.trim_end_matches(['.', ' ']);
            listing::RESERVED.iter().any(|name| part.eq_ignore_ascii_case(name))
        };
        if path.as_str().split('/').any(is_reserved) || self.store.is_match(path.as_str()) {
            return Err("belongs to git or to holo");
        }
        Ok(path)
    }

    pub(crate) fn protects(&self, path: &WorkspacePath) -> bool {
        (self.protected.is_match(path.as_str()) || self.is_lock(path)) && !self.allows(path)
    }

    pub(crate) fn is_lock(&self, path: &WorkspacePath) -> bool {
        self.locks.is_match(path.as_str())
    }

    /// Whether an edit changes tests that live inside a Rust source file.
    pub(crate) fn changes_inline_tests(
        &self,
        path: &WorkspacePath,
        before: &str,
        after: &str,
    ) -> bool {
        let kept = inline_tests(after);
        !self.allows(path) && inline_tests(before).iter().any(|item| !kept.contains(item))
    }

    fn allows(&self, path: &WorkspacePath) -> bool {
        self.allowed.is_match(path.as_str())
    }
}

/// As in `.gitignore`, a glob with no slash inside it matches at any depth.
fn user_glob(glob: &str) -> String {
    let glob = glob.trim_end_matches('/');
    if glob.contains('/') { glob.trim_start_matches("./").into() } else { format!("**/{glob}") }
}

/// A directory stands for all that is in it. Case is ignored, as some file systems ignore it.
fn globs(patterns: impl Iterator<Item = String>) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.flat_map(|pattern| [format!("{pattern}/**"), pattern]) {
        let mut glob = GlobBuilder::new(&pattern);
        set.add(
            glob.case_insensitive(true).literal_separator(true).empty_alternates(true).build()?,
        );
    }
    Ok(set.build()?)
}

/// The files that `command` runs as programs, rather than reads.
fn scripts(command: &str, dir: &Path) -> Vec<String> {
    let command = command.replace(&format!("{}/", dir.display()), "./");
    let mut scripts = Vec::new();
    for simple in command.split([';', '&', '|', '\n']) {
        let (mut runs_next, mut is_module) = (true, false);
        for word in simple.split([' ', '\t', '\'', '"']).filter(|word| !word.is_empty()) {
            if word.starts_with('-') || word.contains('=') {
                is_module = word == "-m";
                continue;
            }
            if runs_next && is_module {
                let module = word.replace('.', "/");
                scripts.extend([format!("{module}.py"), format!("{module}/__main__.py")]);
            } else if runs_next && dir.join(word).is_file() {
                scripts.push(word.trim_start_matches("./").to_owned());
            }
            let name = word.rsplit('/').next().unwrap_or(word);
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            (runs_next, is_module) = (INTERPRETERS.contains(&name) || word == "env", false);
        }
    }
    scripts
}

/// Each item that is marked as a test, with its attributes and without its indentation.
fn inline_tests(source: &str) -> Vec<Vec<&str>> {
    let lines: Vec<_> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_protected_but_a_file_that_is_read_is_not() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("a"), "").unwrap();
        for command in ["./a", "python3.12 -B a", "sh -c 'true && bash a'", "env A=1 ./a"] {
            assert_eq!(scripts(command, dir.path()), ["a"], "{command}");
        }
        assert_eq!(scripts("python -m b.c a", dir.path()), ["b/c.py", "b/c/__main__.py"]);
        assert!(scripts("grep -q fixed a", dir.path()).is_empty());
    }
}
