//! Compares a text with every version by meaning, and gives versions the vectors that this takes.

use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use holo_chain::EntryId;

use super::scores::{Scored, Scores};
use crate::error::Result;
use crate::files::vectors::{Embedding, Vectors};
use crate::index::{IndexedText, key};
use crate::progress::Step;
use crate::{Error, Snapshot, Store};

/// Texts that have nothing to do with each other are this similar by chance.
const UNRELATED: f32 = 0.15;

/// A best match that is less similar than this counts for less, instead of being scaled up.
const RELATED: f32 = 0.3;

/// How many texts are embedded between looks at the clock. It doubles from the first to the second.
const BATCH_SIZES: (usize, usize) = (8, 256);

/// A model that turns texts into vectors.
pub trait Embedder: Send + Sync {
    /// A vector for each text, or why the model cannot run.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String>;
    /// The cosine of `vector` with each of `others`.
    fn similarities(&self, vector: &Embedding, others: &[Embedding]) -> Vec<f32>;
}

/// How near each version in a snapshot is to one text.
#[derive(Debug)]
pub struct Similarities {
    cosines: Scores,
    /// How many versions have no vector yet.
    pub missing: usize,
}

impl Similarities {
    pub(super) fn of(&self, n: i64) -> Option<f32> {
        self.cosines.get(n)
    }

    /// The rows that may be related, scored so that the nearest has `best`.
    pub(super) fn scaled_to(&self, best: f32) -> impl Iterator<Item = Scored> {
        let nearest = self.cosines.iter().map(Scored::score).fold(RELATED, f32::max);
        let scale = best / (nearest - UNRELATED);
        let related = self.cosines.iter().filter(|cosine| cosine.score() > UNRELATED);
        related.map(move |cosine| Scored::new(cosine.n(), (cosine.score() - UNRELATED) * scale))
    }
}

impl Snapshot {
    /// Compares `vector` with that of every version.
    pub fn similarities(&self, model: &dyn Embedder, vector: &Embedding) -> Result<Similarities> {
        let (texts, vectors) = (self.index.texts()?, self.vectors());
        let by_slot = model.similarities(vector, vectors.all());
        let (count, mut slot) = (texts.len(), vectors.slots_in_order());
        let cosine = |text: IndexedText| Some(Scored::new(text.n, *by_slot.get(slot(text.key)?)?));
        let cosines = Scores::new(texts.filter_map(cosine).collect());
        Ok(Similarities { missing: count - cosines.len(), cosines })
    }

    /// Keeps the vectors of versions, but for any whose text was erased while they were computed.
    pub fn keep_vectors(&self, vectors: Vec<(EntryId, Embedding)>) -> Result<()> {
        let (mut known, mut new) = (self.vectors(), Vec::new());
        for (id, vector) in vectors {
            let key = key(&id.0);
            let stored = self.events(self.index.find(id)?.as_slice())?;
            if known.slot(key).is_none() && stored.iter().any(|event| event.text().is_some()) {
                new.push((key, vector));
            }
        }
        known.add(&self.store.layout, &new);
        Ok(())
    }

    /// The versions that have no vector, latest last.
    fn unembedded(&self) -> Result<Vec<IndexedText>> {
        let vectors = self.vectors();
        Ok(self.index.texts()?.filter(|text| vectors.slot(text.key).is_none()).collect())
    }

    /// The ids and texts of `versions`. Their rows may be those of an index that has been rebuilt.
    fn texts_of(&self, versions: &[IndexedText]) -> Result<Vec<(EntryId, String)>> {
        let mut rows = Vec::new();
        for version in versions {
            rows.extend(self.index.with_keys(version.key..=version.key)?);
        }
        let events = self.events(&rows)?;
        Ok(events.iter().filter_map(|event| Some((event.id, event.text()?.to_owned()))).collect())
    }

    fn vectors(&self) -> MutexGuard<'_, Vectors> {
        let mut vectors = self.store.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        vectors.refresh(&self.store.layout);
        vectors
    }
}

impl Store {
    /// Whether this user has asked for search by meaning in this store.
    pub fn searches_by_meaning(&self) -> bool {
        self.layout.semantic().exists()
    }

    /// Turns search by meaning on, or turns it off and deletes the vectors.
    pub fn set_search_by_meaning(&self, is_on: bool) -> Result<()> {
        let (disk, _lock) = (self.disk().private(), self.lock()?);
        if is_on {
            return Ok(disk.write(&self.layout.semantic(), b"")?);
        }
        disk.remove(&self.layout.semantic())?;
        Ok(disk.remove(&self.layout.vectors())?)
    }

    /// Gives vectors to the versions that lack one, latest first, until about `limit` has passed.
    /// The model runs while no lock is held, so no write waits for it.
    pub fn embed_missing(&self, model: &dyn Embedder, limit: Duration) -> Result<()> {
        let start = Instant::now();
        let mut missing = self.read()?.unembedded()?;
        let bytes = |texts: usize| (texts * size_of::<Embedding>()) as u64;
        let step = Step::start(self.progress(), "embedding", bytes(missing.len()));
        let mut size = BATCH_SIZES.0;
        while !missing.is_empty() && start.elapsed() < limit {
            let batch = missing.split_off(missing.len().saturating_sub(size));
            let (ids, texts): (Vec<_>, Vec<_>) = self.read()?.texts_of(&batch)?.into_iter().unzip();
            let texts: Vec<_> = texts.iter().map(String::as_str).collect();
            let vectors = model.embed(&texts).map_err(Error::Model)?;
            self.read()?.keep_vectors(ids.into_iter().zip(vectors).collect())?;
            step.advance(bytes(batch.len()));
            size = BATCH_SIZES.1.min(2 * size);
        }
        Ok(())
    }
}
