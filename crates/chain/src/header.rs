//! An entry's header and the ids in it. A header holds no free text, so it can outlive erasure.

use std::fmt;
use std::str::FromStr;

use holo_identity::{Digest, Hex, HexError};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The prefix of a private strand's name. As part of the name, the mark cannot be lost in a copy.
const PRIVATE: &[u8] = b"priv";

/// An entry's identity: SHA-256("holo/entry", 0x00, canonical header). `{:.8}` abbreviates it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct EntryId(pub Digest);

/// The name of one linear chain. Each copy of a store appends to a strand of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Strand(Hex<8>);

/// An entry's position, links and kind. A later version may add fields, but never change these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Header {
    /// SHA-256 of the body's canonical bytes.
    pub body: Digest,
    /// What the body records. The set of kinds is open.
    pub kind: String,
    /// The entry before this one in its strand; `null` for the first.
    pub prev: Option<EntryId>,
    /// The entries that this one refers to.
    pub refs: Refs,
    /// The head at the time of writing, less `prev`, in ascending order.
    pub seen: Vec<EntryId>,
    /// The position in the strand, counted from 1.
    pub seq: u64,
    /// The chain it belongs to.
    pub strand: Strand,
    /// The writer's clock time. It is only displayed, and never used to order entries.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
    /// The header version.
    pub v: u32,
}

/// The entries that an entry refers to, by role. Empty roles are omitted, unknown ones ignored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Refs {
    /// The versions that this entry says something about, without replacing them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<EntryId>,
    /// The versions of other claims that this one depends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<EntryId>,
    /// In a loss entry: what is gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<EntryId>,
    /// Identifies the imported item that this entry came from, so that it is never imported again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Digest>,
    /// The permit that this entry redeems, revokes or was written under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit: Option<Digest>,
    /// The versions that this one replaces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<EntryId>,
    /// The first entry of each claim that this entry belongs to. Empty in a first entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roots: Vec<EntryId>,
}

/// Where the next entry of a strand goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub(crate) strand: Strand,
    pub(crate) seq: u64,
    pub(crate) prev: Option<EntryId>,
}

impl Header {
    /// The entries that this one links to: `prev`, then `seen`.
    pub fn links(&self) -> impl Iterator<Item = EntryId> {
        self.prev.iter().chain(&self.seen).copied()
    }

    /// The position that this header states.
    pub fn position(&self) -> Position {
        Position { strand: self.strand, seq: self.seq, prev: self.prev }
    }
}

impl Position {
    /// The first position in a new strand.
    pub fn start(strand: Strand) -> Self {
        Self { strand, seq: 1, prev: None }
    }

    /// The strand that it is in.
    pub fn strand(&self) -> Strand {
        self.strand
    }

    /// The entry before this position.
    pub fn prev(&self) -> Option<EntryId> {
        self.prev
    }
}

impl Strand {
    /// Names a strand. The bytes should be random, so that no two copies choose the same name.
    pub const fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(Hex(bytes))
    }

    /// The private strand that goes with this one. Its entries never leave the copy they are in.
    pub fn private(mut self) -> Self {
        self.0.0[..PRIVATE.len()].copy_from_slice(PRIVATE);
        self
    }

    /// Whether it is private. No entry of a shared strand links to one of a private strand.
    pub fn is_private(self) -> bool {
        self.0.0.starts_with(PRIVATE)
    }
}

impl FromStr for EntryId {
    type Err = HexError;

    fn from_str(text: &str) -> Result<Self, HexError> {
        text.parse().map(Self)
    }
}

impl FromStr for Strand {
    type Err = HexError;

    fn from_str(text: &str) -> Result<Self, HexError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Strand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
