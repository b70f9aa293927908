//! The stage: a temporary copy of the workspace, on which attempts are made. It is the user's files
//! plus [`Changes`], and can be thrown away at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use holo_disk::{Disk, Error};
use holo_ledger::Ledger;
use holo_receipts::WorkspacePath;
use tempfile::TempDir;

use super::changes::{Change, Changes};
use super::{copy, listing};
use crate::verify::{Environment, confinement};

type Result<T> = std::result::Result<T, Error>;

/// A receipt holds a file twice, and is at most 1 MiB.
const MAX_FILE_BYTES: u64 = 256 << 10;
const CARGO_DIRS: [&str; 2] = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];

pub(crate) struct Stage {
    /// The user's directory, and the tree around it that was copied with it.
    origin: PathBuf,
    origin_root: PathBuf,
    dir: PathBuf,
    scratch: PathBuf,
    builds: Vec<PathBuf>,
    /// The files in `dir` that may be shown or edited, as they were last written.
    files: BTreeMap<WorkspacePath, Stamp>,
    /// Each of the user's files that was copied, with its copy and the copy's first stamp.
    copies: BTreeMap<PathBuf, (PathBuf, Option<Stamp>)>,
    sources: BTreeSet<PathBuf>,
    excluded: [PathBuf; 2],
    changes: Changes,
    _owned: TempDir,
}

