//! Keeps holo working in a forked process, as `multiprocessing` and many web servers make them.
//!
//! Such a process has its parent's memory, but only the thread that forked.

use std::process;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use holo_host::InstalledModel;
use holo_ledger::{Embedder, Embedding};

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();

/// A value that only the process which made it may use or drop, such as a connection.
pub(crate) struct PerProcess<T>(Mutex<(u32, Arc<T>)>);

/// The user's model. A write runs it on a thread of its own, which no call has prepared.
#[derive(Default)]
pub(crate) struct ForkSafeModel(InstalledModel);

pub(crate) fn note_first_process() {
    FIRST_PROCESS.get_or_init(process::id);
}

/// After a fork, rayon's shared pool may have no threads left, and would never finish any work.
pub(crate) fn keep_parallel_work_on_this_thread() {
    if FIRST_PROCESS.get() != Some(&process::id()) && rayon::current_thread_index().is_none() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        // The thread belongs to it from now on.
        std::mem::forget(pool);
    }
}

impl<T> PerProcess<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new((process::id(), value.into())))
    }

    /// The value, or in a forked process a `fresh` one. Call it with the GIL held, so that no
    /// other thread can fork while the mutex is locked.
    pub(crate) fn get<E>(&self, fresh: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if held.0 != process::id() {
            let parents = std::mem::replace(&mut *held, (process::id(), fresh()?.into()));
            std::mem::forget(parents);
        }
        Ok(Arc::clone(&held.1))
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        let (maker, value) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if *maker != process::id() {
            std::mem::forget(Arc::clone(value));
        }
    }
}

impl Embedder for ForkSafeModel {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String> {
        keep_parallel_work_on_this_thread();
        self.0.embed(texts)
    }

    fn similarities(&self, vector: &Embedding, others: &[Embedding]) -> Vec<f32> {
        self.0.similarities(vector, others)
    }
}
