//! A Markdown file being checked. Its text keeps the file's line endings and encoding, so that a
//! fix changes nothing else.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use holo_receipts::WorkspacePath;
use holo_text::SavedAs;

use crate::Error;
use crate::error::MAX_DOCUMENT_BYTES;
use crate::project::Source;
use crate::terms::spelling::span_of;

/// A comment with this in it silences its line, or the next if it has a line to itself.
const IGNORE_MARKER: &str = "holo:ignore";

/// A longer line is data, such as an inline image.
const MAX_LINE_BYTES: usize = 16 << 10;

pub(crate) struct Document {
    pub(crate) path: WorkspacePath,
    /// With its line endings as they are, and without its byte order mark.
    pub(crate) text: String,
    /// Each line, and where it starts.
    lines: Vec<(usize, Arc<str>)>,
    /// `None` if some bytes were not text, so that writing it back would change them.
    encoding: Option<SavedAs>,
}

/// The text of the Markdown file at `path`, unless it is missing, too large or no regular file.
pub fn read_document(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    let bytes = (file.is_file() && file.len() <= MAX_DOCUMENT_BYTES as u64)
        .then(|| fs::read(path))?
        .ok()?;
    Some(holo_text::decode_lossy(&bytes).0.into_owned())
}

impl Document {
    pub(crate) fn read(source: &Source<'_>, path: &WorkspacePath) -> Result<Self, Error> {
        let bytes = source.read(path.as_str())?;
        if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(Error::TooLarge(path.clone()));
        }
        let (text, is_malformed) = holo_text::decode_lossy(&bytes);
        if text.contains('\0') {
            return Err(Error::NotText(path.clone()));
        }
        let lines = text.lines().map(|line| (span_of(&text, line).start, line.into())).collect();
        let encoding = (!is_malformed).then_some(SavedAs::of(&bytes));
        Ok(Self { path: path.clone(), text: text.into_owned(), lines, encoding })
    }

    /// The number of the line that has the byte `at`, counted from 1, and where that line starts.
    pub(crate) fn line_at(&self, at: usize) -> (usize, usize) {
        let number = self.lines.partition_point(|&(start, _)| start <= at);
        (number, self.lines[number - 1].0)
    }

    pub(crate) fn line(&self, number: usize) -> &Arc<str> {
        &self.lines[number - 1].1
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| &**line)
    }

    /// Whether the line that has the byte `at` is prose, and is not silenced.
    pub(crate) fn is_checked(&self, at: usize) -> bool {
        let (number, _) = self.line_at(at);
        let is_only_a_marker = |line: &str| {
            line.split_once(IGNORE_MARKER)
                .is_some_and(|(before, _)| !before.contains(char::is_alphanumeric))
        };
        let line = self.line(number);
        line.len() <= MAX_LINE_BYTES
            && !line.contains(IGNORE_MARKER)
            && (number == 1 || !is_only_a_marker(self.line(number - 1)))
    }

    /// `text`, in the bytes that this file would have for it.
    pub(crate) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        Some(self.encoding?.encode(text))
    }
}
