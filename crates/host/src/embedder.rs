//! The embedding model in the user's data directory, as a ledger uses it.

use std::path::PathBuf;
use std::sync::OnceLock;

use holo_embed::{MODEL, Model, Vector};
use holo_ledger::{Embedder, Embedding};

use crate::{Error, data_dir};

/// Opens the model when it is first needed. A server finds one that is installed later.
#[derive(Default)]
pub struct InstalledModel(OnceLock<Model>);

impl InstalledModel {
    /// Where the model is, or is to be installed.
    pub fn dir() -> Result<PathBuf, Error> {
        Ok(data_dir()?.join("models").join(MODEL))
    }

    fn model(&self) -> Result<&Model, String> {
        if let Some(model) = self.0.get() {
            return Ok(model);
        }
        let opened = Model::open(&Self::dir().map_err(|error| error.to_string())?);
        let model =
            opened.map_err(|error| format!("{error}; `holo index --semantic` fetches it"))?;
        Ok(self.0.get_or_init(|| model))
    }
}

impl Embedder for InstalledModel {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String> {
        let vectors = self.model()?.embed(texts).map_err(|error| error.to_string())?;
        Ok(vectors.iter().map(Vector::to_bytes).collect())
    }

    fn similarities(&self, vector: &Embedding, others: &[Embedding]) -> Vec<f32> {
        Vector::from_bytes(vector).similarities(others)
    }
}
