//! Progress reports for long work, such as verifying the log.

use std::sync::Arc;

use holo_disk::{Heartbeat, Holder};

/// Is told about work that reads the whole log, and about waits. Calls may come from any thread.
pub trait Progress: Send + Sync {
    /// A step begins that will get through this many bytes.
    fn start(&self, step: &'static str, bytes: u64);
    /// This many more bytes are done.
    fn advance(&self, bytes: u64);
    /// The step is over.
    fn finish(&self);
    /// A lock is taking a while to get, because `holder` has it.
    fn waiting(&self, holder: &Holder) {
        let _ = holder;
    }
}

impl Progress for () {
    fn start(&self, _: &'static str, _: u64) {}

    fn advance(&self, _: u64) {}

    fn finish(&self) {}
}

/// Passes progress on to the caller's watcher, and to the processes that wait for the lock.
#[derive(Clone)]
pub(crate) struct Reporter {
    pub(crate) watcher: Arc<dyn Progress>,
    pub(crate) heartbeat: Arc<Heartbeat>,
}

impl Progress for Reporter {
    fn start(&self, step: &'static str, bytes: u64) {
        self.watcher.start(step, bytes);
    }

    fn advance(&self, bytes: u64) {
        self.heartbeat.beat();
        self.watcher.advance(bytes);
    }

    fn finish(&self) {
        self.watcher.finish();
    }
}

/// A running step, finished when dropped.
pub(crate) struct Step<'a>(&'a dyn Progress);

impl<'a> Step<'a> {
    pub(crate) fn start(progress: &'a dyn Progress, name: &'static str, bytes: u64) -> Self {
        progress.start(name, bytes);
        Self(progress)
    }

    pub(crate) fn advance(&self, bytes: u64) {
        self.0.advance(bytes);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.0.finish();
    }
}
