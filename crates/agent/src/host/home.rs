//! An engine's directory, which can be opened to run the engine or only read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use holo_checkpoint::Checkpoints;
use holo_cycle::{Boot, Tree};
use holo_disk::{Disk, Lock};
use holo_store::Store;
use jiff::Timestamp;

use super::durable::{Durable, Engine};
use super::error::Error;
use super::journal::Journal;
use super::snapshot::Snapshot;
use super::storage::{Durability, Storage};

/// The place of one named engine, with the disk, clock and seed that it is to use.
#[derive(Clone)]
pub struct Home {
    name: String,
    storage: Storage,
    seed: Option<[u8; 16]>,
}

impl Home {
    /// The engine called `name` in the store at `store`. Engines of different names share nothing.
    pub fn new(store: &Path, name: &str) -> Result<Self, Error> {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if !(1..=64).contains(&name.len()) || !name.bytes().all(is_plain) {
            return Err(Error::BadName(name.into()));
        }
        let storage = Storage {
            dir: engines_dir(store).join(name),
            disk: Disk::default().private(),
            clock: Arc::new(Timestamp::now),
            durability: Durability::default(),
            segment_bytes: 256 << 10,
            segments_kept: 64,
        };
        Ok(Self { name: name.into(), seed: None, storage })
    }

    /// Every engine in the store at `store`, by name.
    pub fn all(store: &Path) -> Result<Vec<Self>, Error> {
        let dirs =
            holo_disk::list(&engines_dir(store))?.into_iter().filter(|dir| dir.path().is_dir());
        let homes = dirs.filter_map(|dir| Self::new(store, dir.file_name().to_str()?).ok());
        let mut homes: Vec<_> = homes.collect();
        homes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(homes)
    }

    /// Sends every change to its files through `disk`.
    #[expect(clippy::needless_pass_by_value, reason = "a builder takes what it keeps")]
    pub fn on(mut self, disk: Disk) -> Self {
        self.storage.disk = disk.private();
        self
    }

    /// Dates the journal's entries by `clock`. Time enters nothing else.
    pub fn clock(mut self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        self.storage.clock = Arc::new(clock);
        self
    }

    /// Derives a new engine's identity and salts from `seed`. An existing one keeps its own.
    pub fn seed(self, seed: [u8; 16]) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Chooses when work is made durable.
    pub fn durability(mut self, durability: Durability) -> Self {
        self.storage.durability = durability;
        self
    }

    /// Starts a new journal segment once one has this size; 256 KiB by default.
    pub fn segment_bytes(mut self, segment_bytes: usize) -> Self {
        self.storage.segment_bytes = segment_bytes.max(1);
        self
    }

    /// Lets the journal grow to this many segments, and then drops the oldest; 64 by default.
    pub fn segments_kept(mut self, segments: u64) -> Self {
        self.storage.segments_kept = segments.max(1);
        self
    }

    /// The engine's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its directory. Removing that while it is not running starts it anew.
    pub fn dir(&self) -> &Path {
        &self.storage.dir
    }

    /// Its checkpoints.
    pub fn checkpoints(&self) -> Checkpoints {
        self.storage.checkpoints()
    }

    /// Becomes the engine's one writer, and boots it in the mode that its state calls for.
    pub fn open(&self) -> Result<Engine, Error> {
        self.boot(self.lock()?)
    }

    /// Like [`open`](Self::open), but waits for another writer to finish instead of refusing.
    pub fn open_when_free(&self) -> Result<Engine, Error> {
        self.boot(Lock::exclusive(&self.prepare()?)?)
    }

    /// What is committed, if the engine has ever booted. It writes nothing, and may be called
    /// while the engine runs.
    pub fn read(&self) -> Result<Option<Snapshot>, Error> {
        let loaded = self.checkpoints().load()?;
        loaded.map(|loaded| Snapshot::decode(&self.storage, &loaded.checkpoint)).transpose()
    }

    /// Gives up a damaged checkpoint for the one before it, and with it the last commit.
    pub fn fall_back(&self) -> Result<(), Error> {
        let _lock = self.lock()?;
        self.checkpoints().fall_back()?;
        Ok(())
    }

    fn boot(&self, lock: Lock) -> Result<Engine, Error> {
        let (tree, journal) = match self.read()? {
            Some(Snapshot { tree, tip, .. }) => (tree, Journal::resume(&self.storage, tip)?),
            None => (
                Tree::default(),
                Journal::start(&self.storage, self.seed.map_or_else(random, Ok)?)?,
            ),
        };
        let (mode, seed) = (Boot::fitting(&tree), journal.seed());
        Ok(Engine::boot(Durable::new(self.storage.clone(), lock, tree, journal), mode, seed)?)
    }

    fn lock(&self) -> Result<Lock, Error> {
        Lock::try_exclusive(&self.prepare()?)?.ok_or_else(|| Error::Busy(self.name.clone()))
    }

    /// Creates the directories, and returns the path of the writer's lock.
    fn prepare(&self) -> Result<PathBuf, Error> {
        // Also those that exist: the process that made one may have died before syncing its name.
        let journal = self.storage.journal();
        for dir in self.storage.dir.parent().into_iter().chain([&*self.storage.dir, &*journal]) {
            self.storage.disk.create_dir(dir)?;
        }
        Ok(self.storage.dir.join("lock"))
    }
}

/// A store keeps this directory for its user alone. An engine can also live where there is no store.
fn engines_dir(store: &Path) -> PathBuf {
    Store::open(store).map_or_else(|_| store.join("agent"), |store| store.agents_dir())
}

fn random() -> Result<[u8; 16], Error> {
    let mut seed = [0; 16];
    getrandom::fill(&mut seed).map_err(Error::Random)?;
    Ok(seed)
}
