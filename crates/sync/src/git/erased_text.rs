//! Tells whether a commit, or any before it, has text that is to be destroyed.

use std::collections::HashMap;

use holo_chain::Entry;
use holo_git::Runner;

use super::format;
use super::objects::{File, Reader};
use crate::erased::Erased;
use crate::error::Result;

/// A search for erased text, which reads each chunk once however many commits have it.
pub(super) struct ErasedTextSearch<'a> {
    git: &'a Runner,
    erased: &'a Erased,
    objects: Reader,
    /// Whether each blob that has been judged has erased text.
    verdicts: HashMap<String, bool>,
}

impl<'a> ErasedTextSearch<'a> {
    pub(super) fn new(git: &'a Runner, erased: &'a Erased) -> Result<Self> {
        Ok(Self { git, erased, objects: Reader::start(git)?, verdicts: HashMap::new() })
    }

    /// Passes over `files`, which the caller has read already.
    pub(super) fn skipping(mut self, files: &[File]) -> Self {
        self.verdicts.extend(files.iter().map(|file| (file.blob.clone(), false)));
        self
    }

    /// Whether `commit` reaches erased text. What a partial clone never fetched does not count.
    pub(super) fn finds_in(&mut self, commit: &str) -> Result<bool> {
        let objects =
            self.git.text(&["rev-list", "--objects", "--missing=allow-any", commit, "--"])?;
        for (blob, path) in objects.lines().filter_map(|line| line.split_once(' ')) {
            if format::tip(path).is_some() && self.finds_in_chunk(blob)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn finds_in_chunk(&mut self, blob: &str) -> Result<bool> {
        if let Some(&verdict) = self.verdicts.get(blob) {
            return Ok(verdict);
        }
        let bytes = self.objects.read(blob)?.and_then(|object| object.bytes).unwrap_or_default();
        let mut lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        let verdict = lines.any(|line| match Entry::parse(line) {
            Ok(entry) => entry.body().is_some() && self.erased.due(&entry).is_some(),
            // A line whose header is damaged too cannot be shown to be clean.
            Err(_) => Entry::salvage(line).is_none_or(|entry| self.erased.due(&entry).is_some()),
        });
        self.verdicts.insert(blob.to_owned(), verdict);
        Ok(verdict)
    }
}
