//! The offline verifier: `holo-verify`, on bytes that Python has read.

use holo_codes::ErrorCode;
use holo_text::as_utf8;
use holo_verify::{
    Digest, EntryId, Problem, PublicKey, Seal, SealError, TrustedKeys, VerifiedReceipt,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Serialize;

use crate::call::{Reply, reply};
use crate::failure::Failure;

/// The JSON of `holo verify`.
#[derive(Serialize)]
struct VerifiedLog {
    status: &'static str,
    entries: u64,
    head: Vec<EntryId>,
    problems: Vec<ProblemView>,
    warnings: Vec<String>,
    seal: Option<Seal>,
    signer: Option<PublicKey>,
}

#[derive(Serialize)]
struct ProblemView {
    file: String,
    line: u64,
    code: ErrorCode,
    message: String,
}

#[derive(Serialize)]
struct Receipt {
    id: Digest,
    passed: bool,
    unverified: &'static [&'static str],
    content: VerifiedReceipt,
}

#[pyfunction]
pub(crate) fn verify_log(
    py: Python<'_>,
    files: Vec<(String, PyBackedBytes)>,
    seal: Option<PyBackedBytes>,
    keys: Vec<PyBackedBytes>,
) -> Reply<'_> {
    reply(py, move || {
        let (files, keys) =
            (|| files.iter().map(|(name, bytes)| (&**name, &**bytes)), trusted(&keys)?);
        let (sealed, fault) =
            match seal.map(|seal| holo_verify::sealed(files(), &as_utf8(seal.to_vec()), &keys)) {
                // The report has every problem of a broken log.
                None | Some(Err(SealError::Broken(_))) => (None, None),
                Some(Err(fault)) => (None, Some(fault)),
                Some(Ok(sealed)) => (Some(sealed), None),
            };
        let (report, seal, signer) = match sealed {
            Some(sealed) => (sealed.report, Some(sealed.seal), Some(sealed.signer)),
            None => (holo_verify::ledger(files()), None, None),
        };
        let problems: Vec<_> = report
            .problems
            .into_iter()
            .map(ProblemView::from)
            .chain(fault.map(ProblemView::from))
            .collect();
        Ok(VerifiedLog {
            status: if problems.is_empty() { "ok" } else { "broken" },
            entries: report.entries,
            head: report.head,
            problems,
            warnings: report.notices.iter().map(ToString::to_string).collect(),
            seal,
            signer,
        })
    })
}

#[pyfunction]
pub(crate) fn verify_receipt<'py>(py: Python<'py>, file: &[u8]) -> Reply<'py> {
    reply(py, || {
        let content = holo_verify::receipt(&as_utf8(file.to_vec())).map_err(|error| {
            Failure::refused(error.code(), error).with_hint("do not rely on this receipt")
        })?;
        Ok(Receipt {
            id: content.id(),
            passed: content.passed(),
            unverified: content.unverified(),
            content,
        })
    })
}

#[pyfunction]
pub(crate) fn verify_permit<'py>(
    py: Python<'py>,
    file: &[u8],
    keys: Vec<PyBackedBytes>,
) -> Reply<'py> {
    reply(py, move || {
        let genuine = holo_verify::permit(&as_utf8(file.to_vec()), &trusted(&keys)?);
        Ok(genuine.map_err(holo_ledger::Error::from)?.statement().clone())
    })
}

impl From<Problem> for ProblemView {
    fn from(Problem { file, line, fault }: Problem) -> Self {
        Self { file, line, code: fault.code(), message: fault.to_string() }
    }
}

impl From<SealError> for ProblemView {
    fn from(error: SealError) -> Self {
        Self { file: "seal".into(), line: 0, code: error.code(), message: error.to_string() }
    }
}

fn trusted(files: &[PyBackedBytes]) -> Result<TrustedKeys, Failure> {
    let texts: Vec<_> = files.iter().map(|file| holo_text::decode_lossy(file).0).collect();
    texts.join("\n").parse().map_err(|error| Failure::bad_input(ErrorCode::InvalidKey, error))
}
