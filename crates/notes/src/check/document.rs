//! A Markdown file as it is saved, so that a place in its text is also a place in the file.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use holo_evidence::Workspace;
use holo_receipts::WorkspacePath;

use crate::Error;

/// A comment with this in it silences its line, or the next if it has a line to itself.
const SILENCER: &str = "holo:ignore";
/// Far more than any agent loads. It keeps a check to seconds.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 4 << 20;

pub(super) struct Document {
    pub(super) path: WorkspacePath,
    /// With its line endings as they are, and without its byte order mark.
    pub(super) text: String,
    line_starts: Vec<usize>,
    /// `None` if some bytes were not text, so that writing it back would change them.
    encoding: Option<&'static Encoding>,
    has_mark: bool,
}

impl Document {
    pub(super) fn read(workspace: &Workspace, path: &WorkspacePath) -> Result<Self, Error> {
        let bytes = workspace.read(path.as_str())?;
        if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(Error::TooLarge(path.clone()));
        }
        let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
        if text.contains('\0') {
            return Err(Error::NotText(path.clone()));
        }
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
        Ok(Self {
            path: path.clone(),
            line_starts: [0].into_iter().chain(ends).collect(),
            text: text.into_owned(),
            encoding: (!is_malformed).then_some(encoding),
            has_mark: Encoding::for_bom(&bytes).is_some(),
        })
    }

    /// The number of the line that has the byte `at`, counted from 1, and where that line starts.
    pub(super) fn line_at(&self, at: usize) -> (usize, usize) {
        let number = self.line_starts.partition_point(|&start| start <= at);
        (number, self.line_starts[number - 1])
    }

    pub(super) fn line(&self, number: usize) -> &str {
        let start = number.checked_sub(1).and_then(|at| self.line_starts.get(at));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }

    pub(super) fn is_silenced(&self, at: usize) -> bool {
        let (number, _) = self.line_at(at);
        let above = self.line(number - 1).split_once(SILENCER);
        self.line(number).contains(SILENCER)
            || above.is_some_and(|(before, _)| !before.contains(char::is_alphanumeric))
    }

    /// `text`, in the bytes that this file would have for it.
    pub(super) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.has_mark { "\u{feff}" } else { "" }, text].concat();
        Some(match self.encoding? {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        })
    }
}
