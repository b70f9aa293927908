//! Each guarantee has a test in which it holds, and one that shows what would break it.

mod crashes;
mod guarantees;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::{Checkpoint, Checkpoints};

/// Every file differs from turn to turn, so a mixture equals no checkpoint.
fn turn(n: u64) -> Checkpoint {
    Checkpoint::new(n, "r1")
        .with_file("a", n.to_string().repeat(700))
        .with_file("b", n.to_be_bytes())
}

struct State {
    checkpoints: Checkpoints,
    root: TempDir,
}

impl State {
    /// With turns 1 to `turns` committed.
    fn after(turns: u64) -> Self {
        let root = tempfile::tempdir().unwrap();
        let disk = holo_disk::simulator::Simulator::new(root.path(), 0).unwrap().disk();
        let unsynced = Checkpoints::on(disk, root.path().join("state"));
        for n in 1..=turns {
            unsynced.commit(&turn(n)).unwrap();
        }
        Self { checkpoints: Checkpoints::at(unsynced.dir()), root }
    }

    /// Turn 1 in the flat layout.
    fn flat() -> Self {
        let state = Self::after(0);
        state.put("manifest.json", r#"{"turn_count": 1, "written_at_revision": "r1"}"#);
        turn(1).files.iter().for_each(|(name, bytes)| state.put(name, bytes));
        state
    }

    fn file(&self, name: &str) -> PathBuf {
        self.dir().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.file(name).parent().unwrap()).unwrap();
        fs::write(self.file(name), content).unwrap();
    }

    fn ls(&self, dir: &str) -> String {
        let entries = holo_disk::list(&self.file(dir)).unwrap();
        let mut names: Vec<_> =
            entries.iter().map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names.join(" ").replace(&format!(".{}.", std::process::id()), ".*.")
    }

    fn loaded(&self) -> Option<Checkpoint> {
        self.load().unwrap().map(|loaded| loaded.checkpoint)
    }
}

impl Deref for State {
    type Target = Checkpoints;

    fn deref(&self) -> &Checkpoints {
        &self.checkpoints
    }
}
