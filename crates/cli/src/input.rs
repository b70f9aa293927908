//! Reading what the user gives a command: text, files, answers at the terminal and Ctrl-C.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use holo_codes::ErrorCode;
use holo_gates::receipt::{MAX_RECEIPT_BYTES, Receipt, ReceiptError, Recompute};
use holo_keys::Zeroizing;
use holo_ledger::authority::Permit;
use holo_ledger::{Error, MAX_TEXT_BYTES};
use holo_model::Interrupt;
use serde::de::DeserializeOwned;

use crate::failure::Failure;
use crate::output::print;

/// A verified receipt of one kind.
pub(crate) fn read_receipt<B: Recompute>(path: &Path) -> Result<Receipt<B>, Failure> {
    Ok(Receipt::from_bytes(&receipt_bytes(path)?)?)
}

/// A small JSON file, however it was saved.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    holo_identity::parse(read_text(path)?.as_bytes())
        .map_err(|error| Failure::bad_input(error.code(), format!("{}: {error}", path.display())))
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
    let decoded = decode(Path::new("standard input"), &bytes)?;
    if decoded.contains('\0') {
        let message = "standard input holds a NUL, as UTF-16 with no byte order mark does";
        return Err(Failure::bad_input(ErrorCode::InvalidUtf8, message));
    }
    Ok(decoded.trim_end_matches('\n').to_owned())
}

/// A small document: a file, or standard input for `-`.
pub(crate) fn document(path: &Path) -> Result<Vec<u8>, Failure> {
    // One byte more, for the newline after an entry of the largest size.
    read(path, (1 << 20) + 1)
}

/// A document that is held in memory, but may be far larger.
pub(crate) fn large_document(path: &Path) -> Result<Vec<u8>, Failure> {
    read(path, 64 << 20)
}

/// A small document as text, however it was saved.
pub(crate) fn read_text(path: &Path) -> Result<String, Failure> {
    Ok(decode(path, &document(path)?)?.into_owned())
}

/// `bytes`, which came from `path`, as text.
pub(crate) fn decode<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>, Failure> {
    let invalid = |error| {
        Failure::bad_input(ErrorCode::InvalidUtf8, format!("{} is {error}", path.display()))
    };
    holo_text::decode(bytes).map_err(invalid)
}

/// Gives `each` the value on every line that is not blank, and returns how many there were.
/// `not_text` is the code for a file that cannot be decoded.
pub(crate) fn json_lines<T: DeserializeOwned>(
    path: &Path,
    max_line_mib: u64,
    not_text: ErrorCode,
    mut each: impl FnMut(T) -> Result<(), Failure>,
) -> Result<usize, Failure> {
    let (mut reader, limit, mut count) =
        (holo_text::Reader::new(open(path)?), max_line_mib << 20, 0);
    for number in 1_u64.. {
        let refuse = |code, cause: &dyn Display| {
            Failure::bad_input(code, format!("{}, line {number}: {cause}", path.display()))
        };
        let mut line = Vec::new();
        match reader.by_ref().take(limit + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                return Err(refuse(not_text, &error));
            }
            Err(error) => return Err(Failure::unreadable(path, &error)),
            Ok(read) if read as u64 > limit && !line.ends_with(b"\n") => {
                let cause = format!("it is longer than the limit of {max_line_mib} MiB");
                return Err(refuse(ErrorCode::TooLarge, &cause));
            }
            Ok(_) if line.trim_ascii().is_empty() => continue,
            Ok(_) => count += 1,
        }
        let value = holo_identity::parse(line.trim_ascii_end());
        each(value.map_err(|error| refuse(error.code(), &error))?)
            .map_err(|failure| refuse(failure.code, &failure.message))?;
    }
    Ok(count)
}

/// From now on, Ctrl-C cancels the work under way instead of ending the process.
pub(crate) fn watch_ctrl_c() -> Result<Interrupt, Failure> {
    Interrupt::watch().map_err(|error| {
        Failure::environment(ErrorCode::Io, format!("cannot watch for Ctrl-C: {error}"))
    })
}

/// From now on, neither Ctrl-C nor a closed terminal ends the process. Reading a key then fails.
pub(crate) fn outlast_the_terminal() -> Result<(), Failure> {
    use signal_hook::consts::signal;

    #[cfg(unix)]
    let signals = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP];
    #[cfg(not(unix))]
    let signals = [signal::SIGINT, signal::SIGTERM];
    signals.into_iter().try_for_each(|signal| {
        signal_hook::flag::register(signal, std::sync::Arc::default()).map(drop).map_err(|error| {
            Failure::environment(ErrorCode::Io, format!("cannot watch the terminal: {error}"))
        })
    })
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

/// Reads a permit file, or standard input for `-`. The permit is not yet checked.
pub(crate) fn read_permit(path: &Path) -> Result<Permit, Failure> {
    Permit::parse(&holo_text::as_utf8(document(path)?)).map_err(Failure::from)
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

/// A receipt as UTF-8. Indented or in UTF-16, it is several times its own size.
pub(crate) fn receipt_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    Ok(holo_text::as_utf8(bounded(path, 8 * MAX_RECEIPT_BYTES)?.ok_or(ReceiptError::TooLarge)?))
}

fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let too_large =
        || format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20);
    bounded(path, limit)?.ok_or_else(|| {
        Failure::bad_input(ErrorCode::TooLarge, too_large()).with_hint("give a smaller file")
    })
}

/// Everything in `path`, unless that is more than `limit` bytes.
fn bounded(path: &Path, limit: usize) -> Result<Option<Vec<u8>>, Failure> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    Ok((read.map_err(|error| Failure::unreadable(path, &error))? <= limit).then_some(bytes))
}
