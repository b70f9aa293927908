//! holosim's chain files. Replies are JSON text, since Python's own reader is what defines it.

use std::path::PathBuf;

use holo_holosim::chain::{Chain, LockedChain, Warning};
use holo_holosim::json::Escape;
use holo_text::credential;
use jiff::Timestamp;
use pyo3::prelude::*;

use crate::call::detached;

/// A document, and what is suspect about the chain that it came from.
type Answer = (String, Vec<String>);

#[pyfunction]
pub(crate) fn chain_append(
    py: Python<'_>,
    path: PathBuf,
    text: String,
    compress: bool,
) -> PyResult<Answer> {
    detached(py, move || {
        if let Some(kind) = credential::find(&text) {
            return Err(holo_ledger::Error::Credential { place: "text".to_owned(), kind }.into());
        }
        let (entry, warnings) =
            LockedChain::open(&path)?.append(text, compress, Timestamp::now())?;
        Ok((entry.spaced(Escape::Ascii), Warning::summary(&warnings)))
    })
}

#[pyfunction]
pub(crate) fn chain_health(py: Python<'_>, path: PathBuf) -> PyResult<Answer> {
    detached(py, move || {
        let chain = Chain::open(&path)?;
        Ok((
            chain.health(Timestamp::now()).spaced(Escape::Ascii),
            Warning::summary(chain.warnings()),
        ))
    })
}
