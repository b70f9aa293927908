//! How every call into holo is made: without the GIL, and with its reply as plain Python values.

use pyo3::prelude::*;
use serde::Serialize;

use crate::failure::Failure;
use crate::fork;

/// What a call gives back to Python.
pub(crate) type Reply<'py> = PyResult<Bound<'py, PyAny>>;

/// Runs `work` while other Python threads go on. It must not call back into Python.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        let _call = fork::begin_call();
        work()
    });
    outcome.map_err(|failure| failure.into_exception(py))
}

/// The same, for a reply that Python is to have as its JSON.
pub(crate) fn reply<T: Serialize + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> Reply<'_> {
    Ok(pythonize::pythonize(py, &detached(py, work)?)?)
}
