//! holo's own bulk form: one `{"text", "cite"?, "scope"?}` on each line.

use std::io;
use std::io::{BufRead, BufReader, Read, Seek, Write};

use holo_chain::{EntryError, MAX_ENTRY_BYTES};
use holo_evidence::Request;
use holo_identity::JsonError;
use holo_receipts::Scope;
use serde::Deserialize;
use tempfile::SpooledTempFile;

use super::options::Note;
use crate::Error;
use crate::claims::Grounds;
use crate::error::Result;

/// Longer input is kept in a temporary file while it is read ahead.
const SPOOLED_IN_MEMORY: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"text\"")]
struct Line {
    text: String,
    cite: Option<Vec<String>>,
    scope: Option<Scope>,
}

/// Streams the notes in `source`, which may have a byte order mark, CRLF, blank lines or UTF-16.
pub fn bulk_notes(source: impl Read) -> impl Iterator<Item = Result<Note>> {
    let mut reader = BufReader::with_capacity(1 << 16, holo_text::Reader::new(source));
    let mut line = Vec::new();
    let lines = (1_u64..).map_while(move |number| {
        line.clear();
        let place = format!("line {number}");
        let note = match (&mut reader).take(MAX_ENTRY_BYTES as u64 + 1).read_until(b'\n', &mut line)
        {
            Ok(0) => return None,
            Ok(_) => parse(&line, &place),
            Err(error) => Err(Error::Input(error)),
        };
        Some(note.map_err(|error| error.at(place)).transpose())
    });
    lines.flatten()
}

/// Reads `source` to its end, or to its first bad line, and returns a copy. An import holds the
/// write lock, so it should not be the one to wait for a pipe.
pub fn read_ahead(source: impl Read) -> Result<impl Read> {
    let mut tee = Tee { source, copy: SpooledTempFile::new(SPOOLED_IN_MEMORY) };
    bulk_notes(&mut tee).try_for_each(|note| note.map(drop))?;
    tee.copy.rewind().map_err(Error::Scratch)?;
    Ok(tee.copy)
}

/// Keeps a copy of what is read through it.
struct Tee<R> {
    source: R,
    copy: SpooledTempFile,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        self.copy.write_all(&buffer[..read])?;
        Ok(read)
    }
}

fn parse(line: &[u8], place: &str) -> Result<Option<Note>> {
    if line.len() > MAX_ENTRY_BYTES {
        return Err(EntryError::TooLarge.into());
    }
    // Files that were joined end to end keep their byte order marks.
    let line = holo_text::without_mark(line);
    if str::from_utf8(line).is_ok_and(|line| line.trim().is_empty()) {
        return Ok(None);
    }
    let Line { text, cite, scope } = holo_identity::parse(line)?;
    // serde would also fill the fields from an array.
    if !line.trim_ascii_start().starts_with(b"{") {
        return Err(JsonError::Shape("expected an object with \"text\"".to_owned()).into());
    }
    let cite = cite.into_iter().flatten().map(Request::Cite).collect();
    Ok(Some(Note {
        place: place.to_owned(),
        text,
        scope,
        grounds: Grounds { cite, ..Grounds::default() },
    }))
}
