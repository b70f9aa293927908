//! Where an engine's files are, and the settings for writing them.

use std::path::PathBuf;
use std::sync::Arc;

use holo_checkpoint::Checkpoints;
use holo_disk::Disk;
use jiff::Timestamp;

/// The version of all that an engine stores: the state with its policy, the tip, and the events.
/// The checkpoint's own schema covers only the manifest.
pub(super) const FORMAT: u64 = 1;

/// When work is made durable. Either way, it is when the engine returns it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Durability {
    /// Before Run, after Publish, and at the end of every cycle. A kill leaves the cycles it
    /// struck on record as halted, and loses nothing that was published.
    #[default]
    Phases,
    /// At the end of each top-level cycle. A kill leaves no trace of the cycle it struck, so
    /// running that again gives what an unbroken run would have.
    Turns,
}

#[derive(Clone)]
pub(super) struct Storage {
    pub(super) dir: PathBuf,
    pub(super) disk: Disk,
    pub(super) clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    pub(super) durability: Durability,
    pub(super) segment_bytes: usize,
    pub(super) segments_kept: u64,
}

impl Storage {
    pub(super) fn checkpoints(&self) -> Checkpoints {
        Checkpoints::on(self.disk.clone(), self.dir.join("state"))
    }

    pub(super) fn journal(&self) -> PathBuf {
        self.dir.join("journal")
    }
}
