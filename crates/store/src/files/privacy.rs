//! Keeps a store out of git, and what can hold private text away from other users.
//!
//! This is done at each opening, so that it reaches older stores and copies that lost their modes.
//! It fails silently, because a read-only store must still open.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::{fs, io};

use holo_disk::make_private;

use super::layout::Layout;

const IGNORE_FILE: &str = ".gitignore";
const HEADING: &str = "# A holo store. `holo sync` shares it, without its private notes.";

/// What a store keeps in its directory. Any of them may have `-` and a user's number added.
const NAMES: [&str; 18] = [
    "agent",
    "boot",
    "cache",
    "committed",
    "conversations",
    "head.json",
    "held.json",
    "import.key",
    "index.new",
    "index.semantic",
    "index.sqlite",
    "index.vectors",
    "lock",
    "log",
    "private",
    "set-aside",
    "staging",
    "sync",
];

pub(crate) fn protect(layout: &Layout) {
    // Any directory with a `log/` opens as a store, and may be someone's `/var`.
    if !layout.head_file().is_file() && layout.first_users_head_file().is_none() {
        return;
    }
    let _ = ignore_in_git(layout.root());
    // The layers above would create these with the umask's modes.
    for dir in [layout.cache(), layout.conversations(), layout.agents()] {
        let _ = fs::create_dir(&dir);
        make_tree_private(&dir);
    }
    make_private(&layout.root().join("import.key"));
    make_private(&layout.vectors());
    for path in [layout.private(), layout.set_aside(), layout.index(), layout.next_index()] {
        make_tree_private(&path);
    }
}

/// Looks inside a directory only if it was open, so that the usual cost is one `stat`.
fn make_tree_private(path: &Path) {
    if make_private(path) && path.is_dir() {
        for entry in holo_disk::list(path).unwrap_or_default() {
            make_tree_private(&entry.path());
        }
    }
}

/// In a directory that also holds someone's own files, only the store's are ignored.
fn ignore_in_git(root: &Path) -> io::Result<()> {
    let path = root.join(IGNORE_FILE);
    let before = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
    if before.contains(HEADING) || path.is_symlink() {
        return Ok(());
    }
    let is_ours = |entry: fs::DirEntry| NAMES.iter().any(|&name| entry.file_name() == name);
    let patterns = if root.ends_with(".holo") || fs::read_dir(root)?.flatten().all(is_ours) {
        "*\n".to_owned()
    } else {
        let mut patterns = NAMES.map(|name| format!("/{name}\n/{name}-[0-9]*\n")).concat();
        if before.is_empty() {
            patterns += "/.gitignore\n";
        }
        patterns
    };
    let gap = if before.is_empty() { "" } else { "\n" };
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    file.write_all(format!("{gap}{HEADING}\n{patterns}").as_bytes())
}
