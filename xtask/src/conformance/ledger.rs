//! A frozen ledger, laid out as a store: `log/<strand>-<first seq>.jsonl`.

use std::path::Path;

use anyhow::{Result, ensure};
use holo_chain::{Anchor, Report};

pub(super) struct Ledger {
    /// Names and contents, in order of name.
    segments: Vec<(String, Vec<u8>)>,
}

impl Ledger {
    pub(super) fn read(store: &Path) -> Result<Self> {
        let log = store.join("log");
        let mut segments = Vec::new();
        for path in crate::list(&log)? {
            segments.push((path.strip_prefix(&log)?.display().to_string(), fs_err::read(&path)?));
        }
        ensure!(!segments.is_empty(), "{} is empty", log.display());
        Ok(Self { segments })
    }

    pub(super) fn verify(&self, anchors: &[Anchor]) -> Report {
        holo_chain::verify(self.segments.iter().map(|(name, bytes)| (&**name, &**bytes)), anchors)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.segments.iter().flat_map(|(_, bytes)| bytes.split(|&byte| byte == b'\n'));
        lines.filter(|line| !line.is_empty())
    }
}
