//! `head.json`, which records two things outside the log: its head, so that a truncated log is
//! noticed, and the strands that this copy has appended to.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use holo_chain::{Anchor, Strand};
use holo_disk::{Op, identify};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use crate::error::Result;
use crate::segment_name::is_private;

/// The file is padded with spaces to at least this size.
const SECTOR: usize = 512;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeadFile {
    /// The identity of the file that this was written to. A copy of the file has another.
    file: String,
    pub(crate) head: Vec<Anchor>,
    pub(crate) strand: Option<Strand>,
    /// The strands that it appended to before it was copied, repaired or found forked.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    former: BTreeSet<Strand>,
}

impl HeadFile {
    /// Reads the file, if it is there and parses. A copied store inherits no strand.
    pub(crate) fn read(layout: &Layout) -> Option<Self> {
        Self::read_file(&layout.head_file()).or_else(|| {
            // A second user starts from the first user's record of the shared log.
            let mut first = Self::read_file(&layout.first_users_head_file()?)?.without_strand();
            first.head.retain(|anchor| !is_private(&anchor.file));
            Some(first)
        })
    }

    /// Every shared strand that this copy has appended to.
    pub(crate) fn own_strands(layout: &Layout) -> BTreeSet<Strand> {
        Self::read(layout).unwrap_or_default().without_strand().former
    }

    /// Records a head that is already durable. If a crash undoes this, the file merely lags.
    pub(crate) fn write(layout: &Layout, head: &[Anchor], strand: Option<Strand>) -> Result<()> {
        let path = layout.head_file();
        let mut former = Self::own_strands(layout);
        former.retain(|&earlier| Some(earlier) != strand);
        let encode = |file: &Path| {
            let (file, head) = (identify(file).unwrap_or_default(), head.to_vec());
            let head_file = Self { file, head, strand, former: former.clone() };
            let json = serde_json::to_string(&head_file).expect("it has only strings and numbers");
            format!("{json:SECTOR$}").into_bytes()
        };
        let (bytes, old) = (encode(&path), path.metadata().map_or(0, |file| file.len()));
        if bytes.len() == SECTOR && old == SECTOR as u64 {
            // The everyday case needs no sync: a disk writes one sector whole or not at all.
            return Ok(layout.disk.apply(Op::Overwrite(&path, &bytes))?);
        }
        Ok(layout.disk.replace(&path, encode)?)
    }

    fn read_file(path: &Path) -> Option<Self> {
        let head_file: Self = holo_identity::parse(&fs::read(path).ok()?).ok()?;
        let is_original = identify(path).is_some_and(|file| file == head_file.file);
        Some(if is_original { head_file } else { head_file.without_strand() })
    }

    fn without_strand(mut self) -> Self {
        self.former.extend(self.strand.take());
        self
    }
}
