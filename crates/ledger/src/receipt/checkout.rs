//! Asks git for the tree that the files on disk would make.
//!
//! It works in an index and an object directory of its own, so the repository gains nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use holo_gates::receipt::{MAX_RECEIPT_BYTES, verify};
use holo_receipts::receipt::Checkout;

use super::RecordError;
use super::scratch::Scratch;

/// Settings that would have git skip files, refuse them, or write beside the user's index.
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
];

/// The state of the work tree at `root`.
///
/// Untracked receipts are left out, and so are untracked files in `aside`: otherwise saving a
/// receipt would change the tree that it describes.
pub(super) fn observe(root: &Path, aside: &[PathBuf]) -> Result<Checkout, RecordError> {
    let git = Git { root, scratch: Scratch::new()? };
    let objects = git.ask(&["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
    git.scratch.write("objects/info/alternates", &objects)?;
    let commit = git.resolve("HEAD^{commit}");
    let commit_tree = commit.as_ref().and_then(|commit| git.resolve(&format!("{commit}^{{tree}}")));

    // Entries are copied without their times or flags, so every file is really read.
    git.stage(&["update-index", "-z", "--index-info"], &git.ask(&["ls-files", "-z", "--stage"])?)?;
    let untracked = git.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    let left_out = records(&untracked).filter(|name| {
        let path = root.join(name);
        aside.contains(&path) || is_receipt(&path)
    });
    let left_out: String = left_out.flat_map(|name| [name, "\0"]).collect();
    git.stage(&["add", "--all"], b"")?;
    git.stage(&["update-index", "--force-remove", "-z", "--stdin"], left_out.as_bytes())?;
    let tree = line(&git.stage(&["write-tree"], b"")?);

    let mut submodules = BTreeMap::new();
    for entry in records(&git.stage(&["ls-files", "-z", "--stage"], b"")?) {
        if let Some((_, name)) = entry.strip_prefix("160000 ").and_then(|it| it.split_once('\t'))
            && root.join(name).join(".git").exists()
            && let inner = observe(&root.join(name), aside)?
            && !inner.is_clean()
        {
            let deeper = inner.submodules.into_iter();
            submodules.extend(deeper.map(|(path, tree)| (format!("{name}/{path}"), tree)));
            submodules.insert(name.to_owned(), inner.tree);
        }
    }
    Ok(Checkout { commit, commit_tree, submodules, tree })
}

struct Git<'a> {
    root: &'a Path,
    scratch: Scratch,
}

impl Git<'_> {
    /// Reads from the user's own repository.
    fn ask(&self, args: &[&str]) -> Result<Vec<u8>, RecordError> {
        output(self.command().args(args))
    }

    fn resolve(&self, revision: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", revision]).ok().map(|id| line(&id))
    }

    /// Works on the scratch index.
    fn stage(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>, RecordError> {
        let input =
            File::open(self.scratch.write("input", input)?).map_err(RecordError::Scratch)?;
        let (mut git, scratch) = (self.command(), self.scratch.path());
        git.env("GIT_INDEX_FILE", scratch.join("index"));
        git.env("GIT_OBJECT_DIRECTORY", scratch.join("objects"));
        // The user's `post-index-change` hook is about their index, not this one.
        git.arg("-c").arg(format!("core.hooksPath={}", scratch.display()));
        output(git.args(args).stdin(input))
    }

    fn command(&self) -> Command {
        let mut git = holo_evidence::process::command("git", &[], self.root);
        git.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
        git.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        git.stdin(Stdio::null());
        git
    }
}

fn output(git: &mut Command) -> Result<Vec<u8>, RecordError> {
    let output = git.output().map_err(|error| RecordError::Git(error.to_string()))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(RecordError::Git(line(&output.stderr)))
    }
}

fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim().to_owned()
}

fn records(output: &[u8]) -> impl Iterator<Item = &str> {
    output.split(|&byte| byte == 0).filter_map(|record| str::from_utf8(record).ok())
}

fn is_receipt(path: &Path) -> bool {
    let is_small = |size: u64| size <= 2 * MAX_RECEIPT_BYTES as u64;
    let read = || {
        path.symlink_metadata().ok().filter(|it| it.is_file() && is_small(it.len()))?;
        let (mut file, mut bytes) = (File::open(path).ok()?, vec![0]);
        file.read_exact(&mut bytes).ok().filter(|()| bytes == b"{")?;
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    read().is_some_and(|bytes| verify(&bytes).is_ok())
}
