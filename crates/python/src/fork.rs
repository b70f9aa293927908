//! Keeps holo working in a forked process, as `multiprocessing` and many web servers make them.
//!
//! Such a process has its parent's memory, but only the thread that forked.

use std::cell::Cell;
use std::process;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use holo_host::InstalledModel;
use holo_ledger::{Embedder, Embedding};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
/// Calls share this, and a fork takes it alone. A child would otherwise inherit the mutexes that a
/// call holds, such as SQLite's, with no thread to unlock them.
static CALLS: RwLock<()> = RwLock::new(());

thread_local! {
    static PAUSE: Cell<Option<RwLockWriteGuard<'static, ()>>> = const { Cell::new(None) };
}

/// A value that only the process which made it may use or drop, such as a connection.
pub(crate) struct PerProcess<T>(Mutex<(u32, Arc<T>)>);

/// The user's model. A write runs it on a thread of its own, which no call has prepared.
#[derive(Default)]
pub(crate) struct ForkSafeModel(InstalledModel);

/// Has Python tell this module of each fork.
pub(crate) fn watch(py: Python<'_>) -> PyResult<()> {
    if FIRST_PROCESS.set(process::id()).is_err() || cfg!(windows) {
        return Ok(());
    }
    let (pause, resume) = (wrap_pyfunction!(pause_calls, py)?, wrap_pyfunction!(resume_calls, py)?);
    let hooks = [("before", &pause), ("after_in_parent", &resume), ("after_in_child", &resume)];
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks.into_py_dict(py)?))?;
    Ok(())
}

/// Makes any fork wait until the guard is dropped. Call it without the GIL.
pub(crate) fn begin_call() -> RwLockReadGuard<'static, ()> {
    keep_parallel_work_on_this_thread();
    CALLS.read().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
fn pause_calls(py: Python<'_>) {
    py.detach(|| PAUSE.set(Some(CALLS.write().unwrap_or_else(PoisonError::into_inner))));
}

#[pyfunction]
fn resume_calls() {
    PAUSE.set(None);
}

/// After a fork, rayon's shared pool may have no threads left, and would never finish any work.
fn keep_parallel_work_on_this_thread() {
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

    /// The value, or in a forked process a `fresh` one.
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
