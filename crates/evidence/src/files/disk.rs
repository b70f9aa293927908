//! Reads and lists the files on disk, through a handle that neither `..` nor a symbolic link can
//! lead out of the workspace.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use cap_std::fs::{Dir, Metadata, OpenOptions};
use holo_receipts::WorkspacePath;
use ignore::{WalkBuilder, WalkState};

use super::content::Content;
use super::entry::{Entry, Listing, split};
use super::stamp::Stamp;
use crate::{Error, MAX_FILE_BYTES, MAX_LISTED};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub(crate) struct Disk {
    pub(crate) root: PathBuf,
    dir: Dir,
    /// Directories of git's or holo's, from the root, that cannot be recognised by their names.
    reserved: Vec<PathBuf>,
}

/// Which files a walk lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WalkScope {
    /// Regular files that are not ignored. A checkout nested here holds copies, not moves.
    Own,
    /// Also symbolic links and nested checkouts.
    Unignored,
    /// Also what is ignored.
    Everything,
}

impl Disk {
    /// Opens the canonical path `root`.
    pub(crate) fn open(root: PathBuf) -> Result<Self, Error> {
        let dir = Dir::open_ambient_dir(&root, cap_std::ambient_authority())
            .map_err(|error| Error::io(root.display(), error))?;
        Ok(Self { root, dir, reserved: Vec::new() })
    }

    /// Keeps `dir` from being read or cited, if it lies below the root.
    pub(crate) fn reserve(&mut self, dir: &Path) {
        if let Ok(below) = resolved(dir).strip_prefix(&self.root)
            && !below.as_os_str().is_empty()
        {
            self.reserved.push(below.to_owned());
        }
    }

    pub(crate) fn refuse_reserved(&self, path: &Path) -> Result<(), Error> {
        if path.iter().any(is_reserved) || self.reserved.iter().any(|dir| path.starts_with(dir)) {
            return Err(Error::Reserved { path: path.display().to_string() });
        }
        Ok(())
    }

    pub(crate) fn entry(&self, path: impl AsRef<Path>) -> Result<Entry, Error> {
        let path = path.as_ref();
        let Some(real) = self.follow(path)? else { return Ok(Entry::Missing) };
        let metadata = found(path, self.dir.metadata(real))?;
        Ok(metadata.as_ref().map_or(Entry::Missing, entry))
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<(Vec<u8>, Stamp), Error> {
        let name = || path.display().to_string();
        let missing = || Error::NotFound { what: name(), near: Vec::new() };
        let mut options = OpenOptions::new();
        // The file may have become a pipe since it was looked at, and opening one would block.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
        );
        let real = self.follow(path)?.ok_or_else(missing)?;
        let file =
            found(path, self.dir.open_with(real, options.read(true)))?.ok_or_else(missing)?;
        let metadata = file.metadata().map_err(|error| Error::io(name(), error))?;
        let Entry::File(stamp) = entry(&metadata) else {
            return Err(Error::NotAFile { path: name() });
        };
        if stamp.size <= MAX_FILE_BYTES {
            let mut bytes = Vec::with_capacity(usize::try_from(stamp.size).unwrap_or(0));
            let size = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
            if size.map_err(|error| Error::io(name(), error))? as u64 <= MAX_FILE_BYTES {
                return Ok((bytes, stamp));
            }
        }
        Err(Error::FileTooLarge { path: name() })
    }

    /// Where the symbolic link at `path` points, if there is one.
    pub(crate) fn link(&self, path: &Path) -> Option<PathBuf> {
        self.dir.read_link_contents(path).ok()
    }

    /// Where `path` leads, whether or not anything is there. `None` if that is not below the root.
    pub(crate) fn real(&self, path: &Path) -> Option<PathBuf> {
        without_links(path, |link| self.link(link))
    }

