//! Installs the model once, and keeps it between runs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use holo_embed::{MODEL, Source, install};

/// A folder with the installed model. Tests share it, so they must not change it.
pub(crate) fn model_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(MODEL);
        install(Source::hub(), &folder, |_, _| {}).expect("a model hub that has the model");
        folder
    });
    &FOLDER
}
