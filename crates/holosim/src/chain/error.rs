//! The errors that stop a chain from being read, and the warnings that do not.

use std::path::PathBuf;

use holo_codes::{ErrorClass, ErrorCode};

use crate::json;

/// The most that one compressed entry may inflate to.
pub(super) const MAX_INFLATED_BYTES: usize = 16 << 20;

/// The most that all the compressed entries of a chain may inflate to.
pub(super) const MAX_INFLATED_TOTAL_BYTES: usize = 256 << 20;

/// Why a chain cannot be read or added to. The wording of holosim's own refusals is kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Disk(#[from] holo_disk::Error),
    /// There is no such file. holosim takes that for an empty chain, which hides a mistyped path.
    #[error("there is no chain at {}", .0.display())]
    NoFile(PathBuf),
    /// A line does not verify.
    #[error("{fault} at line {line}")]
    Broken {
        /// Counted from 1, blank lines included.
        line: usize,
        /// What is wrong with it.
        fault: Fault,
        /// How many entries before it verify. [`recover`](super::recover) copies those.
        sound: usize,
    },
    /// An entry that holo appended is no longer there.
    #[error("entry {idx} was appended and is gone: the chain was cut short or replaced")]
    Cut {
        /// The entry.
        idx: usize,
        /// The file that remembers it.
        witness: PathBuf,
    },
    /// An entry was left compressed, so no view that needs its text can be given.
    #[error(
        "entry {0} inflates past the limit of {one} MiB for an entry or {all} MiB for a chain",
        one = MAX_INFLATED_BYTES >> 20,
        all = MAX_INFLATED_TOTAL_BYTES >> 20
    )]
    TooLarge(usize),
    /// A search met an entry that it cannot read.
    #[error("entry {0} is marked compressed, but is not one zlib stream of at most 1 MiB")]
    Unsearchable(usize),
    /// The file is UTF-16, which a line of UTF-8 would corrupt.
    #[error("the file is UTF-16; save it as UTF-8 before appending")]
    Utf16,
    /// The text to append reads as a correction or revalidation that breaks this rule.
    #[error("that would be a malformed record, which holosim could never read past: {0}")]
    MalformedRecord(&'static str),
    /// A value that has to be hashed has no canonical form.
    #[error(transparent)]
    Json(#[from] json::Error),
}

impl Error {
    /// A stable name for the error, and whose fault it is.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        match self {
            Self::Disk(_) => (ErrorCode::Io, ErrorClass::Environment),
            Self::NoFile(_) => (ErrorCode::UnreadableInput, ErrorClass::BadInput),
            Self::Broken { fault: Fault::Torn, .. } => (ErrorCode::TornChain, ErrorClass::Refused),
            Self::Broken { .. } => (ErrorCode::BrokenChain, ErrorClass::Refused),
            Self::Cut { .. } => (ErrorCode::CutChain, ErrorClass::Refused),
            Self::TooLarge(_) | Self::Unsearchable(_) => {
                (ErrorCode::UnreadableEntry, ErrorClass::Refused)
            }
            Self::Utf16 => (ErrorCode::InvalidUtf8, ErrorClass::BadInput),
            Self::MalformedRecord(_) => (ErrorCode::WrongShape, ErrorClass::BadInput),
            Self::Json(_) => (ErrorCode::InvalidJson, ErrorClass::BadInput),
        }
    }
}

/// What is wrong with a line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It is the last, has no newline and is not whole: a write was interrupted.
    #[error("Torn last entry")]
    Torn,
    /// It is not text.
    #[error("Invalid {0}")]
    Encoding(&'static str),
    /// It is not JSON.
    #[error("Invalid JSON ({0})")]
    Json(String),
    /// It lacks a field that the hash needs.
    #[error("Missing `{0}`")]
    Missing(&'static str),
    /// Its hash is not that of its content, or it does not follow the entry before.
    #[error("Hash mismatch")]
    Hash,
    /// Its `idx` is not its position.
    #[error("Index not monotonic")]
    Index,
}

/// Something suspect about a chain that verifies.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// holosim reads only plain UTF-8.
    #[error("the file starts with a byte order mark, which holosim itself refuses")]
    ByteOrderMark,
    /// holosim would write its next entry onto the last line.
    #[error("the last line has no newline: an append by holosim would corrupt the file")]
    NoFinalNewline,
    /// The record of the last append cannot be read, or could not be written.
    #[error("{} cannot be read or kept up, so a cut tail would not show", .0.display())]
    Witness(PathBuf),
    /// `type` says compressed, and the content is not.
    #[error(
        "entry {0} is marked compressed but is not, and is read as plain: `type` is not hashed"
    )]
    NotCompressed(usize),
    /// `type` does not say compressed, and the content is.
    #[error("entry {0} holds compressed text but is not marked so: `type` is not hashed")]
    Compressed(usize),
    /// `type` is neither `plain` nor `compressed`.
    #[error("entry {0} has an unknown `type`, which is not hashed")]
    UnknownType(usize),
    /// `original_size` is not the length of the text.
    #[error("entry {0} has the wrong `original_size`, which is not hashed")]
    Size(usize),
    /// A field that holosim does not write.
    #[error("entry {0} has the extra field `{1}`, which is not hashed")]
    Extra(usize, String),
    /// A field that stands twice.
    #[error("entry {0} repeats the field `{1}`, and only its last value counts")]
    Repeated(usize, String),
    /// An entry that is left compressed.
    #[error("entry {0} inflates past the limit, so its text is not read")]
    TooLarge(usize),
    /// A correction or revalidation that breaks a rule, and with it holosim's own views.
    #[error("entry {0} is a malformed record and changes nothing: {1}")]
    Record(usize, &'static str),
}

impl Warning {
    /// The first few in words, and a count of the rest: a chain can have one for every entry.
    pub fn summary(warnings: &[Self]) -> Vec<String> {
        const SHOWN: usize = 10;
        let rest = warnings.len().saturating_sub(SHOWN);
        let rest = (rest > 0).then(|| format!("and {rest} more, which `doctor` lists"));
        warnings.iter().take(SHOWN).map(Self::to_string).chain(rest).collect()
    }
}
