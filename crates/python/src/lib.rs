//! `holo_invariant._native`: what the Python package calls in Rust.
//!
//! It takes plain values, and returns the JSON of the `holo` command as dictionaries and lists. The
//! package in `python/` gives them types, and has everything that a user sees.

mod call;
mod chain;
mod check;
mod evidence;
mod failure;
mod fork;
mod hints;
mod ledger;
mod probe;
mod verifier;

#[pyo3::pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::chain::{chain_append, chain_health};
    #[pymodule_export]
    use crate::check::check;
    #[pymodule_export]
    use crate::ledger::Ledger;
    #[pymodule_export]
    use crate::probe::{
        chart_png, compare, run_probe, transform, transform_names, word_distribution,
    };
    #[pymodule_export]
    use crate::verifier::{verify_log, verify_permit, verify_receipt};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::fork::watch(module.py())
    }
}
