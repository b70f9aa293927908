//! Brings the embedding model to a search, where the store is searched by meaning.
//!
//! The model never runs under the store's lock, and its failure only leaves a search to words.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use holo_chain::EntryId;
use holo_store::{Embedder, Embedding, Similarities, Snapshot};

use crate::error::Result;
use crate::{Ledger, Upkeep};

/// How long the reply to a write, which is durable by then, is held back for the text's vector.
const REPLY_DELAY: Duration = Duration::from_millis(500);

/// A view of the store, and how near its versions are to one text.
pub(crate) struct Comparison {
    pub(crate) snapshot: Snapshot,
    /// Absent unless the store is searched by meaning and the model ran.
    pub(crate) meaning: Option<Similarities>,
    pub(crate) warning: Option<String>,
}

/// The vector of a text that is being written, which another thread is computing.
pub(crate) struct PendingVector {
    model: Arc<dyn Embedder>,
    vector: Receiver<Embedding>,
}

impl Ledger {
    /// Compares `text` with every version. Those that lack a vector get one, for up to `patience`.
    pub(crate) fn compare(&self, text: &str, patience: Duration) -> Result<Comparison> {
        let by_words =
            |warning| Ok(Comparison { snapshot: self.store.read()?, meaning: None, warning });
        let Some(model) = self.model() else { return by_words(None) };
        let vector = match embed(&**model, text) {
            Ok(vector) => vector,
            Err(error) => return by_words(Some(format!("this search was by words only: {error}"))),
        };
        let mut snapshot = self.store.read()?;
        let mut meaning = snapshot.similarities(&**model, &vector)?;
        if meaning.missing > 0 {
            drop(snapshot);
            // Whatever this leaves undone is counted below.
            let _ = self.store.embed_missing(&**model, patience);
            snapshot = self.store.read()?;
            meaning = snapshot.similarities(&**model, &vector)?;
        }
        let warning = (meaning.missing > 0).then(|| {
            format!(
                "{} texts have no vector yet, and were searched by words only; \
                 `holo index --semantic` finishes them",
                meaning.missing
            )
        });
        Ok(Comparison { snapshot, meaning: Some(meaning), warning })
    }

    /// Starts to embed `text`, so that the model runs beside the write and not before it.
    pub(crate) fn start_embedding(&self, text: &str) -> Option<PendingVector> {
        let (model, (sender, vector)) = (Arc::clone(self.model()?), mpsc::channel());
        let (own, text) = (Arc::clone(&model), text.to_owned());
        let run = move || embed(&*own, &text).map(|vector| sender.send(vector).is_ok());
        thread::Builder::new().spawn(run).ok()?;
        Some(PendingVector { model, vector })
    }

    fn model(&self) -> Option<&Arc<dyn Embedder>> {
        self.embedder.as_ref().filter(|_| self.store.searches_by_meaning())
    }
}

impl PendingVector {
    /// Keeps the vector as that of `version`, and compares it with the others, if it comes in time.
    /// The caller holds no lock.
    pub(crate) fn compare(self, ledger: &Ledger, version: EntryId) -> Result<Comparison> {
        let vector = self.vector.recv_timeout(REPLY_DELAY).ok();
        let snapshot = ledger.store.read()?;
        let compare = |vector| {
            snapshot.keep_vectors(vec![(version, vector)])?;
            snapshot.similarities(&*self.model, &vector)
        };
        let meaning = vector.map(compare).transpose()?;
        Ok(Comparison { snapshot, meaning, warning: None })
    }
}

impl Upkeep<'_> {
    /// Whether this user has turned on search by meaning in this store.
    pub fn searches_by_meaning(&self) -> bool {
        self.ledger.store.searches_by_meaning()
    }

    /// Turns on search by meaning, and gives every claim its vector. Writes go on meanwhile.
    pub fn search_by_meaning(&self) -> Result<()> {
        let Ledger { store, embedder, .. } = self.ledger;
        let none = || holo_store::Error::Model("the ledger was given no model".to_owned());
        let model = embedder.as_deref().ok_or_else(none)?;
        store.set_search_by_meaning(true)?;
        Ok(store.embed_missing(model, Duration::MAX)?)
    }

    /// Turns it off, and deletes the vectors.
    pub fn search_by_words_only(&self) -> Result<()> {
        Ok(self.ledger.store.set_search_by_meaning(false)?)
    }
}

fn embed(model: &dyn Embedder, text: &str) -> Result<Embedding, holo_store::Error> {
    let vector =
        model.embed(&[text]).and_then(|mut all| all.pop().ok_or("the model gave no vector".into()));
    vector.map_err(holo_store::Error::Model)
}
