//! Navigates a parsed document by keys and list items.

use super::store::{Id, Shape, Store};

/// A value in a document, which may be missing. A lookup in a missing value gives a missing value,
/// so lookups chain without a check at each step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node<'d> {
    store: &'d Store,
    id: Option<Id>,
}

impl<'d> Node<'d> {
    pub(super) fn new(store: &'d Store, id: Id) -> Self {
        Self { store, id: Some(id) }
    }

    pub(crate) fn exists(self) -> bool {
        self.id.is_some()
    }

    /// This value if it exists, and otherwise the other.
    pub(crate) fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub(crate) fn get(self, key: &str) -> Self {
        let id = match self.shape() {
            Some(Shape::Map(map)) => map.get(key).copied(),
            _ => None,
        };
        Self { id, ..self }
    }

    /// The value under a series of keys, separated by dots.
    pub(crate) fn at(self, keys: &str) -> Self {
        keys.split('.').fold(self, Self::get)
    }

    /// The keys and values of a mapping, sorted by key.
    pub(crate) fn entries(self) -> impl Iterator<Item = (&'d str, Self)> {
        let map = if let Some(Shape::Map(map)) = self.shape() { Some(map) } else { None };
        map.into_iter().flatten().map(|(key, &id)| (key.as_str(), Self::new(self.store, id)))
    }

    /// The values of a mapping.
    pub(crate) fn values(self) -> impl Iterator<Item = Self> {
        self.entries().map(|(_, value)| value)
    }

    /// The items of a list.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.id.map_or(&[][..], |id| self.store.items(id));
        items.iter().map(|&id| Self::new(self.store, id))
    }

    /// A scalar as it was written, without quotes. Null has no text.
    pub(crate) fn text(self) -> Option<&'d str> {
        match self.shape()? {
            Shape::String(text) => Some(text),
            Shape::Atom { meaning, written } if meaning != "null" => Some(written),
            _ => None,
        }
    }

    /// The text of a scalar, or of each scalar in a list.
    pub(crate) fn texts(self) -> impl Iterator<Item = &'d str> {
        self.text().into_iter().chain(self.items().filter_map(Self::text))
    }

    /// Whether this is anything but a list or a mapping. Null is a scalar.
    pub(crate) fn is_scalar(self) -> bool {
        matches!(self.shape(), Some(Shape::String(_) | Shape::Atom { .. }))
    }

    fn shape(self) -> Option<&'d Shape> {
        self.id.map(|id| self.store.shape(id))
    }
}
