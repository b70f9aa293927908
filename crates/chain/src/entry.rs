//! One line of the ledger: `{"body":…,"header":…,"id":…}` in RFC 8785 form.
//!
//! `header.body` = SHA-256(body bytes), and `id` = SHA-256("holo/entry", 0x00, header bytes).
//! So every byte is covered, yet the body can be replaced by `null` without disturbing any link.

use holo_codes::ErrorCode;
use holo_identity::{Digest, JsonError, members, to_canonical};
use jiff::Timestamp;

use crate::{ERASURE, EntryId, Header, MAX_ENTRY_BYTES, Position, Refs, VERSION};

// This tag never changes: a reader must be able to link-check versions newer than itself.
const DOMAIN: &str = "holo/entry";
const HEADER_FIELDS: [&str; 9] =
    ["body", "kind", "prev", "refs", "seen", "seq", "strand", "time", "v"];
const BEFORE_BODY: &str = r#"{"body":"#;
const BEFORE_HEADER: &str = r#","header":"#;
const NO_BODY: &str = "null";

/// An entry whose hashes have been checked. Its links have not; see [`verify`](crate::verify).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    id: EntryId,
    header: Header,
    line: String,
    body_len: usize,
}

/// The content of a new entry, before it is given a position and an id.
#[derive(Debug, Clone)]
pub struct Draft {
    /// What the body records.
    pub kind: &'static str,
    /// The time of writing.
    pub time: Timestamp,
    /// The entries that it refers to.
    pub refs: Refs,
    /// A canonical JSON object.
    pub body: Vec<u8>,
}

/// Why a line is not an entry.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EntryError {
    /// The line is longer than [`MAX_ENTRY_BYTES`].
    #[error("the entry is larger than the limit of 1 MiB")]
    TooLarge,
    /// The line is not canonical JSON.
    #[error(transparent)]
    Json(#[from] JsonError),
    /// A field is missing, extra, or of the wrong type.
    #[error("not a ledger entry: {0}")]
    Malformed(String),
    /// The header or the id was changed.
    #[error("the header does not hash to the entry's id")]
    IdMismatch,
    /// The body was changed.
    #[error("the body does not hash to the digest in the header")]
    BodyMismatch,
}

