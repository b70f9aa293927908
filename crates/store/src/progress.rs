//! Lets a caller watch long work.

/// Hears about work that reads the whole log. Calls may come from any thread.
pub trait Progress: Send + Sync {
    /// A step begins that will get through this many bytes.
    fn start(&self, step: &'static str, bytes: u64);
    /// This many more bytes are done.
    fn advance(&self, bytes: u64);
    /// The step is over.
    fn finish(&self);
}

impl Progress for () {
    fn start(&self, _: &'static str, _: u64) {}
    fn advance(&self, _: u64) {}
    fn finish(&self) {}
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
