//! Text and files as they arrive from the command line.

use std::fs::File;
use std::io;
use std::io::{Read, Write};
use std::path::Path;

use holo_codes::ErrorCode;
use holo_gates::receipt::{MAX_RECEIPT_BYTES, Receipt, ReceiptError, Recompute};
use holo_keys::Zeroizing;
use holo_ledger::authority::Permit;
use holo_ledger::{Error, MAX_TEXT_BYTES};
use serde::de::DeserializeOwned;

use crate::failure::{Failure, advised};
use crate::output::print;

/// A verified receipt of one kind.
pub(crate) fn read_receipt<B: Recompute>(path: &Path) -> Result<Receipt<B>, Failure> {
    Ok(Receipt::from_bytes(&receipt_bytes(path)?)?)
}

/// A receipt as UTF-8, however it was saved. Indented or in UTF-16, it is several times its size.
pub(crate) fn receipt_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut bytes, limit) = (Vec::new(), 8 * MAX_RECEIPT_BYTES);
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Failure::unreadable(path, &error))? > limit {
        return Err(ReceiptError::TooLarge.into());
    }
    let decoded = holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes());
    Ok(decoded.unwrap_or(bytes))
}

/// A small JSON file, however it was saved.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    holo_identity::parse(read_text(path)?.as_bytes())
        .map_err(|error| Failure::bad_input(error.code(), format!("{}: {error}", path.display())))
}

pub(crate) fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = document(path)?;
    let text = holo_text::decode(&bytes).map_err(|error| {
        Failure::bad_input(ErrorCode::InvalidUtf8, format!("{} is {error}", path.display()))
    })?;
    Ok(text.into_owned())
}

/// Lets text start with a dash, without taking a mistyped flag for text.
pub(crate) fn not_a_flag(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") && !text.contains(char::is_whitespace) {
        return Err("there is no such flag; to use it as text, pipe it in and give `-`");
    }
    Ok(text.to_owned())
}

/// The argument itself, or standard input for `-`.
pub(crate) fn text(argument: String) -> Result<String, Failure> {
    if argument != "-" {
        return Ok(argument);
    }
    // Room for the longest text in UTF-16, and a line end. The ledger applies the limit itself.
    let limit = 2 * MAX_TEXT_BYTES + 8;
    let bytes = bounded(Path::new("-"), limit)?.ok_or(Error::TooLong("text"))?;
    let decoded = holo_text::decode(&bytes);
    let decoded = decoded.map_err(|error| {
        Failure::bad_input(ErrorCode::InvalidUtf8, format!("standard input is {error}"))
    })?;
    if decoded.contains('\0') {
        let message = "standard input holds a NUL, as UTF-16 with no byte order mark does";
        return Err(Failure::bad_input(ErrorCode::InvalidUtf8, message));
    }
    Ok(decoded.trim_end_matches('\n').to_owned())
}

/// A small document: a file, or standard input for `-`.
pub(crate) fn document(path: &Path) -> Result<Vec<u8>, Failure> {
    let too_large = || format!("{} is larger than the limit of 1 MiB", path.display());
    // One more, for the newline after an entry of the largest size.
    bounded(path, (1 << 20) + 1)?
        .ok_or_else(|| Failure::bad_input(ErrorCode::TooLarge, too_large()))
}

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    if path.is_dir() {
        let failure = Failure::unreadable(path, &io::ErrorKind::IsADirectory.into());
        return Err(failure.with_hint("name one file"));
    }
    Ok(Box::new(File::open(path).map_err(|error| Failure::unreadable(path, &error))?))
}

/// Asks the person at the terminal. `None` means that the input has ended.
pub(crate) fn prompt(question: &str) -> Result<Option<String>, Failure> {
    print(question)?;
    let answer = io::stdin().lines().next().transpose();
    let answer = answer.map_err(|error| Failure::unreadable(Path::new("the terminal"), &error))?;
    Ok(answer.map(|answer| answer.trim().to_owned()))
}

/// Everything in `path`, unless that is more than `limit` bytes.
fn bounded(path: &Path, limit: usize) -> Result<Option<Vec<u8>>, Failure> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    Ok((read.map_err(|error| Failure::unreadable(path, &error))? <= limit).then_some(bytes))
}

/// Reads a permit file, or standard input for `-`. The permit is not yet checked.
pub(crate) fn read_permit(path: &Path) -> Result<Permit, Failure> {
    Permit::parse(&read_signed(path)?).map_err(|refusal| advised(refusal.into()))
}

/// A signed document as UTF-8, however it was saved.
pub(crate) fn read_signed(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = document(path)?;
    Ok(holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes))
}

pub(crate) fn agrees(question: &str) -> Result<bool, Failure> {
    let answer = prompt(question)?.unwrap_or_default();
    Ok(["y", "yes"].iter().any(|yes| answer.eq_ignore_ascii_case(yes)))
}

/// The text of a small file, wiped when dropped.
pub(crate) fn secret(path: &Path) -> Result<Zeroizing<String>, Failure> {
    let bytes = Zeroizing::new(document(path)?);
    let text = holo_text::decode(&bytes).map_err(|error| io::Error::other(error.to_string()));
    Ok(Zeroizing::new(text.map_err(|error| Failure::unreadable(path, &error))?.into_owned()))
}