    /// Lists the files at or below `start`, following no link beneath it.
    pub(crate) fn walk(&self, start: &Path, scope: WalkScope) -> Listing {
        let reserved: Vec<_> = self.reserved.iter().map(|dir| self.root.join(dir)).collect();
        let ignoring = scope != WalkScope::Everything;
        let walk = WalkBuilder::new(self.root.join(start))
            .standard_filters(false)
            .git_ignore(ignoring)
            .git_exclude(ignoring)
            .git_global(ignoring)
            .require_git(self.root.join(".git").exists())
            .current_dir(&self.root)
            .filter_entry(move |entry| {
                let barred = |dir: &Path| {
                    reserved.iter().any(|reserved| reserved == dir)
                        || scope == WalkScope::Own && dir.join(".git").exists()
                };
                let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
                !(is_reserved(entry.file_name()) || is_dir && barred(entry.path()))
            })
            .build_parallel();

        let (sender, files) = mpsc::channel();
        let count = AtomicUsize::new(0);
        let listed = |entry: ignore::DirEntry| {
            let kind = entry.file_type()?;
            let wanted = kind.is_file() || kind.is_symlink() && scope != WalkScope::Own;
            let stamp = Stamp::of_std(wanted.then(|| entry.metadata())?.ok()?);
            Some((entry.path().strip_prefix(&self.root).ok()?.to_owned(), stamp))
        };
        walk.run(|| {
            Box::new(|entry| {
                if let Some(file) = entry.ok().and_then(listed) {
                    let _ = sender.send(file);
                }
                let full = count.fetch_add(1, Ordering::Relaxed) >= MAX_LISTED;
                if full { WalkState::Quit } else { WalkState::Continue }
            })
        });
        Listing { files: files.try_iter().collect(), cut_short: count.into_inner() > MAX_LISTED }
    }

    /// What is at each of these paths, which are all in one directory.
    // The directory is checked once, which leaves one system call for each file in it.
    pub(crate) fn entries(&self, siblings: &[&WorkspacePath]) -> Vec<Result<Entry, Error>> {
        let parent = siblings.first().map_or("", |path| split(path).0);
        let parent = self.follow(&Path::new(".").join(parent)).ok().flatten();
        let parent = parent.and_then(|real| self.dir.open_dir(real).ok());
        let look = |path: &WorkspacePath| {
            self.refuse_reserved(path.as_str().as_ref())?;
            match parent.as_ref().map(|dir| dir.symlink_metadata(split(path).1)) {
                Some(Ok(metadata)) if metadata.is_file() => Ok(entry(&metadata)),
                _ => self.entry(path.as_str()),
            }
        };
        siblings.iter().map(|path| look(path)).collect()
    }

    pub(crate) fn read(&self, path: &WorkspacePath) -> Result<(Content, Stamp), Error> {
        let (bytes, stamp) = self.bytes(path.as_str().as_ref())?;
        Ok((Content::new(path.clone(), &bytes), stamp))
    }

    pub(crate) fn list(&self) -> Listing {
        self.walk(Path::new(""), WalkScope::Own)
    }

    /// The path without symbolic links, if it exists and may be cited.
    fn follow(&self, path: &Path) -> Result<Option<PathBuf>, Error> {
        self.refuse_reserved(path)?;
        match found(path, self.dir.canonicalize(path))? {
            Some(real) if self.refuse_reserved(&real).is_err() => {
                Err(Error::Reserved { path: path.display().to_string() })
            }
            real => Ok(real),
        }
    }
}

/// Where `path` leads, given the `target` of each symbolic link. `None` if that is above its start.
pub(crate) fn without_links(
    path: &Path,
    target: impl Fn(&Path) -> Option<PathBuf>,
) -> Option<PathBuf> {
    let (mut real, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
    loop {
        let mut parts = rest.components();
        match parts.next() {
            None => return Some(real),
            Some(Component::Normal(name)) => real.push(name),
            Some(Component::CurDir) => {}
            Some(Component::ParentDir) if real.pop() => {}
            Some(_) => return None,
        }
        rest = match target(&real) {
            Some(_) if links == MAX_LINKS => return None,
            Some(target) => {
                links += 1;
                real.pop();
                target.join(parts)
            }
            None => parts.as_path().to_owned(),
        };
    }
}

/// `path` with the links resolved in as much of it as exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |above: &Path| {
        let mut real = above.canonicalize().ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or(path)
}

/// Case is ignored because many file systems ignore it.
fn is_reserved(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case(".holo")
}

fn entry(metadata: &Metadata) -> Entry {
    if metadata.is_file() {
        Entry::File(Stamp::of(metadata))
    } else if metadata.is_dir() {
        Entry::Directory
    } else {
        Entry::Special
    }
}

/// Gives `None` if nothing is at the path, and an error if it cannot be looked at.
fn found<T>(path: &Path, result: io::Result<T>) -> Result<Option<T>, Error> {
    result.map(Some).or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => Ok(None),
        // cap-std's own refusal has no operating system code.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
            Err(Error::Outside { path: path.display().to_string() })
        }
        _ => Err(Error::io(path.display(), error)),
    })
}
