//! The embedding model in the user's data directory: installing it, and lending it to a ledger.

use std::path::PathBuf;
use std::sync::OnceLock;

use holo_codes::ErrorCode;
use holo_embed::{MODEL, Model, Source, Vector};
use holo_ledger::{Embedder, Embedding, Progress};

use crate::config::data_dir;
use crate::failure::Failure;

/// Opens the model when it is first needed. A server finds one that is installed later.
#[derive(Default)]
pub(crate) struct InstalledModel(OnceLock<Model>);

impl InstalledModel {
    /// Fetches the model from the hub, or copies it from `folder`, unless it is here and intact.
    pub(crate) fn install(folder: Option<PathBuf>, progress: &dyn Progress) -> Result<(), Failure> {
        let is_local = folder.is_some();
        let mut reported = None;
        let report = |done, total| match reported.replace(done) {
            None => progress.start("fetching the model", total),
            Some(before) => progress.advance(done - before),
        };
        let installed =
            holo_embed::install(folder.map_or_else(Source::hub, Source::Folder), &home()?, report);
        if reported.is_some() {
            progress.finish();
        }
        installed.map_err(|error| match error {
            holo_embed::Error::Disk(_) => Failure::environment(ErrorCode::Io, error.to_string()),
            _ if is_local => Failure::bad_input(ErrorCode::UnreadableInput, error.to_string()).with_hint(
                "name a folder with model.safetensors and vocab.txt of sentence-transformers/all-MiniLM-L6-v2",
            ),
            _ => Failure::environment(ErrorCode::Unavailable, error.to_string())
                .with_hint("try again, set HF_ENDPOINT to a mirror, or name a copy with --model DIR"),
        })
    }

    fn model(&self) -> Result<&Model, String> {
        if let Some(model) = self.0.get() {
            return Ok(model);
        }
        let opened = Model::open(&home().map_err(|failure| failure.message)?);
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

fn home() -> Result<PathBuf, Failure> {
    Ok(data_dir()?.join("models").join(MODEL))
}
