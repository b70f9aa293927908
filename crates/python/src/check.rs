//! `holo check`, which needs no store.

use std::path::PathBuf;

use holo_codes::ErrorCode;
use holo_host::{Location, workspace};
use holo_ledger::{ClaimView, Examined};
use holo_notes::{Finding, Report, Resolver};
use pyo3::prelude::*;
use serde::Serialize;

use crate::call::{Reply, reply};
use crate::ledger::location;

#[derive(Serialize)]
struct Checked {
    claims: Vec<ClaimView>,
    unknown: Vec<ClaimView>,
    #[serde(flatten)]
    report: Report,
    fixed: Vec<Finding>,
}

#[pyfunction]
pub(crate) fn check<'py>(
    py: Python<'py>,
    dir: PathBuf,
    store: Option<PathBuf>,
    paths: Vec<String>,
    since: Option<&str>,
    fix: bool,
) -> Reply<'py> {
    reply(py, move || {
        let (location, workspace) = (location(store)?, workspace(&dir)?);
        let changes = workspace.changes_since(since).map_err(holo_ledger::Error::from)?;
        let examined = match paths.is_empty().then(|| location.open(&dir)) {
            None => Examined::default(),
            Some(Err(error))
                if error.classify().0 == ErrorCode::NoStore && location == Location::Own =>
            {
                Examined::default()
            }
            Some(ledger) => ledger?.examine_changes(&changes)?,
        };
        let resolver = Resolver::new(&workspace);
        let files = if paths.is_empty() {
            resolver.instruction_files()
        } else {
            resolver.documents(&paths)?
        };
        let mut report = resolver.check_changes(&files, &changes)?;
        let fixed = if fix { holo_notes::fix(&workspace, &mut report)? } else { Vec::new() };
        Ok(Checked { claims: examined.broken, unknown: examined.unknown, report, fixed })
    })
}
