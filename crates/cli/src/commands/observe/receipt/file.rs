//! Receipts on disk.

use std::io::Read;
use std::path::Path;

use holo_disk::Disk;
use holo_gates::receipt::{MAX_RECEIPT_BYTES, Receipt, ReceiptError, Recompute};

use crate::failure::Failure;
use crate::input;
use crate::signing::write_out;

/// A verified receipt of one kind.
pub(crate) fn read<B: Recompute>(path: &Path) -> Result<Receipt<B>, Failure> {
    Ok(Receipt::from_bytes(&document(path)?)?)
}

/// Writes a document whole and durably, or leaves the file as it was.
pub(crate) fn save(path: &Path, json: &[u8]) -> Result<(), Failure> {
    write_out(&Disk::default(), path, &[json, b"\n"].concat())
}

/// A receipt as UTF-8, however it was saved. Indented or in UTF-16, it is several times its size.
pub(crate) fn document(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut bytes, limit) = (Vec::new(), 8 * MAX_RECEIPT_BYTES);
    let read = input::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Failure::unreadable(path, &error))? > limit {
        return Err(ReceiptError::TooLarge.into());
    }
    let decoded = holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes());
    Ok(decoded.unwrap_or(bytes))
}
