//! Where a conversation is kept: its cycles in an engine, and its text in one file beside that.
//!
//! An engine rewrites its checkpoints from memory, so text in them could come back after an
//! erasure. The file is written only under the store's lock, and erasure cuts it short.

use std::path::PathBuf;

use holo_ledger::Ledger;
use holo_store::Snapshot;

use super::draft::Draft;
use super::error::Error;
use super::transcript::Transcript;
use super::turn::{ClaimCache, SavedSource, Turn};
use crate::host::{Durability, Home};

/// Starts the name of a conversation's engine, and of its file.
const PREFIX: &str = "chat-";
const MAX_NAME_BYTES: usize = 48;

/// A named conversation. It belongs to one copy of the store, and is never part of the ledger.
pub struct Conversation<'l> {
    pub(super) ledger: &'l Ledger,
    pub(super) home: Home,
    name: String,
}

impl<'l> Conversation<'l> {
    /// The conversation called `name`. It is empty, and has no file, until a turn succeeds.
    pub fn open(ledger: &'l Ledger, name: &str) -> Result<Self, Error> {
        let home = Home::new(ledger.dir(), &format!("{PREFIX}{name}")).ok();
        let home = home.filter(|_| (1..=MAX_NAME_BYTES).contains(&name.len()));
        let home = home.ok_or_else(|| Error::BadName(name.into()))?;
        let home = home.on(ledger.store().disk().clone()).durability(Durability::Turns);
        Ok(Self { ledger, home, name: name.into() })
    }

    /// The names of the conversations there are, in order.
    pub fn names(ledger: &Ledger) -> Result<Vec<String>, Error> {
        let name = |file: &str| Some(file.strip_prefix(PREFIX)?.strip_suffix(".jsonl")?.to_owned());
        let files = holo_disk::list(&ledger.store().conversations_dir())?;
        let mut names: Vec<_> =
            files.iter().filter_map(|file| name(file.file_name().to_str()?)).collect();
        names.sort();
        Ok(names)
    }

    /// Its turns, oldest first, with their sources as they stand now.
    pub fn turns(&self) -> Result<Vec<Turn>, Error> {
        let (transcript, mut standings) = (self.transcript()?, ClaimCache::new(self.ledger));
        transcript.turns.into_iter().map(|turn| standings.show(turn)).collect()
    }

    /// The draft that one of its turns made under `id`.
    pub fn draft(&self, id: &str) -> Result<Draft, Error> {
        let mut drafts = self.transcript()?.turns.into_iter().flat_map(|turn| turn.drafts);
        drafts
            .find(|drafted| drafted.id == id)
            .map(|drafted| drafted.draft)
            .ok_or(Error::UnknownDraft(id.into()))
    }

    /// Deletes its text, after any turn that is under way. Returns whether it had any.
    pub fn forget(&self) -> Result<bool, Error> {
        let (disk, file) = (self.ledger.store().disk().clone(), self.file());
        let unfinished = file.with_added_extension("new");
        if !file.exists() && !unfinished.exists() {
            return Ok(false);
        }
        let engine = self.home.open_when_free()?;
        disk.remove(&unfinished)?;
        disk.remove(&file)?;
        disk.sync_parent(&file)?;
        engine.stop()?;
        Ok(true)
    }

    pub(super) fn read(&self, snapshot: &Snapshot) -> Result<Transcript, Error> {
        if !self.file().exists() {
            return Ok(Transcript::default());
        }
        let damaged = |why| Error::Damaged { name: self.name.clone(), why };
        let mut transcript = Transcript::parse(&holo_disk::read(&self.file())?)
            .map_err(|error| damaged(error.to_string()))?;
        // An erasure that is held or unfinished has not cut the file, but hides the same turns.
        transcript.hide_erased(snapshot)?;
        Ok(transcript)
    }

    /// Durably adds `turn`. The caller holds the engine, and `snapshot` keeps erasures waiting.
    pub(super) fn append(&self, snapshot: &Snapshot, turn: Turn<SavedSource>) -> Result<(), Error> {
        let mut transcript = self.read(snapshot)?;
        transcript.push(turn);
        let (store, file) = (self.ledger.store(), self.file());
        store.disk().create_dir(&store.conversations_dir())?;
        store.disk().private().replace(&file, |_| transcript.to_lines())?;
        Ok(store.disk().sync_parent(&file)?)
    }

    fn transcript(&self) -> Result<Transcript, Error> {
        self.read(&self.ledger.store().read()?)
    }

    fn file(&self) -> PathBuf {
        self.ledger.store().conversations_dir().join(self.home.name()).with_extension("jsonl")
    }
}
