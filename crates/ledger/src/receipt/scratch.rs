//! A private temporary directory that is deleted on drop.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::error::RecordError;

pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Result<Self, RecordError> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("holo-").tempdir().map(Self).map_err(RecordError::Scratch)
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf, RecordError> {
        let path = self.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(RecordError::Scratch)?;
        fs::write(&path, content).map_err(RecordError::Scratch)?;
        Ok(path)
    }
}
