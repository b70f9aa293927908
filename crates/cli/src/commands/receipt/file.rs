//! Receipts on disk.

use std::io::{self, Read, Write};
use std::path::Path;

use holo_gates::receipt::{MAX_RECEIPT_BYTES, Receipt, ReceiptError, Recompute};

use crate::failure::Failure;
use crate::input;
use crate::signing::check_out;

/// A verified receipt of one kind.
pub(in crate::commands) fn read<B: Recompute>(path: &Path) -> Result<Receipt<B>, Failure> {
    Ok(Receipt::from_bytes(&document(path)?)?)
}

/// Writes a document whole and durably, or leaves the file as it was.
pub(in crate::commands) fn save(path: &Path, json: &[u8]) -> Result<(), Failure> {
    let mut file = beside(path)?;
    let written = file.write_all(&[json, b"\n"].concat()).and_then(|()| file.as_file().sync_all());
    let saved = written.and_then(|()| file.persist(path).map_err(|error| error.error));
    saved.map(drop).map_err(|error| Failure::unwritable(path, &error))
}

/// A temporary file that can be renamed to `path`.
pub(in crate::commands) fn beside(path: &Path) -> Result<tempfile::NamedTempFile, Failure> {
    check_out(path)?;
    let unwritable = |error| Failure::unwritable(path, &error);
    if path.exists() && !path.is_file() {
        return Err(unwritable(io::Error::other("it is not a regular file")));
    }
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let directory = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    builder.tempfile_in(directory).map_err(|error| unwritable(error.kind().into()))
}

/// A receipt as UTF-8, however it was saved. Indented or in UTF-16, it is several times its size.
pub(super) fn document(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut bytes, limit) = (Vec::new(), 8 * MAX_RECEIPT_BYTES);
    let read = input::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Failure::unreadable(path, &error))? > limit {
        return Err(ReceiptError::TooLarge.into());
    }
    let decoded = holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes());
    Ok(decoded.unwrap_or(bytes))
}
