//! Commits a checkpoint: writes a new generation, points `current` at it, and deletes old ones.

use crate::error::Result;
use crate::layout::{CURRENT, MANIFEST};
use crate::manifest::Manifest;
use crate::{Checkpoint, Checkpoints, Generation, Loaded, SCHEMA_VERSION};

/// How many committed generations stay on disk: the current one, and one to fall back on.
const KEPT_GENERATIONS: u64 = 2;

impl Checkpoints {
    /// Durably makes `checkpoint` the one that loads.
    ///
    /// After an error, either this checkpoint or the previous one loads intact. Load to see which.
    pub fn commit(&self, checkpoint: &Checkpoint) -> Result<Generation> {
        let manifest = Manifest::encode(checkpoint, SCHEMA_VERSION)?;
        if !self.dir.join(CURRENT).exists() {
            self.disk.create_dir(&self.dir)?;
        }
        let _lock = self.lock()?;
        let generation = self.next_generation()?;
        self.save(generation, checkpoint, &manifest)?;
        self.point_at(generation)?;
        self.sweep(generation);
        Ok(generation)
    }

    /// The generation to write next. A checkpoint in the flat layout is first made generation 0.
    fn next_generation(&self) -> Result<Generation> {
        if let Some(current) = self.current()? {
            // Committing on top of an unreadable generation would delete the one to fall back on.
            Manifest::read(&self.path(current), Some(current))?;
            return Ok(current.next());
        }
        let first = Generation(0);
        let Some(Loaded { checkpoint, schema_version, .. }) = self.load_flat()? else {
            return Ok(first);
        };
        self.save(first, &checkpoint, &Manifest::encode(&checkpoint, schema_version)?)?;
        self.point_at(first)?;
        Ok(first.next())
    }

    fn save(&self, generation: Generation, checkpoint: &Checkpoint, manifest: &[u8]) -> Result<()> {
        let dir = self.path(generation);
        // A commit that crashed may have left a directory with this number.
        self.disk.remove(&dir)?;
        self.disk.create_dir(&dir)?;
        checkpoint.files.iter().try_for_each(|(name, bytes)| self.write(&dir, name, bytes))?;
        self.write(&dir, MANIFEST, manifest)?;
        Ok(self.disk.sync_dir(&dir)?)
    }

    /// Removes old and uncommitted generations, and temporary files. Failures wait for next time.
    fn sweep(&self, current: Generation) {
        let kept = current.next().0.saturating_sub(KEPT_GENERATIONS)..=current.0;
        let is_garbage = |name: &str| {
            Generation::parse(name)
                .map_or(is_temporary_pointer(name), |generation| !kept.contains(&generation.0))
        };
        let entries = holo_disk::list(&self.dir).unwrap_or_default().into_iter();
        let garbage = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_garbage));
        let mut paths: Vec<_> = garbage.map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths {
            let _ = self.disk.remove(&path);
        }
    }
}

/// Whether `name` is a temporary file that was to be renamed to `current`.
pub(crate) fn is_temporary_pointer(name: &str) -> bool {
    name.strip_prefix(".current.").and_then(|rest| rest.strip_suffix(".tmp")).is_some()
}
