//! Applies changes to the user's files, in a way that can always be undone.
//!
//! The old and new text of every file go into a durable journal first, and then each file is
//! replaced atomically. While the journal exists the change is provisional: a later run undoes it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use holo_disk::Op;
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use super::changes::{Changes, edited_since, has_text};
use super::listing;
use super::run_dir::{RunDir, encode, load};
use crate::error::Result;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Journal {
    changes: Changes,
    /// The directories that new files need.
    new_dirs: Vec<WorkspacePath>,
}

/// Writes `changes` into `dir`, to be [kept](keep) or [undone](undo). It stops at, and returns,
/// files that someone else has edited.
pub(crate) fn begin(run_dir: &RunDir, dir: &Path, changes: &Changes) -> Result<Vec<WorkspacePath>> {
    let edited = edited_since(changes, dir);
    if !edited.is_empty() || changes.is_empty() {
        return Ok(edited);
    }
    let above = changes.keys().flat_map(WorkspacePath::directories);
    let missing = above.filter(|path| !dir.join(path).exists());
    let new_dirs = missing.filter_map(|path| path.to_owned().try_into().ok()).collect();
    run_dir.write(&journal(run_dir), &encode(&Journal { changes: changes.clone(), new_dirs })?)?;
    for (path, change) in changes {
        if !has_text(dir, path, change.before.as_deref()) {
            return Ok(vec![path.clone()]);
        }
        replace(run_dir, &dir.join(path.as_str()), &change.after)?;
    }
    Ok(Vec::new())
}

/// Makes the change final.
pub(crate) fn keep(run_dir: &RunDir) -> Result<()> {
    run_dir.disk.remove(&journal(run_dir))?;
    Ok(run_dir.disk.sync_dir(&run_dir.dir)?)
}

/// Undoes a provisional change, if there is one, and says what became of each file it had reached.
pub(crate) fn undo(run_dir: &RunDir, dir: &Path) -> Result<Vec<String>> {
    if !journal(run_dir).exists() {
        return Ok(Vec::new());
    }
    let Journal { changes, mut new_dirs } = load(&journal(run_dir))?;
    let mut notes = Vec::new();
    for (path, change) in &changes {
        let place = dir.join(path.as_str());
        if listing::without_links(dir, path).is_some() {
            run_dir.disk.remove(&temporary(&place))?;
        }
        if has_text(dir, path, Some(&change.after)) {
            if let Some(before) = &change.before {
                replace(run_dir, &place, before)?;
            } else {
                run_dir.disk.remove(&place)?;
                run_dir.disk.sync_parent(&place)?;
            }
            notes.push(format!("{path} was put back as it was"));
        } else if let Some(before) = &change.before
            && !has_text(dir, path, Some(before))
        {
            let saved = run_dir.free_backup_path(path.as_str().as_ref());
            run_dir.write(&saved, before.as_bytes())?;
            let saved = saved.display();
            notes.push(format!("{path} was edited since, and stays; its old text is in {saved}"));
        }
    }
    new_dirs.sort();
    for new in new_dirs.iter().rev().filter_map(|path| listing::without_links(dir, path)) {
        // This fails, as it should, if anything else has been put there.
        let _ = std::fs::remove_dir(new);
    }
    keep(run_dir).map(|()| notes)
}

fn journal(run_dir: &RunDir) -> PathBuf {
    run_dir.dir.join("applying.json")
}

fn temporary(place: &Path) -> PathBuf {
    place.with_added_extension("holo-new")
}

fn replace(RunDir { disk, .. }: &RunDir, place: &Path, text: &str) -> Result<()> {
    place.parent().filter(|dir| !dir.exists()).map(|dir| disk.create_dir(dir)).transpose()?;
    let replacement = disk.stage_as(place, temporary(place), text.as_bytes())?;
    if let Ok(old) = place.metadata().and_then(|old| old.modified()) {
        // Some tools, Python among them, miss an edit within the same second.
        let later = old + Duration::from_secs(1);
        if later > SystemTime::now() {
            disk.apply(Op::SetModified(replacement.temporary(), later))?;
        }
    }
    replacement.commit()?;
    Ok(disk.sync_parent(place)?)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicIsize, Ordering};
    use std::{fs, io};

    use holo_disk::{Device, Disk};

    use super::*;
    use crate::files::changes::Change;

    /// Fails every operation after the given number.
    struct Dying(AtomicIsize);

    impl Device for Dying {
        fn apply(&self, op: Op<'_>) -> io::Result<()> {
            let is_alive = self.0.fetch_sub(1, Ordering::SeqCst) > 0;
            if is_alive { op.perform() } else { Err(io::Error::other("dead")) }
        }
    }

    fn fixture() -> (tempfile::TempDir, PathBuf, RunDir, Changes) {
        let scratch = tempfile::tempdir().unwrap();
        let dir = scratch.path().join("work");
        fs::create_dir(&dir).unwrap();
        let change = |(path, before): (&str, Option<&str>)| {
            before.inspect(|text| fs::write(dir.join(path), text).unwrap());
            let change = Change { after: "new".into(), before: before.map(str::to_owned) };
            (path.to_owned().try_into().unwrap(), change)
        };
        let changes = [("a", Some("old")), ("b/c/d", None), ("e", Some("old"))].map(change).into();
        let run_dir = RunDir { dir: scratch.path().join("run"), disk: Disk::default() };
        (scratch, dir, run_dir, changes)
    }

    #[test]
    fn a_crash_at_any_operation_can_be_undone() {
        for operations in 0.. {
            let (_scratch, dir, run_dir, changes) = fixture();
            let disk = Disk::on(Arc::new(Dying(operations.into())));
            let finished =
                begin(&RunDir { dir: run_dir.dir.clone(), disk }, &dir, &changes).is_ok();
            assert!(!finished || edited_since(&changes, &dir).len() == 3);

            undo(&run_dir, &dir).unwrap();
            assert_eq!(edited_since(&changes, &dir), []);
            assert_eq!(fs::read_dir(&dir).unwrap().count(), 2, "after {operations}");
            if finished {
                break;
            }
        }
    }

    #[test]
    fn undoing_spares_a_later_edit() {
        let (_scratch, dir, run_dir, changes) = fixture();
        begin(&run_dir, &dir, &changes).unwrap();
        fs::write(dir.join("a"), "mine").unwrap();
        undo(&run_dir, &dir).unwrap();
        let texts = [dir.join("a"), run_dir.dir.join("originals/a"), dir.join("e")];
        assert_eq!(texts.map(|path| fs::read_to_string(path).unwrap()), ["mine", "old", "old"]);
    }
}
