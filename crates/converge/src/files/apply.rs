//! Changes the user's files so that it can always be undone.
//!
//! Both texts of every file are made durable first, and then each file is replaced in one step.
//! While that journal exists the change is provisional, and whoever finds it undoes the change.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use holo_disk::Op;
use holo_receipts::WorkspacePath;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::changes::{Changes, holds, overtaken};
use crate::files::copy;
use crate::files::run_dir::{Shelf, encode, load};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Journal {
    changes: Changes,
    /// The directories that new files need.
    new_dirs: Vec<WorkspacePath>,
}

/// Writes `changes` into `dir`, to be [kept](keep) or [undone](undo). It stops at, and returns,
/// files that someone else has edited.
pub(crate) fn begin(shelf: &Shelf, dir: &Path, changes: &Changes) -> Result<Vec<WorkspacePath>> {
    let edited = overtaken(changes, dir);
    if !edited.is_empty() || changes.is_empty() {
        return Ok(edited);
    }
    let above = changes.keys().map(WorkspacePath::as_str);
    let above = above.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    let missing = above.filter(|path| !dir.join(path).exists());
    let new_dirs = missing.filter_map(|path| path.to_owned().try_into().ok()).collect();
    shelf.write(&journal(shelf), &encode(&Journal { changes: changes.clone(), new_dirs })?)?;
    for (path, change) in changes {
        if !holds(dir, path, change.before.as_deref()) {
            return Ok(vec![path.clone()]);
        }
        replace(shelf, &dir.join(path.as_str()), &change.after)?;
    }
    Ok(Vec::new())
}

/// Makes the change final.
pub(crate) fn keep(shelf: &Shelf) -> Result<()> {
    shelf.disk.remove(&journal(shelf))?;
    Ok(shelf.disk.sync_dir(&shelf.dir)?)
}

/// Undoes a provisional change, if there is one, and says what became of each file it had reached.
pub(crate) fn undo(shelf: &Shelf, dir: &Path) -> Result<Vec<String>> {
    if !journal(shelf).exists() {
        return Ok(Vec::new());
    }
    let Journal { changes, mut new_dirs } = load(&journal(shelf))?;
    let mut notes = Vec::new();
    for (path, change) in &changes {
        let place = dir.join(path.as_str());
        if copy::direct(dir, path).is_some() {
            shelf.disk.remove(&next(&place))?;
        }
        if holds(dir, path, Some(&change.after)) {
            if let Some(before) = &change.before {
                replace(shelf, &place, before)?;
            } else {
                shelf.disk.remove(&place)?;
                shelf.disk.sync_parent(&place)?;
            }
            notes.push(format!("{path} was put back as it was"));
        } else if let Some(before) = &change.before
            && !holds(dir, path, Some(before))
        {
            let saved = shelf.spare_place(path.as_str().as_ref());
            shelf.write(&saved, before.as_bytes())?;
            let saved = saved.display();
            notes.push(format!("{path} was edited since, and stays; its old text is in {saved}"));
        }
    }
    new_dirs.sort();
    for new in new_dirs.iter().rev().filter_map(|path| copy::direct(dir, path)) {
        // This fails, as it should, if anything else has been put there.
        let _ = std::fs::remove_dir(new);
    }
    keep(shelf).map(|()| notes)
}

fn journal(shelf: &Shelf) -> PathBuf {
    shelf.dir.join("applying.json")
}

fn next(place: &Path) -> PathBuf {
    place.with_added_extension("holo-new")
}

fn replace(Shelf { disk, .. }: &Shelf, place: &Path, text: &str) -> Result<()> {
    place.parent().filter(|dir| !dir.exists()).map(|dir| disk.create_dir(dir)).transpose()?;
    let replacement = disk.stage_as(place, next(place), text.as_bytes())?;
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

    /// Does so many operations, and no more.
    struct Dying(AtomicIsize);

    impl Device for Dying {
        fn apply(&self, op: Op<'_>) -> io::Result<()> {
            let is_alive = self.0.fetch_sub(1, Ordering::SeqCst) > 0;
            if is_alive { op.perform() } else { Err(io::Error::other("dead")) }
        }
    }

    fn scene() -> (tempfile::TempDir, PathBuf, Shelf, Changes) {
        let scratch = tempfile::tempdir().unwrap();
        let dir = scratch.path().join("work");
        fs::create_dir(&dir).unwrap();
        let change = |(path, before): (&str, Option<&str>)| {
            before.inspect(|text| fs::write(dir.join(path), text).unwrap());
            let change = Change { after: "new".into(), before: before.map(str::to_owned) };
            (path.to_owned().try_into().unwrap(), change)
        };
        let changes = [("a", Some("old")), ("b/c/d", None), ("e", Some("old"))].map(change).into();
        let shelf = Shelf { dir: scratch.path().join("shelf"), disk: Disk::default() };
        (scratch, dir, shelf, changes)
    }

    #[test]
    fn a_death_at_any_operation_can_be_undone() {
        for operations in 0.. {
            let (_scratch, dir, shelf, changes) = scene();
            let disk = Disk::on(Arc::new(Dying(operations.into())));
            let finished = begin(&Shelf { dir: shelf.dir.clone(), disk }, &dir, &changes).is_ok();
            assert!(!finished || overtaken(&changes, &dir).len() == 3);

            undo(&shelf, &dir).unwrap();
            assert_eq!(overtaken(&changes, &dir), []);
            assert_eq!(fs::read_dir(&dir).unwrap().count(), 2, "after {operations}");
            if finished {
                break;
            }
        }
    }

    #[test]
    fn undoing_spares_a_later_edit() {
        let (_scratch, dir, shelf, changes) = scene();
        begin(&shelf, &dir, &changes).unwrap();
        fs::write(dir.join("a"), "mine").unwrap();
        undo(&shelf, &dir).unwrap();
        let texts = [dir.join("a"), shelf.dir.join("originals/a"), dir.join("e")];
        assert_eq!(texts.map(|path| fs::read_to_string(path).unwrap()), ["mine", "old", "old"]);
    }
}