impl Entry {
    /// Makes the entry for `draft` at position `at`, and computes its id.
    pub fn seal(draft: Draft, at: Position, mut seen: Vec<EntryId>) -> Result<Self, EntryError> {
        seen.retain(|&id| Some(id) != at.prev);
        seen.sort_unstable();
        seen.dedup();
        let header = Header {
            body: Digest::of(&draft.body),
            kind: draft.kind.to_owned(),
            prev: at.prev,
            refs: draft.refs,
            seen,
            seq: at.seq,
            strand: at.strand,
            time: draft.time,
            v: VERSION,
        };
        let header_bytes = to_canonical(&header)?;
        let id = EntryId(Digest::tagged(DOMAIN, &header_bytes));
        let end = format!(r#","id":"{id}"}}"#);
        let parts = [
            BEFORE_BODY.as_bytes(),
            &draft.body,
            BEFORE_HEADER.as_bytes(),
            &header_bytes,
            end.as_bytes(),
        ];
        let line = parts.concat();
        // Nothing is written that a reader would refuse.
        let [body, ..] = split(&line)?;
        require(body.len() == draft.body.len() && body != NO_BODY, "the body must be an object")?;
        Ok(Self { id, header, line: text(line)?, body_len: draft.body.len() })
    }

    /// Checks one line, given without its newline.
    pub fn parse(line: &[u8]) -> Result<Self, EntryError> {
        let [body, header, id] = split(line)?;
        let computed = EntryId(Digest::tagged(DOMAIN, header.as_bytes()));
        if serde_json::from_str(id).ok() != Some(computed) {
            return Err(EntryError::IdMismatch);
        }
        let header = parse_header(header)?;
        if body != NO_BODY && Digest::of(body.as_bytes()) != header.body {
            return Err(EntryError::BodyMismatch);
        }
        Ok(Self { id: computed, header, line: text(line.to_vec())?, body_len: body.len() })
    }

    /// Recovers the header of a line whose body is damaged, as an entry with no body.
    pub fn salvage(line: &[u8]) -> Option<Self> {
        let header = &line[memchr::memmem::rfind(line, BEFORE_HEADER.as_bytes())?..];
        Self::parse(&[BEFORE_BODY.as_bytes(), NO_BODY.as_bytes(), header].concat()).ok()
    }

    /// The same entry, with the same id, without its body.
    pub fn strip(mut self) -> Self {
        self.line.replace_range(BEFORE_BODY.len()..BEFORE_BODY.len() + self.body_len, NO_BODY);
        Self { body_len: NO_BODY.len(), ..self }
    }

    /// The entry's id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// The entry's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The canonical JSON of its body, unless that was stripped.
    pub fn body(&self) -> Option<&str> {
        Some(&self.line[BEFORE_BODY.len()..][..self.body_len]).filter(|&body| body != NO_BODY)
    }

    /// The line as stored, without its newline.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The position that follows this entry in its strand.
    pub fn next(&self) -> Position {
        Position { strand: self.header.strand, seq: self.header.seq + 1, prev: Some(self.id) }
    }

    /// The roots whose erasure strips this entry's body. The body of an erasure is never stripped.
    pub fn erased_by(&self) -> impl Iterator<Item = EntryId> {
        let erasable = self.header.kind != ERASURE;
        self.header.refs.roots.iter().copied().chain([self.id]).filter(move |_| erasable)
    }
}

impl EntryError {
    /// A stable name for the broken rule.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::TooLarge => ErrorCode::TooLarge,
            Self::Json(error) => error.code(),
            Self::Malformed(_) => ErrorCode::MalformedEntry,
            Self::IdMismatch => ErrorCode::IdMismatch,
            Self::BodyMismatch => ErrorCode::BodyMismatch,
        }
    }
}

/// The body, header and id of a canonical line.
fn split(line: &[u8]) -> Result<[&str; 3], EntryError> {
    if line.len() > MAX_ENTRY_BYTES {
        return Err(EntryError::TooLarge);
    }
    let [("body", body), ("header", header), ("id", id)] = members(line)?[..] else {
        return Err(malformed("its fields must be body, header and id"));
    };
    require(body == NO_BODY || body.starts_with('{'), "the body must be an object")?;
    Ok([body, header, id])
}

fn text(line: Vec<u8>) -> Result<String, JsonError> {
    String::from_utf8(line).map_err(|error| error.utf8_error().into())
}

fn parse_header(text: &str) -> Result<Header, EntryError> {
    let fields = members(text.as_bytes())?;
    let header: Header = serde_json::from_str(text).map_err(malformed)?;
    let has_exact_fields = fields.iter().map(|&(name, _)| name).eq(HEADER_FIELDS);
    require(header.v >= 1, "v counts from 1")?;
    require(has_exact_fields || header.v > VERSION, "the header has a missing or extra field")?;
    // serde would also fill a struct from an array.
    require(
        fields.iter().all(|&(name, value)| name != "refs" || value.starts_with('{')),
        "refs must be an object",
    )?;
    require(header.seq >= 1, "seq counts from 1")?;
    require(header.prev.is_none() == (header.seq == 1), "only a first entry has no prev")?;
    require(header.seen.is_sorted_by(|a, b| a < b), "seen must ascend")?;
    Ok(header)
}

fn require(holds: bool, rule: &str) -> Result<(), EntryError> {
    if holds { Ok(()) } else { Err(malformed(rule)) }
}

fn malformed(rule: impl std::fmt::Display) -> EntryError {
    EntryError::Malformed(rule.to_string())
}
