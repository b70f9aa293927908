//! Installs the embedding model in the user's data directory.

use std::path::PathBuf;

use holo_codes::ErrorCode;
use holo_embed::Source;
use holo_host::InstalledModel;
use holo_ledger::Progress;

use crate::failure::Failure;

/// Fetches the model from the hub, or copies it from `folder`, unless it is here and intact.
pub(crate) fn install_model(
    folder: Option<PathBuf>,
    progress: &dyn Progress,
) -> Result<(), Failure> {
    let is_local = folder.is_some();
    let mut reported = None;
    let report = |done, total| match reported.replace(done) {
        None => progress.start("fetching the model", total),
        Some(before) => progress.advance(done - before),
    };
    let source = folder.map_or_else(Source::hub, Source::Folder);
    let installed = holo_embed::install(source, &InstalledModel::dir()?, report);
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