#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
    /// Unlike `modified`, a program cannot set this back.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Stage {
    /// Copies the workspace. The caller holds the lock of `name`, so older copies of it are left
    /// over.
    pub(crate) fn new(ledger: &Ledger, name: &str) -> Result<Self> {
        // Outside the repository, where no tool that looks upward finds the user's own files.
        let (temp, prefix) = (env::temp_dir(), format!("holo-{name}-"));
        for old in holo_disk::list(&temp).unwrap_or_default() {
            if old.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
                let _ = fs::remove_dir_all(old.path());
            }
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let owned = builder.prefix(&prefix).tempdir().map_err(Error::during("write in", &temp))?;
        let real = |path: &Path| path.canonicalize().map_err(Error::during("find", path));
        let scratch = real(owned.path())?;
        Disk::default().create_dir(&scratch.join("tmp"))?;

        let (origin, mut from) = (ledger.workspace().dir(), ledger.workspace().root());
        let excluded = [real(ledger.dir())?, scratch.clone()];
        let mut sources = listing::unignored(ledger.workspace(), &excluded);
        if !sources.contains(origin) {
            (from, sources) = (origin, listing::unignored_below(origin, &excluded));
        }
        let to = scratch.join("work").join(from.file_name().unwrap_or_default());
        let mut copier = copy::Copier {
            from,
            to: &to,
            sources: &sources,
            excluded: &excluded,
            builds: vec![],
            copied: vec![],
        };
        copier.copy_dir(from)?;

        let mut dir = to.clone();
        dir.extend(origin.strip_prefix(from).into_iter().flatten());
        let stamped = |source: &PathBuf| {
            let path = listing::workspace_path(source.strip_prefix(origin).ok()?)?;
            stamp(&dir.join(path.as_str())).map(|stamp| (path, stamp))
        };
        let with_copy = |original: &PathBuf| {
            let copy = copier.counterpart(original);
            let made = stamp(&copy);
            (original.clone(), (copy, made))
        };
        Ok(Self {
            copies: copier.copied.iter().map(with_copy).collect(),
            files: sources.iter().filter_map(stamped).collect(),
            origin: origin.to_owned(),
            origin_root: from.to_owned(),
            builds: copier.builds,
            changes: Changes::default(),
            sources,
            excluded,
            dir,
            scratch,
            _owned: owned,
        })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.files.keys()
    }

    pub(crate) fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The user's own files as they are now, ignored ones last.
    pub(crate) fn originals(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(listing::own_files(&self.origin_root, &self.excluded));
        files.sort_by_key(|file| !self.sources.contains(file));
        files
    }

    /// Those of them that the copy only links to.
    pub(crate) fn linked_originals(&self) -> Vec<PathBuf> {
        let mut files = self.originals();
        files.retain(|file| !self.copies.contains_key(file) && !self.sources.contains(file));
        files
    }

    /// Those of them whose copy has been written or removed since it was made.
    pub(crate) fn altered_originals(&self) -> BTreeSet<PathBuf> {
        let altered = self.copies.iter().filter(|(_, (copy, made))| stamp(copy) != *made);
        altered.map(|(original, _)| original.clone()).collect()
    }

    /// The files under `root`: those that a model may be shown, and those that it may not.
    pub(crate) fn shown_and_hidden(&self, root: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let is_dotted = |file: &Path| {
            let mut parts = file.strip_prefix(&self.origin_root).unwrap_or(file).iter();
            parts.any(|part| part.as_encoded_bytes().starts_with(b"."))
        };
        let is_shown =
            |file: &PathBuf| self.sources.contains(file) && !file.is_symlink() && !is_dotted(file);
        listing::own_files(root, &self.excluded).into_iter().partition(is_shown)
    }

    /// The text at `path`, if there is a file; or why that path is not one to edit.
    pub(crate) fn read(&self, path: &WorkspacePath) -> std::result::Result<Option<String>, &str> {
        let place =
            listing::without_links(&self.dir, path).ok_or("is behind a symbolic link or a file")?;
        match self.files.get(path) {
            None if place.exists() => Err("is not a source file"),
            None => Ok(None),
            Some(stamp) if stamp.bytes > MAX_FILE_BYTES => Err("is larger than 256 KiB"),
            Some(_) => {
                let text = fs::read_to_string(place).ok().filter(|text| !text.contains('\0'));
                text.map(Some).ok_or("is not UTF-8 text")
            }
        }
    }

    /// Gives the copy `changes` and no others. Returns the changes that it had before.
    pub(crate) fn set_changes(&mut self, changes: Changes) -> Result<Changes> {
        let held = std::mem::replace(&mut self.changes, changes);
        let differs = |path: &&WorkspacePath| held.get(*path) != self.changes.get(*path);
        let paths: Vec<_> =
            held.keys().chain(self.changes.keys()).filter(differs).cloned().collect();
        paths.iter().try_for_each(|path| self.reset(path))?;
        Ok(held)
    }

    /// Does `work` while the copy has these `texts`, and then leaves no trace of them.
    pub(crate) fn with_files<T>(
        &mut self,
        texts: BTreeMap<WorkspacePath, String>,
        work: impl FnOnce() -> T,
    ) -> Result<T> {
        let altered = self.altered_originals();
        let originals: Vec<_> = texts.keys().map(|path| self.origin.join(path.as_str())).collect();
        let mut changes = self.changes.clone();
        changes
            .extend(texts.into_iter().map(|(path, after)| (path, Change { after, before: None })));
        let earlier = self.set_changes(changes)?;
        let done = work();
        self.set_changes(earlier)?;
        self.undo_side_effects()?;
        for original in originals.iter().filter(|original| !altered.contains(*original)) {
            if let Some((copy, made)) = self.copies.get_mut(original) {
                *made = stamp(copy);
            }
        }
        Ok(done)
    }

    /// Undoes what a verifier did to the files, and returns those that it had touched.
    pub(crate) fn undo_side_effects(&mut self) -> Result<Vec<WorkspacePath>> {
        let mut touched = Vec::new();
        for (path, written) in &self.files {
            if stamp(&self.dir.join(path.as_str())).as_ref() != Some(written) {
                touched.push(path.clone());
            }
        }
        touched.iter().try_for_each(|path| self.reset(path))?;
        Ok(touched)
    }

    /// The verifier's `TMPDIR`.
    pub(crate) fn temp_dir(&self) -> PathBuf {
        self.scratch.join("tmp")
    }

    /// For running a verifier on the copy.
    pub(crate) fn environment(&self) -> Environment {
        let mut environment = self.environment_at(&self.dir, self.builds.clone());
        let within = || self.dir.ancestors().take_while(|dir| dir.starts_with(&self.scratch));
        let holding = |name| within().find(|dir| dir.join(name).is_file());
        if let Some(project) = holding("Cargo.lock").or_else(|| holding("Cargo.toml")) {
            // Wherever the user's builds go, these must not.
            environment
                .variables
                .extend(CARGO_DIRS.map(|name| (name, project.join("target").into())));
        }
        if ["pyproject.toml", "setup.py"].iter().any(|name| self.dir.join(name).is_file()) {
            // An editable install points at the user's files, so the copy has to come before it.
            let source = Some(self.dir.join("src")).filter(|src| src.is_dir());
            let mut paths = vec![source.unwrap_or_else(|| self.dir.clone())];
            paths.extend(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
            environment.variables.extend(env::join_paths(paths).map(|paths| ("PYTHONPATH", paths)));
        }
        environment
    }

    /// For running a verifier on the user's own files.
    pub(crate) fn origin_environment(&self) -> Environment {
        let builds = CARGO_DIRS.iter().filter_map(env::var_os).map(PathBuf::from);
        self.environment_at(&self.origin, builds.chain([self.origin_root.clone()]).collect())
    }

    fn environment_at(&self, dir: &Path, mut writable: Vec<PathBuf>) -> Environment {
        writable.push(self.scratch.clone());
        let mut variables: Vec<(_, OsString)> = vec![
            ("PWD", dir.into()),
            ("TMPDIR", self.temp_dir().into()),
            ("NO_COLOR", "1".into()),
            // Python takes a file of the same size and second for unchanged.
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        if !confinement::go_cache().is_dir() {
            variables.push(("GOCACHE", self.scratch.join("go-build").into()));
        }
        Environment { dir: dir.to_owned(), writable, variables }
    }

    /// Writes `path` afresh: as it is changed, or else as the user has it.
    fn reset(&mut self, path: &WorkspacePath) -> Result<()> {
        let (place, original) = (self.dir.join(path.as_str()), self.origin.join(path.as_str()));
        let disk = Disk::default();
        // A link that a verifier left would carry this write out of the copy.
        let inside = place.ancestors().take_while(|above| *above != self.scratch);
        if let Some(link) = inside.filter(|above| above.is_symlink()).last() {
            fs::remove_file(link).map_err(Error::during("remove", link))?;
        }
        disk.remove(&place)?;
        let create = |dir| fs::create_dir_all(dir).map_err(Error::during("create", dir));
        place.parent().map(create).transpose()?;
        if let Some(change) = self.changes.get(path) {
            let written = fs::write(&place, &change.after).and_then(|()| {
                let Ok(original) = original.metadata() else { return io::Result::Ok(()) };
                fs::set_permissions(&place, original.permissions())
            });
            written.map_err(Error::during("write", &place))?;
        } else if original.is_file() {
            copy::copy_file(&original, &place)?;
        }
        match stamp(&place) {
            Some(stamp) => self.files.insert(path.clone(), stamp),
            None => self.files.remove(path),
        };
        Ok(())
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;

    let metadata = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        bytes: metadata.len(),
        #[cfg(unix)]
        changed: (metadata.ctime(), metadata.ctime_nsec()),
    })
}
