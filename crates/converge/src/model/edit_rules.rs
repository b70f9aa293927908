//! Decides which files a model may change. Tests and configuration decide whether its work passes,
//! so they are protected.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use holo_ledger::Ledger;
use holo_receipts::WorkspacePath;

use super::inline_tests::{self, Kind};
use super::scripts;
use crate::Task;
use crate::error::Result;
use crate::files::listing;

/// Names of files and directories, at any depth.
const TESTS: &str = "test tests __tests__ __mocks__ __snapshots__ spec specs testdata fixtures \
    test_* test-* test.* tests.* *_test.* *_tests.* *-test.* *.test.* *.spec.* *_spec.* \
    *.snap *.golden expected expected.* *.expected";
const CONFIGURATION: &str = ".* cargo.toml build.rs rust-toolchain* go.mod go.work package.json \
    tsconfig*.json *.config.{js,cjs,mjs,ts,cts,mts,json} jest.setup.* node_modules pyproject.toml \
    setup.py setup.cfg tox.ini pytest.ini noxfile.py conftest.py requirements*.txt *.pth \
    sitecustomize* usercustomize* pytest pytest.py unittest unittest.py {gnu,}makefile *.mk justfile \
    cmakelists.txt pom.xml build.gradle* gemfile rakefile";
/// Protected too, but tools rewrite them as they run.
const LOCKS: &str = "*.lock *-lock.json *-lock.yaml go.sum";

pub(crate) struct EditRules {
    protected: GlobSet,
    locks: GlobSet,
    allowed: GlobSet,
    /// The store, if it is inside the workspace.
    store: GlobSet,
    /// Whether the examples in any file, such as a README, may be run as doctests.
    runs_doctests: bool,
}

impl EditRules {
    pub(crate) fn new(
        ledger: &Ledger,
        task: &Task,
        commands: &[String],
        files: &[&WorkspacePath],
    ) -> Result<Self> {
        let dir = ledger.workspace().dir();
        let anywhere = |names: &'static str| names.split(' ').map(|name| format!("**/{name}"));
        let scripts = scripts::of_verifier(commands, dir, files);
        let scripts = scripts.iter().map(|path| globset::escape(path));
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
            runs_doctests: commands.iter().any(|command| command.contains("doctest")),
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
        (self.judges(path) || self.is_lock(path)) && !self.allows(path)
    }

    /// Whether the file is part of what decides, even if it may be edited.
    pub(crate) fn judges(&self, path: &WorkspacePath) -> bool {
        self.protected.is_match(path.as_str())
    }

    pub(crate) fn is_lock(&self, path: &WorkspacePath) -> bool {
        self.locks.is_match(path.as_str())
    }

    /// Whether an edit changes tests that live inside a source file.
    pub(crate) fn changes_inline_tests(
        &self,
        path: &WorkspacePath,
        before: &str,
        after: &str,
    ) -> bool {
        let kind = match listing::extension(path) {
            "rs" => Kind::Rust,
            ending if ending == "py" || self.runs_doctests => Kind::Python,
            _ => return false,
        };
        !self.allows(path) && inline_tests::is_one_lost(before, after, kind)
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
