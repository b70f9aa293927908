//! Where things are inside a store's directory.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub(crate) struct Layout(pub(crate) PathBuf);

impl Layout {
    pub(crate) fn root(&self) -> &Path {
        &self.0
    }

    /// The segments: the only truth.
    pub(crate) fn log(&self) -> PathBuf {
        self.0.join("log")
    }

    pub(crate) fn segment(&self, name: &str) -> PathBuf {
        self.log().join(name)
    }

    /// The head as last acknowledged, and this copy's strand.
    pub(crate) fn witness(&self) -> PathBuf {
        self.0.join("head.json")
    }

    pub(crate) fn lock(&self) -> PathBuf {
        self.0.join("lock")
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.0.join("index.sqlite")
    }

    /// An index that is being rebuilt.
    pub(crate) fn next_index(&self) -> PathBuf {
        self.0.join("index.new")
    }

    /// Segments being prepared. Whatever a crash leaves here is discarded.
    pub(crate) fn staging(&self) -> PathBuf {
        self.0.join("staging")
    }

    /// Segments that are committed. Whatever a crash leaves here is moved into the log.
    pub(crate) fn committed(&self) -> PathBuf {
        self.0.join("committed")
    }

    /// Torn lines and damaged segments, kept for a person to look at.
    pub(crate) fn aside(&self) -> PathBuf {
        self.0.join("set-aside")
    }

    /// Scratch space for the layers above. Erasure deletes it.
    pub(crate) fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }
}
