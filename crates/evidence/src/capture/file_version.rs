//! One version of a file, which need not be the one in the work tree.

use holo_git::Objects;
use holo_receipts::{Citation, WorkspacePath};
use holo_syntax::Declaration;

use super::recapture::recapture_in;
use crate::citations::{Judgement, PartKind, passage};
use crate::files::Content;

/// A file's content at some time. It is parsed at most once, however much is asked of it.
///
/// A citation is taken to be of this file, whatever path it has.
#[derive(Debug)]
pub struct FileVersion(Content);

impl FileVersion {
    /// The file at `path`, when it had this content.
    pub fn new(path: WorkspacePath, bytes: &[u8]) -> Self {
        Self(Content::new(path, bytes))
    }

    /// Whether the cited evidence is in it, unchanged.
    pub fn holds(&self, citation: &Citation) -> bool {
        Judgement::by_content(citation.into(), &self.0, &Objects::new(None, 0)) == Judgement::SAME
    }

    /// A citation of what it has at the cited place, for the kinds that capture something.
    pub fn recapture(&self, citation: &Citation) -> Option<Citation> {
        recapture_in(citation, &self.0).ok()?
    }

    /// A citation of these words in it.
    pub fn quote(&self, words: &str) -> Option<Citation> {
        passage::quote(&self.0, words).ok().map(Citation::Quote)
    }

    /// All the text that `citation` covers in it, of which a citation may keep only the start.
    pub fn cited_text(&self, citation: &Citation) -> Option<String> {
        let (kind, part) = match citation {
            Citation::File { .. } => return self.0.text().ok().map(str::to_owned),
            Citation::Symbol(part) => (PartKind::Symbol, part),
            Citation::Signature(part) => (PartKind::Signature, part),
            Citation::Value(part) => (PartKind::Value, part),
            Citation::Lines(passage) | Citation::Quote(passage) => {
                return Some(passage.text.clone());
            }
            Citation::Exists(_)
            | Citation::Absent(_)
            | Citation::Mention(_)
            | Citation::Directory { .. }
            | Citation::Env { .. }
            | Citation::Check { .. } => return None,
        };
        Some(kind.get(&self.0, &part.name).ok()??.text)
    }

    /// Its definitions, and then all else that it declares, as far as it parses.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        [self.0.definitions(), self.0.declarations()].into_iter().flatten().flatten()
    }
}
