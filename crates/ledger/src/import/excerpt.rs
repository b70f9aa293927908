//! A document to import, and the notes in it.

use holo_identity::Digest;
use holo_receipts::Origin;

use super::item::Item;
use super::origin::OriginKey;

/// A file or folder of notes.
#[derive(Debug, Clone)]
pub struct Document {
    /// What it is known by from one import to the next. A stream has no name.
    pub name: Option<String>,
    /// Whether these are all of its notes, so that any other has left it.
    pub is_whole: bool,
    /// Its notes, in order.
    pub excerpts: Vec<Excerpt>,
}

/// One note of a [`Document`].
#[derive(Debug, Clone)]
pub struct Excerpt {
    /// The note, with one step that says its whole text.
    pub item: Item,
    /// The end of that text, without what governs it. It is known by this wherever it moves.
    pub own: String,
    /// The text that holo 0.1.0 gave it.
    pub former: Option<String>,
}

/// The document being imported.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(super) format: &'a str,
    pub(super) name: Option<&'a str>,
}

impl Excerpt {
    pub(crate) fn text(&self) -> &str {
        self.item.first_text()
    }

    /// Without what governs it, so that rewording a parent brings back nothing that was erased.
    pub(crate) fn digest(&self, source: Source<'_>, key: &OriginKey) -> Digest {
        if self.item.is_named() {
            self.item.origin(source.format, key)
        } else {
            key.digest(None, &self.own)
        }
    }

    /// Its id reads `DOCUMENT:PLACE`, by which the index finds the claims of a document.
    pub(crate) fn origin(&self, source: Source<'_>) -> Origin {
        let id = match source.name {
            Some(document) if self.item.is_named() => {
                format!("{document}:{}", self.item.name().replace(':', "-"))
            }
            _ => self.item.name(),
        };
        let time = self.item.steps.first().and_then(|step| step.time);
        Origin { format: source.format.to_owned(), id: Some(id), time }
    }
}
