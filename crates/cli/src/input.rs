//! Text and files as they arrive from the command line.

use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;

use holo_codes::ErrorCode;
use holo_ledger::{Error, MAX_TEXT_BYTES};

use crate::failure::Failure;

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
    crate::context::print(question)?;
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
