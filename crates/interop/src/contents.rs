//! Reading a whole file into memory, up to a size limit.

use std::io::{self, Read};

use crate::{Error, MAX_DOCUMENT_BYTES};

/// Undecoded, so that a line that is torn inside a character can be named as torn.
pub(crate) fn read_bytes(source: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if read as u64 > MAX_DOCUMENT_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

pub(crate) fn read_text(bytes: impl Read) -> Result<String, Error> {
    let mut decoded = Vec::new();
    let read = holo_text::Reader::new(bytes).take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut decoded);
    let nul = decoded.iter().position(|&byte| byte == 0);
    let unmarked = || io::Error::new(io::ErrorKind::InvalidData, "a NUL, as in unmarked UTF-16");
    if let Some(error) = nul.map(|_| unmarked()).or(read.err()) {
        let line = decoded[..nul.unwrap_or(decoded.len())].split(|&byte| byte == b'\n').count();
        return Err(holo_ledger::Error::Input(error).at(format!("line {line}")).into());
    }
    if decoded.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(String::from_utf8(decoded).map_err(io::Error::other)?)
}
