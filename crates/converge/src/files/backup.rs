//! Keeps the user's files safe from a verifier that can reach them, as it runs a model's code.
//!
//! The backup is a tree beside the engine. Each file in it has its original's size and time, which
//! is how a change is told. While the tree exists, whoever finds it restores from it.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use holo_disk::Error;

use crate::files::copy;
use crate::files::run_dir::Shelf;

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
pub(crate) fn take(shelf: &Shelf, root: &Path, files: &[PathBuf]) -> Result<()> {
    let (unfinished, mut room) = (shelf.dir.join("backup.new"), MAX_COPIED_BYTES);
    shelf.disk.remove(&unfinished)?;
    shelf.disk.private().create_dir(&unfinished)?;
    for file in files {
        let Ok(relative) = file.strip_prefix(root) else { continue };
        match save(file, &unfinished.join(relative), &mut room) {
            Err(error) if copy::is_out_of_reach(&error) => {}
            saved => saved.map_err(Error::during("back up", file))?,
        }
    }
    shelf.disk.rename(&unfinished, &location(shelf))
}

/// Puts back what has gone, and what a model's code overwrote. Of any other change that may not be
/// wanted, it keeps the earlier version. Says what it did.
pub(crate) fn restore(
    shelf: &Shelf,
    root: &Path,
    author: impl Fn(&Path) -> Author,
) -> Result<Vec<String>> {
    let backup = location(shelf);
    let (mut returned, mut notes) = (Vec::new(), Vec::new());
    for saved in copy::own_files(&backup, &[]) {
        let Ok(relative) = saved.strip_prefix(&backup) else { continue };
        let (place, name) = (root.join(relative), relative.display());
        let (before, now) = (saved.symlink_metadata().ok(), place.symlink_metadata().ok());
        let is_gone = now.is_none();
        if before.as_ref().map(stamp) == now.as_ref().map(stamp) {
            continue;
        }
        let is_direct =
            copy::spelled(relative).is_none_or(|path| copy::direct(root, &path).is_some());
        let spare = shelf.spare_place(relative);
        match author(&place) {
            _ if is_gone && is_direct => {
                shift(&saved, &place)?;
                returned.push(name.to_string());
            }
            Author::Tools if !is_gone => {}
            _ if has_same_content(&saved, &place) => {}
            Author::Model if is_direct && place.is_file() => {
                shift(&place, &spare)?;
                shift(&saved, &place)?;
                let spare = spare.display();
                notes.push(format!(
                    "the edited code wrote to {name}, which was put back; see {spare}"
                ));
            }
            _ => {
                shift(&saved, &spare)?;
                let spare = spare.display();
                notes.push(format!("{name} changed as the verifier ran; it was as in {spare}"));
            }
        }
    }
    if !returned.is_empty() {
        let names = first_few(returned).join(", ");
        notes.insert(0, format!("removed as the verifier ran, and put back: {names}"));
    }
    shelf.disk.remove(&backup)?;
    Ok(first_few(notes))
}

fn location(shelf: &Shelf) -> PathBuf {
    shelf.dir.join("backup")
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
fn shift(from: &Path, to: &Path) -> Result<()> {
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
