//! Reading and printing holosim's documents.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use holo_codes::ErrorCode;
use holo_holosim::documents::{Document, DocumentError, Sealed};
use holo_holosim::json;
use holo_holosim::json::Escape;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::commands::print_document;
use crate::context::Outcome;
use crate::failure::Failure;
use crate::input;

/// A document is held in memory several times over while it is rebuilt.
const MAX_MIB: usize = 64;

/// A file, or standard input for `-`.
pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    let read = input::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Failure::unreadable(path, &error))? > limit {
        let message = format!("{} is larger than the limit of {MAX_MIB} MiB", path.display());
        return Err(Failure::bad_input(ErrorCode::TooLarge, message));
    }
    Ok(bytes)
}

/// The same as text, however it was saved.
pub(crate) fn text(path: &Path) -> Result<String, Failure> {
    Ok(holo_text::decode(&bytes(path)?).map_err(|error| invalid(path, &error))?.into_owned())
}

pub(crate) fn sealed<D: Document + DeserializeOwned>(path: &Path) -> Result<Sealed<D>, Failure> {
    Sealed::parse(&text(path)?).map_err(|error| invalid(path, &error))
}

pub(crate) fn invalid(path: &Path, error: &impl Display) -> Failure {
    Failure::bad_input(ErrorCode::InvalidDocument, format!("{}: {error}", path.display()))
        .with_hint("use the file as it was written, or make it again")
}

/// Prints `document` as holosim does, with or without `--json`.
pub(crate) fn emit(document: &impl Serialize, escape: Escape, exit: u8) -> Outcome {
    print_document(&json::to_value(document).map_err(DocumentError::from)?, escape)?;
    Ok(ExitCode::from(exit))
}

impl From<DocumentError> for Failure {
    fn from(error: DocumentError) -> Self {
        Self::bad_input(ErrorCode::InvalidDocument, error.to_string())
    }
}
