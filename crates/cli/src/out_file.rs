//! Writing a file that the user named, as with `--out`, without overwriting the wrong one.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use holo_codes::ErrorCode;
use holo_disk::Disk;
use holo_permits::Envelope;

use crate::failure::Failure;
use crate::input::secret;

/// Writes a document whole and durably, or leaves the file as it was.
pub(crate) fn save(path: &Path, json: &[u8]) -> Result<(), Failure> {
    write_out(&Disk::default(), path, &[json, b"\n"].concat())
}

/// Refuses an `--out` that is a slip. Call it before asking a person for anything.
pub(crate) fn check_out(path: &Path) -> Result<(), Failure> {
    if path == "-" {
        return Err(Failure::usage("--out takes a file, and cannot be `-`")
            .with_hint("name a file; for one called `-`, write ./-"));
    }
    if let Some(dir) = path.parent().filter(|dir| *dir != "" && !dir.is_dir()) {
        let why = io::Error::other(format!("there is no directory {}", dir.display()));
        return Err(
            Failure::unwritable(path, &why).with_hint("make it, or give --out another path")
        );
    }
    // Opening a pipe to look would wait for ever.
    if path.is_file() && secret(path).is_ok_and(|text| text.contains("PRIVATE KEY-----")) {
        return Err(would_overwrite(path, "a private key"));
    }
    Ok(())
}

/// Refuses an `--out` that is the file `kept`, by any name. `what` says what that file is.
pub(crate) fn refuse_to_overwrite(out: &Path, kept: &Path, what: &str) -> Result<(), Failure> {
    match (out.canonicalize(), kept.canonicalize()) {
        (Ok(real), Ok(kept)) if real == kept => Err(would_overwrite(out, what)),
        _ => Ok(()),
    }
}

/// Finds out, before any work is done, whether [`write_out`] would fail.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    check_replaceable(path)?;
    let trial = Disk::default().stage(path, b"");
    trial.map(drop).map_err(|error| Failure::unwritable(path, &error.source))
}

/// Writes a file that the user named, whole and durably, or leaves it as it was.
pub(crate) fn write_out(disk: &Disk, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    check_replaceable(path)?;
    disk.write(path, bytes).map_err(|error| Failure::unwritable(path, &error.source))
}

fn check_replaceable(path: &Path) -> Result<(), Failure> {
    check_out(path)?;
    if path.exists() && !path.is_file() {
        return Err(Failure::unwritable(path, &io::Error::other("it is not a regular file")));
    }
    Ok(())
}

/// Writes a permit, a seal or any other envelope, and makes it durable.
pub(crate) fn write_signed(path: &Path, envelope: &Envelope) -> Result<(), Failure> {
    check_out(path)?;
    let write = || {
        let mut file = File::create(path)?;
        writeln!(file, "{}", serde_json::to_string(envelope)?)?;
        if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
    };
    write().map_err(|error| Failure::unwritable(path, &error))
}

fn would_overwrite(path: &Path, what: &str) -> Failure {
    let message = format!("{} is {what}, and would be overwritten", path.display());
    Failure::bad_input(ErrorCode::Exists, message).with_hint("give --out another path")
}
