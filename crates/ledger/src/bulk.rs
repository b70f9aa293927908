//! holo's own bulk form: one `{"text", "cite"?, "scope"?}` on each line.

use std::io::{BufRead, BufReader, Read};

use holo_chain::{EntryError, MAX_ENTRY_BYTES};
use holo_evidence::{Request, text};
use holo_identity::JsonError;
use holo_receipts::Scope;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::{Grounds, Note};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"text\"")]
struct Line {
    text: String,
    cite: Option<Vec<String>>,
    scope: Option<Scope>,
}

/// Streams the notes in `source`, which may have a byte order mark, CRLF, blank lines or UTF-16.
pub fn bulk_notes(source: impl Read) -> impl Iterator<Item = Result<Note>> {
    let mut reader = BufReader::with_capacity(1 << 16, text::Reader::new(source));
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

fn parse(line: &[u8], place: &str) -> Result<Option<Note>> {
    if line.len() > MAX_ENTRY_BYTES {
        return Err(EntryError::TooLarge.into());
    }
    // Files that were joined end to end keep their byte order marks.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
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
