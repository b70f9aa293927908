//! Where things are inside a store's directory.

use std::path::{Path, PathBuf};

use holo_chain::Strand;
use holo_disk::Disk;

/// What a problem in an upstream log names in place of a file. Its line is then a row's number.
pub(crate) const DATABASE: &str = "database";

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    root: PathBuf,
    /// Every change to these files goes through it.
    pub(crate) disk: Disk,
}

/// Whether the segment of this name is of a private strand.
pub(crate) fn is_private(segment: &str) -> bool {
    let strand = segment.split('-').next().and_then(|name| name.parse::<Strand>().ok());
    strand.is_some_and(Strand::is_private)
}

/// Where the file that a [`Problem`](holo_chain::Problem) names is, from the store's directory.
pub fn place_of(file: &str) -> String {
    match file {
        DATABASE => file.to_owned(),
        _ if is_private(file) => format!("private/{file}"),
        _ => format!("log/{file}"),
    }
}

impl Layout {
    pub(crate) fn new(root: PathBuf, disk: Disk) -> Self {
        Self { root, disk }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The segments: the only truth.
    pub(crate) fn log(&self) -> PathBuf {
        self.root.join("log")
    }

    /// The second log, for private strands.
    pub(crate) fn private(&self) -> PathBuf {
        self.root.join("private")
    }

    pub(crate) fn segment(&self, name: &str) -> PathBuf {
        if is_private(name) { self.private() } else { self.log() }.join(name)
    }

    /// The roots whose text an erasure hides, and may not yet destroy.
    pub(crate) fn held(&self) -> PathBuf {
        self.root.join("held.json")
    }

    /// The head as last acknowledged, and this copy's strand.
    pub(crate) fn witness(&self) -> PathBuf {
        self.root.join("head.json")
    }

    pub(crate) fn lock(&self) -> PathBuf {
        self.root.join("lock")
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.root.join("index.sqlite")
    }

    /// An index that is being rebuilt.
    pub(crate) fn next_index(&self) -> PathBuf {
        self.root.join("index.new")
    }

    /// Segments being prepared. Whatever a crash leaves here is discarded.
    pub(crate) fn staging(&self) -> PathBuf {
        self.root.join("staging")
    }

    /// Segments that are committed. Whatever a crash leaves here is moved into the log.
    pub(crate) fn committed(&self) -> PathBuf {
        self.root.join("committed")
    }

    /// Torn lines and damaged segments, kept for a person to look at.
    pub(crate) fn aside(&self) -> PathBuf {
        self.root.join("set-aside")
    }

    /// In a mirror: which run of the machine last wrote to it.
    pub(crate) fn boot(&self) -> PathBuf {
        self.root.join("boot")
    }

    /// In a mirror: where the upstream log is laid out while it is being repaired.
    pub(crate) fn workbench(&self) -> PathBuf {
        self.root.join("workbench")
    }

    /// One file for each conversation. Erasure cuts them short.
    pub(crate) fn conversations(&self) -> PathBuf {
        self.root.join("conversations")
    }

    /// Scratch space for the layers above. Erasure deletes it.
    pub(crate) fn cache(&self) -> PathBuf {
        self.root.join("cache")
    }
}
