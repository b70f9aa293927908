//! Stores the parsed values of a file with their digests. A YAML alias reuses an id, with no copy.

use std::collections::BTreeMap;

use holo_identity::Digest;

/// Reading and rendering recurse, so this cap bounds stack use.
pub(super) const MAX_DEPTH: usize = 128;
pub(super) const TOO_DEEP: &str = "values nest deeper than the limit of 128 levels";

#[derive(Debug, Clone, Default)]
pub(super) struct Store(Vec<Entry>);

#[derive(Debug, Clone, Copy)]
pub(super) struct Id(usize);

#[derive(Debug, Clone)]
pub(super) enum Shape {
    String(String),
    /// A number, boolean, date or null: what it means, and how it was written.
    Atom {
        meaning: String,
        written: String,
    },
    List(Vec<Id>),
    Map(BTreeMap<String, Id>),
    /// A value under a YAML tag such as `!Ref`.
    Tagged(String, Id),
}

#[derive(Debug, Clone)]
struct Entry {
    shape: Shape,
    digest: Digest,
    depth: usize,
    /// Roughly the length of its rendering.
    weight: usize,
}

impl Shape {
    pub(super) fn word(word: &(impl ToString + ?Sized)) -> Self {
        Self::Atom { meaning: word.to_string(), written: word.to_string() }
    }
}

impl Store {
    // digest = SHA-256("holo-value-1", 0x00, a class byte, content), where content is a scalar's
    // text, or for each child in order (keys sorted by byte): SHA-256(key or tag), child's digest
    pub(super) fn add(&mut self, shape: Shape) -> Id {
        let (class, text, children): (_, &str, Vec<(&str, Id)>) = match &shape {
            Shape::String(text) => (b's', text, Vec::new()),
            Shape::Atom { meaning, .. } => (b'a', meaning, Vec::new()),
            Shape::List(items) => (b'l', "", items.iter().map(|&id| ("", id)).collect()),
            Shape::Map(map) => (b'm', "", map.iter().map(|(key, &id)| (&**key, id)).collect()),
            Shape::Tagged(tag, id) => (b't', "", vec![(tag, *id)]),
        };
        let mut bytes = [&[class], text.as_bytes()].concat();
        let (mut depth, mut weight) = (0, text.len() + 1);
        if let Shape::Atom { written, .. } = &shape {
            weight += written.len();
        }
        for (key, Id(child)) in children {
            let child = &self.0[child];
            bytes.extend(Digest::of(key.as_bytes()).as_bytes());
            bytes.extend(child.digest.as_bytes());
            depth = depth.max(child.depth + 1);
            weight = weight.saturating_add(key.len()).saturating_add(child.weight);
        }
        self.0.push(Entry { shape, digest: Digest::tagged("holo-value-1", &bytes), depth, weight });
        Id(self.0.len() - 1)
    }

    pub(super) fn digest(&self, id: Id) -> Digest {
        self.0[id.0].digest
    }

    pub(super) fn depth(&self, id: Id) -> usize {
        self.0[id.0].depth
    }

    pub(super) fn weight(&self, id: Id) -> usize {
        self.0[id.0].weight
    }

    /// What a value is, its tag aside.
    pub(super) fn shape(&self, id: Id) -> &Shape {
        match &self.0[id.0].shape {
            Shape::Tagged(_, inner) => self.shape(*inner),
            shape => shape,
        }
    }

    /// The items of a list; none for anything else.
    pub(super) fn items(&self, id: Id) -> &[Id] {
        if let Shape::List(items) = self.shape(id) { items } else { &[] }
    }

    pub(super) fn render(&self, id: Id) -> String {
        let mut text = String::new();
        self.write(id, &mut text);
        text
    }

    fn write(&self, id: Id, text: &mut String) {
        match &self.0[id.0].shape {
            Shape::String(string) => text.push_str(&quoted(string)),
            Shape::Atom { written, .. } => text.push_str(written),
            Shape::List(items) => {
                text.push('[');
                for (index, &item) in items.iter().enumerate() {
                    text.push_str(if index == 0 { "" } else { "," });
                    self.write(item, text);
                }
                text.push(']');
            }
            Shape::Map(map) => {
                text.push('{');
                for (index, (key, &value)) in map.iter().enumerate() {
                    text.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
                    self.write(value, text);
                }
                text.push('}');
            }
            Shape::Tagged(tag, inner) => {
                text.extend([tag, " "]);
                self.write(*inner, text);
            }
        }
    }
}

/// As a JSON string.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
