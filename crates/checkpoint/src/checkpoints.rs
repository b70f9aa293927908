//! A directory of checkpoints: loading the current one, and falling back to an earlier one.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use holo_disk::{Disk, Lock};

use crate::error::{Error, Result};
use crate::layout::{CURRENT, LOCK, MANIFEST};
use crate::manifest::Manifest;
use crate::{Generation, Loaded};

/// The checkpoints in one directory. Any number of threads and processes may share it.
#[derive(Debug, Clone)]
pub struct Checkpoints {
    pub(crate) dir: PathBuf,
    pub(crate) disk: Disk,
}

impl Checkpoints {
    /// Uses the directory `dir`, which the first commit creates.
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self::on(Disk::default(), dir)
    }

    /// Like [`at`](Self::at), with every change to its files going through `disk`.
    pub fn on(disk: Disk, dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), disk }
    }

    /// The directory that holds `current`.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Loads and verifies the last committed checkpoint, if there is one. Writes nothing.
    pub fn load(&self) -> Result<Option<Loaded>> {
        // Taking the lock would create its file. Without that file, nobody has begun to write.
        let lock = self.dir.join(LOCK);
        let _lock = lock.exists().then(|| Lock::shared(&lock)).transpose()?;
        match self.current()? {
            Some(generation) => self.load_generation(generation).map(Some),
            None => self.load_flat(),
        }
    }

    /// Makes the latest undamaged committed checkpoint current, and returns it. If the current one
    /// loads, it stays current.
    pub fn fall_back(&self) -> Result<Loaded> {
        let _lock = self.lock()?;
        let no_fallback = || Error::NoFallback(self.dir.clone());
        let present = self.generations()?;
        let committed: Vec<_> = match self.current() {
            Ok(Some(current)) => present.iter().filter(|&&other| other <= current).collect(),
            Ok(None) => return self.load_flat()?.ok_or_else(no_fallback),
            // A generation is begun only once the one before it is committed.
            Err(Error::BadPointer(_)) => {
                present.iter().filter(|older| present.contains(&older.next())).collect()
            }
            Err(error) => return Err(error),
        };
        for &generation in committed.into_iter().rev() {
            match self.load_generation(generation) {
                Ok(loaded) => return self.point_at(generation).map(|()| loaded),
                Err(error) if error.is_damage() => {}
                Err(error) => return Err(error),
            }
        }
        Err(no_fallback())
    }

    /// The generations that have a directory, committed or not, oldest first.
    pub fn generations(&self) -> Result<Vec<Generation>> {
        let entries = holo_disk::list(&self.dir)?;
        let names = entries.iter().map(DirEntry::file_name);
        let mut found: Vec<_> =
            names.filter_map(|name| Generation::parse(name.to_str()?)).collect();
        found.sort();
        Ok(found)
    }

    pub(crate) fn lock(&self) -> Result<Lock> {
        Ok(Lock::exclusive(&self.dir.join(LOCK))?)
    }

    pub(crate) fn path(&self, generation: Generation) -> PathBuf {
        self.dir.join(generation.to_string())
    }

    pub(crate) fn current(&self) -> Result<Option<Generation>> {
        let path = self.dir.join(CURRENT);
        let Some(bytes) = holo_disk::read_if_present(&path)? else { return Ok(None) };
        let text = String::from_utf8_lossy(&bytes);
        let name = text.trim_start_matches('\u{feff}').trim();
        Generation::parse(name).map(Some).ok_or(Error::BadPointer(path))
    }

    /// Points `current` at `generation`. This is the step that commits it.
    pub(crate) fn point_at(&self, generation: Generation) -> Result<()> {
        self.write(&self.dir, CURRENT, format!("{generation}\n").as_bytes())?;
        Ok(self.disk.sync_dir(&self.dir)?)
    }

    /// Gives a file its content in one step. After an error it is the old or the new, whole.
    pub(crate) fn write(&self, dir: &Path, name: &str, bytes: &[u8]) -> Result<()> {
        let temporary = dir.join(format!(".{name}.{}.tmp", std::process::id()));
        Ok(self.disk.stage_as(&dir.join(name), temporary, bytes)?.commit()?)
    }

    pub(crate) fn load_flat(&self) -> Result<Option<Loaded>> {
        let load = || Manifest::read(&self.dir, None)?.load(&self.dir, None);
        self.dir.join(MANIFEST).exists().then(load).transpose()
    }

    fn load_generation(&self, generation: Generation) -> Result<Loaded> {
        let dir = self.path(generation);
        Manifest::read(&dir, Some(generation))?.load(&dir, Some(generation))
    }
}
