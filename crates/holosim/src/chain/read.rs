//! Reads a chain file, and verifies every hash, link and index in it.

use std::borrow::Cow;
use std::path::Path;
use std::{io, iter};

use super::entry::{GENESIS, Packing, link};
use super::error::MAX_INFLATED_TOTAL_BYTES;
use super::head_file::HeadFile;
use super::{Entry, Error, Fault, Lineage, Warning};
use crate::json::{self, Value};

/// A chain in which every hash, link and index has been checked.
#[derive(Debug, Clone, Default)]
pub struct Chain {
    pub(super) entries: Vec<Entry>,
    pub(super) warnings: Vec<Warning>,
}

/// A chain as far as it verifies.
pub(super) struct VerifiedPrefix<'a> {
    pub(super) chain: Chain,
    pub(super) lines: Vec<&'a str>,
    pub(super) error: Option<Error>,
}

impl Chain {
    /// Reads the file at `path` without locking it. It must exist, and still hold the last entry
    /// that holo appended to it. An empty file is an empty chain.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with_bytes(path).map(|(chain, _)| chain)
    }

    /// Verifies the content of a chain file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let text = utf8(bytes)?;
        let VerifiedPrefix { mut chain, error, .. } = VerifiedPrefix::of(&text);
        if let Some(error) = error {
            return Err(error);
        }
        if holo_text::without_mark(bytes).len() < bytes.len() || is_utf16(bytes) {
            chain.warnings.push(Warning::ByteOrderMark);
        }
        chain.warnings.extend(lacks_newline(&text).then_some(Warning::NoFinalNewline));
        let malformed = Lineage::of(&chain.entries).malformed;
        chain.warnings.extend(malformed);
        Ok(chain)
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The last entry.
    pub fn head(&self) -> Option<&Entry> {
        self.entries.last()
    }

    /// What is suspect about it, although it verifies.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// [`open`](Self::open), for a file that has been read already.
    pub fn parse_file(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut chain = Self::parse(bytes)?;
        chain.warnings.extend(HeadFile::read(path)?.check(&chain.entries)?);
        Ok(chain)
    }

    /// What corrects and revalidates each entry. It fails if an entry was too large to inflate.
    pub fn lineage(&self) -> Result<Lineage<'_>, Error> {
        match self.entries.iter().find(|entry| matches!(entry.packing, Packing::TooLarge)) {
            Some(entry) => Err(Error::TooLarge(entry.idx)),
            None => Ok(Lineage::of(&self.entries)),
        }
    }

    pub(super) fn head_hash(&self) -> &str {
        self.head().map_or(GENESIS, |head| &head.hash)
    }

    pub(super) fn open_with_bytes(path: &Path) -> Result<(Self, Vec<u8>), Error> {
        // In this order, an append in between cannot look like a cut.
        let head_file = HeadFile::read(path)?;
        let Some(bytes) = holo_disk::read_if_present(path)? else {
            // A chain that holo appended to has been lost, which is worse than a wrong path.
            head_file.check(&[])?;
            return Err(Error::NoFile(path.to_owned()));
        };
        let mut chain = Self::parse(&bytes)?;
        chain.warnings.extend(head_file.check(&chain.entries)?);
        Ok((chain, bytes))
    }
}

impl<'a> VerifiedPrefix<'a> {
    pub(super) fn of(text: &'a [u8]) -> Self {
        let mut prefix = Self { chain: Chain::default(), lines: Vec::new(), error: None };
        let mut budget = MAX_INFLATED_TOTAL_BYTES;
        for (number, (line, is_ended)) in (1..).zip(lines(text)) {
            let Err(mut fault) = prefix.push(line, &mut budget) else { continue };
            if !is_ended && matches!(fault, Fault::Encoding(_) | Fault::Json(_)) {
                fault = Fault::Torn;
            }
            prefix.error = Some(Error::Broken { line: number, fault, sound: prefix.lines.len() });
            break;
        }
        prefix
    }

    fn push(&mut self, line: &'a [u8], budget: &mut usize) -> Result<(), Fault> {
        let line = json::trim(str::from_utf8(line).map_err(|_| Fault::Encoding("UTF-8"))?);
        if line.is_empty() {
            return Ok(());
        }
        let (stored, repeated) = json::parse_noting_repeats(line).map_err(not_json)?;
        let idx = self.lines.len() + 1;
        let hash = verify(&stored, self.chain.head_hash(), idx)?;
        let Chain { entries, warnings } = &mut self.chain;
        warnings.extend(repeated.map(|key| Warning::Repeated(idx, key.to_string())));
        entries.push(Entry::decode(idx, hash, stored, budget, warnings));
        self.lines.push(line);
        Ok(())
    }
}

/// The hash of `stored`, if it is sound as entry `idx` after the hash `previous`.
fn verify(stored: &Value, previous: &str, idx: usize) -> Result<String, Fault> {
    let required = ["content", "timestamp", "idx", "hash"];
    if let Some(field) = required.into_iter().find(|field| stored.get(field).is_none()) {
        return Err(Fault::Missing(field));
    }
    let hash = link(previous, stored);
    // The earliest chains may leave `prev_hash` out. The hash covers it all the same.
    let follows = stored.get("prev_hash").is_none_or(|named| named.as_str() == Some(previous));
    if !follows || stored["hash"].as_str() != Some(&hash) {
        return Err(Fault::Hash);
    }
    if stored["idx"].equals(idx as u64) { Ok(hash) } else { Err(Fault::Index) }
}

fn not_json(error: json::Error) -> Fault {
    Fault::Json(match error {
        json::Error::Syntax { expected, column, .. } => {
            format!("expected {expected} in column {column}")
        }
        other => other.to_string(),
    })
}

/// Each line, and whether it is ended: by LF, CRLF or CR.
fn lines(mut text: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    iter::from_fn(move || {
        let end = text.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        (end.is_some() || !line.is_empty()).then_some((line, end.is_some()))
    })
}

/// The file as UTF-8 without a mark. It is validated line by line, so that a fault has a place.
pub(super) fn utf8(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if !is_utf16(bytes) {
        return Ok(holo_text::without_mark(bytes).into());
    }
    let mut text = Vec::new();
    if io::copy(&mut holo_text::Reader::new(bytes), &mut text).is_err() {
        let line = text.split(|&byte| byte == b'\n').count();
        return Err(Error::Broken { line, fault: Fault::Encoding("UTF-16"), sound: 0 });
    }
    Ok(text.into())
}

pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

pub(super) fn lacks_newline(text: &[u8]) -> bool {
    text.last().is_some_and(|byte| !matches!(byte, b'\n' | b'\r'))
}
