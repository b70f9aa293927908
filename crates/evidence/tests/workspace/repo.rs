//! A throwaway git repository, and one-line spellings of findings and refusals.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use holo_evidence::{Cited, Request, Workspace};
use holo_receipts::{Citation, Finding};
use tempfile::TempDir;

pub(crate) struct Repo {
    /// Holds the repository, its cache and its configuration side by side.
    pub(crate) outer: TempDir,
    pub(crate) root: PathBuf,
    pub(crate) workspace: Workspace,
    /// The commit that the files were first given in.
    pub(crate) commit: String,
}

impl Repo {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().canonicalize().unwrap().join("repo");
        git(outer.path(), "init -qb main repo");
        let workspace = Workspace::discover(&root).unwrap();
        let workspace = workspace
            .with_cache(outer.path().join("cache"))
            .with_config(outer.path().join("config"));
        let mut repo = Self { outer, root, workspace, commit: String::new() };
        for (path, text) in files {
            repo.write(path, text);
        }
        repo.commit = repo.commit_all();
        repo
    }

    /// A clone that `git clone` makes with these options, and that knows of the same first commit.
    pub(crate) fn clone_with(&self, options: &str) -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().canonicalize().unwrap().join("repo");
        self.git("config uploadpack.allowFilter true");
        git(outer.path(), &format!("clone {options} file://{} repo", self.root.display()));
        let workspace = Workspace::discover(&root).unwrap().with_cache(outer.path().join("cache"));
        Self { outer, root, workspace, commit: self.commit.clone() }
    }

    pub(crate) fn add_submodule(&self, library: &Self, path: &str) {
        let from = library.root.display();
        self.git(&format!("-c protocol.file.allow=always submodule -q add {from} {path}"));
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    pub(crate) fn git(&self, args: &str) -> String {
        git(&self.root, args)
    }

    pub(crate) fn commit_all(&self) -> String {
        self.git("add -A");
        self.git("commit -qm work --allow-empty");
        self.git("rev-parse HEAD")
    }

    pub(crate) fn cite(&self, typed: &str) -> Citation {
        self.capture(&Request::Cite(typed.into()))
    }

    pub(crate) fn capture(&self, request: &Request) -> Citation {
        self.workspace.capture(request).unwrap()
    }

    /// The code of the refusal, then its near matches.
    pub(crate) fn refusal(&self, request: &Request) -> String {
        let error = self.workspace.capture(request).unwrap_err();
        assert!(error.is_bad_input(), "{error}");
        [&[error.code().as_str().to_owned()], error.near()].concat().join(" ")
    }

    pub(crate) fn cited<'a>(&'a self, citation: &'a Citation) -> Cited<'a> {
        Cited { citation, commit: Some(&self.commit) }
    }

    /// The finding, which must be the same with the cache as without.
    pub(crate) fn look(&self, citation: &Citation) -> String {
        let batch = [self.cited(citation)];
        let findings = self.workspace.examine(&batch);
        let uncached = Workspace::at(&self.root).unwrap();
        assert_eq!(
            uncached.with_config(self.outer.path().join("config")).examine(&batch),
            findings
        );
        spell(&findings[0])
    }

    /// The citation taken afresh, which must hold, or why it cannot be.
    pub(crate) fn afresh(&self, citation: &Citation) -> String {
        match self.workspace.recapture(self.cited(citation)) {
            Ok(fresh) => {
                assert_eq!(self.look(&fresh), "same");
                fresh.to_string()
            }
            Err(error) => error.to_string(),
        }
    }
}

pub(crate) fn spell(finding: &Finding) -> String {
    match finding {
        Finding::Same => "same".to_owned(),
        Finding::Moved { to } => format!("moved to {to}"),
        Finding::Changed { was, now } => format!("{was} => {now}"),
        Finding::Gone { why, .. } => format!("gone: {why}"),
        Finding::Unavailable { why } | Finding::Unreadable { why } => format!("unavailable: {why}"),
    }
}

pub(crate) fn quote(path: &str, text: &str) -> Request {
    Request::Quote { path: path.into(), text: text.into() }
}

/// Waits until the files written so far are old enough for their stamps to be cached.
pub(crate) fn settle() {
    std::thread::sleep(std::time::Duration::from_millis(80));
}

pub(crate) fn git(dir: &Path, args: &str) -> String {
    let mut git = Command::new("git");
    // The tests may themselves run under a git hook.
    git.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
    git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(dir);
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = git.args(args.split(' ')).output().unwrap();
    assert!(output.status.success(), "git {args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
