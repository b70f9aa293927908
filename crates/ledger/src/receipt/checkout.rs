//! Asks git for the tree that the files on disk would make.
//!
//! It works in an index and an object directory of its own, so the repository gains nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use holo_gates::receipt::{MAX_RECEIPT_BYTES, verify};
use holo_git::{Runner, records};
use holo_receipts::receipt::Checkout;

use super::error::RecordError;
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
    let git = SETTINGS.into_iter().fold(Runner::new(root).read_only(), Runner::with_setting);
    let scratch = Scratch::new()?;
    let objects = git.output(&["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
    scratch.write("objects/info/alternates", &objects)?;
    let resolve = |revision: &str| git.text(&["rev-parse", "--verify", "--quiet", revision]).ok();
    let commit = resolve("HEAD^{commit}");
    let commit_tree = commit.as_ref().and_then(|commit| resolve(&format!("{commit}^{{tree}}")));

    let staging = (git.clone())
        .with_variable("GIT_INDEX_FILE", scratch.path().join("index"))
        .with_variable("GIT_OBJECT_DIRECTORY", scratch.path().join("objects"))
        // The user's `post-index-change` hook is about their index, not this one.
        .with_setting(format!("core.hooksPath={}", scratch.path().display()));
    // Entries are copied without their times or flags, so every file is really read.
    let tracked = git.output(&["ls-files", "-z", "--stage"])?;
    staging.output_for(&["update-index", "-z", "--index-info"], |git| git.write_all(&tracked))?;
    let untracked = git.output(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    let left_out = records(&untracked).filter(|name| {
        let path = root.join(name);
        aside.contains(&path) || is_receipt(&path)
    });
    let left_out: String = left_out.flat_map(|name| [name, "\0"]).collect();
    staging.output(&["add", "--all"])?;
    let remove = ["update-index", "--force-remove", "-z", "--stdin"];
    staging.output_for(&remove, |git| git.write_all(left_out.as_bytes()))?;
    let tree = staging.text(&["write-tree"])?;

    let mut submodules = BTreeMap::new();
    for entry in records(&staging.output(&["ls-files", "-z", "--stage"])?) {
        if let Some((_, name)) =
            entry.strip_prefix("160000 ").and_then(|fields| fields.split_once('\t'))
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

fn is_receipt(path: &Path) -> bool {
    let is_small = |size: u64| size <= 2 * MAX_RECEIPT_BYTES as u64;
    let read = || {
        path.symlink_metadata().ok().filter(|file| file.is_file() && is_small(file.len()))?;
        let (mut file, mut bytes) = (File::open(path).ok()?, vec![0]);
        file.read_exact(&mut bytes).ok().filter(|()| bytes == b"{")?;
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    read().is_some_and(|bytes| verify(&bytes).is_ok())
}
