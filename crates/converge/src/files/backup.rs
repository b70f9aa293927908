//! Backs up the user's files while a verifier can write to them, since it runs a model's code.
//!
//! The backup is a tree in the run's directory. Each file in it has its original's size and time,
//! so comparing those shows a change. If a run is killed, the next one restores from the backup.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::{fs, io};

use holo_disk::Error;

use super::listing;
use super::run_dir::RunDir;

type Result<T> = std::result::Result<T, Error>;

/// Beyond this, a file gets a hard link, which survives its removal but not a write into it.
const MAX_COPIED_BYTES: u64 = 512 << 20;
const NAMES_SHOWN: usize = 5;

/// Who changed a file while the verifier ran.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    /// The verifier, as it does without a model's edits too.
    Tools,
    /// The edited code.
    Model,
    /// It may have been the user.
    Unknown,
}

/// Backs up `files`, which are under `root`, most precious first.
pub(crate) fn take(run_dir: &RunDir, root: &Path, files: &[PathBuf]) -> Result<()> {
    let (unfinished, mut room) = (run_dir.dir.join("backup.new"), MAX_COPIED_BYTES);
    run_dir.disk.remove(&unfinished)?;
    run_dir.disk.private().create_dir(&unfinished)?;
    for file in files {
        let Ok(relative) = file.strip_prefix(root) else { continue };
        match save(file, &unfinished.join(relative), &mut room) {
            Err(error) if listing::is_missing_or_forbidden(&error) => {}
            saved => saved.map_err(Error::during("back up", file))?,
        }
    }
    run_dir.disk.rename(&unfinished, &location(run_dir))
}

/// Puts back what has gone, and what a model's code overwrote. Of any other change that may not be
/// wanted, it keeps the earlier version. Says what it did.
pub(crate) fn restore(
    run_dir: &RunDir,
    root: &Path,
    author: impl Fn(&Path) -> Author,
) -> Result<Vec<String>> {
    let backup = location(run_dir);
    let (mut restored, mut notes) = (Vec::new(), Vec::new());
    for saved in listing::own_files(&backup, &[]) {
        let Ok(relative) = saved.strip_prefix(&backup) else { continue };
        let (place, name) = (root.join(relative), relative.display());
        let (before, now) = (saved.symlink_metadata().ok(), place.symlink_metadata().ok());
        let is_gone = now.is_none();
        if before.as_ref().map(stamp) == now.as_ref().map(stamp) {
            continue;
        }
        let is_direct = listing::workspace_path(relative)
            .is_none_or(|path| listing::without_links(root, &path).is_some());
        let set_aside = run_dir.free_backup_path(relative);
        match author(&place) {
            _ if is_gone && is_direct => {
                move_file(&saved, &place)?;
                restored.push(name.to_string());
            }
            Author::Tools if !is_gone => {}
            _ if has_same_content(&saved, &place) => {}
            Author::Model if is_direct && place.is_file() => {
                move_file(&place, &set_aside)?;
                move_file(&saved, &place)?;
                let set_aside = set_aside.display();
                notes.push(format!(
                    "the edited code wrote to {name}, which was put back; see {set_aside}"
                ));
            }
            _ => {
                move_file(&saved, &set_aside)?;
                let set_aside = set_aside.display();
                notes.push(format!("{name} changed as the verifier ran; it was as in {set_aside}"));
            }
        }
    }
    if !restored.is_empty() {
        let names = first_few(restored).join(", ");
        notes.insert(0, format!("removed as the verifier ran, and put back: {names}"));
    }
    run_dir.disk.remove(&backup)?;
    Ok(first_few(notes))
}

fn location(run_dir: &RunDir) -> PathBuf {
    run_dir.dir.join("backup")
}

fn save(file: &Path, copy: &Path, room: &mut u64) -> io::Result<()> {
    copy.parent().into_iter().try_for_each(fs::create_dir_all)?;
    let metadata = file.symlink_metadata()?;
    let is_worth_copying = metadata.is_file() && metadata.len() <= *room;
    if !is_worth_copying && fs::hard_link(file, copy).is_ok() {
        return Ok(());
    }
    *room = room.saturating_sub(metadata.len());
    if metadata.is_file() { copy_with_time(file, copy) } else { Ok(()) }
}

fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    let modified = from.metadata()?.modified()?;
    fs::copy(from, to)?;
    // Windows sets the time only of a file that is open for writing.
    File::options().write(true).open(to).or_else(|_| File::open(to))?.set_modified(modified)
}

/// Moves a file, to another file system too.
fn move_file(from: &Path, to: &Path) -> Result<()> {
    let copy = |_| copy_with_time(from, to).and_then(|()| fs::remove_file(from));
    let made = to.parent().into_iter().try_for_each(fs::create_dir_all);
    made.and_then(|()| fs::rename(from, to).or_else(copy)).map_err(Error::during("write", to))
}

fn stamp(metadata: &Metadata) -> impl PartialEq + use<> {
    (metadata.len(), metadata.modified().ok())
}

fn has_same_content(saved: &Path, place: &Path) -> bool {
    let read = |path: &Path| path.is_file().then(|| fs::read(path).ok()).flatten();
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    size(saved) == size(place) && read(saved).is_some_and(|before| Some(before) == read(place))
}

fn first_few(mut items: Vec<String>) -> Vec<String> {
    let more = items.len().saturating_sub(NAMES_SHOWN);
    if more > 0 {
        items.truncate(NAMES_SHOWN);
        items.push(format!("and {more} more"));
    }
    items
}
