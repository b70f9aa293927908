//! A directory of one's own, removed afterwards.

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};

use holo_identity::Hex;

use super::RecordError;
use crate::Sources;
use crate::sources::System;

pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> Result<Self, RecordError> {
        let path = std::env::temp_dir().join(format!("holo-{}", Hex(System.random())));
        let path = std::path::absolute(path).map_err(RecordError::Scratch)?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&path).map_err(RecordError::Scratch)?;
        Ok(Self(path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf, RecordError> {
        let path = self.0.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(RecordError::Scratch)?;
        fs::write(&path, content).map_err(RecordError::Scratch)?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
