//! Builds values from the events of a YAML parser: scalars, aliases, and collections that begin
//! and end.

use std::collections::{BTreeMap, HashMap};

use crate::data::store::{Id, MAX_DEPTH, Shape, Store, TOO_DEEP};
use crate::number;

/// Aliases of aliases grow exponentially when rendered or merged.
const MAX_EXPANSION: usize = 16 << 20;

pub(super) struct Builder<'s> {
    store: &'s mut Store,
    open: Vec<Collection>,
    anchors: HashMap<usize, Id>,
    documents: Vec<Id>,
    expansion: usize,
}

/// A sequence or mapping that has begun and not yet ended.
struct Collection {
    anchor: usize,
    tag: Option<String>,
    content: Content,
}

enum Content {
    Sequence(Vec<Id>),
    Mapping { entries: BTreeMap<String, Id>, merged: Vec<Id>, key: Option<Id> },
}

impl<'s> Builder<'s> {
    pub(super) fn new(store: &'s mut Store) -> Self {
        let (open, anchors, documents) = Default::default();
        Self { store, open, anchors, documents, expansion: 0 }
    }

    /// The root, and whether it is a list of several documents.
    pub(super) fn root(self) -> (Id, bool) {
        match self.documents[..] {
            [] => (self.store.add(Shape::word("null")), false),
            [only] => (only, false),
            _ => (self.store.add(Shape::List(self.documents)), true),
        }
    }

    pub(super) fn scalar(
        &mut self,
        text: &str,
        is_plain: bool,
        anchor: usize,
        tag: Option<String>,
    ) -> Result<(), String> {
        match tag.as_deref() {
            Some("!!str") => self.finish(Shape::String(text.into()), anchor, None),
            _ if is_plain => self.finish(plain(text), anchor, tag),
            _ => self.finish(Shape::String(text.into()), anchor, tag),
        }
    }

    pub(super) fn alias(&mut self, anchor: usize) -> Result<(), String> {
        let &id = self.anchors.get(&anchor).ok_or("a value contains its own alias")?;
        self.expansion = self.expansion.saturating_add(self.store.weight(id));
        if self.expansion > MAX_EXPANSION {
            return Err("aliases expand past the limit of 16 MiB".into());
        }
        self.place(id)
    }

    pub(super) fn sequence(&mut self, anchor: usize, tag: Option<String>) -> Result<(), String> {
        self.begin(Collection { anchor, tag, content: Content::Sequence(Vec::new()) })
    }

    pub(super) fn mapping(&mut self, anchor: usize, tag: Option<String>) -> Result<(), String> {
        let (entries, merged, key) = Default::default();
        self.begin(Collection { anchor, tag, content: Content::Mapping { entries, merged, key } })
    }

    /// Ends the innermost sequence or mapping.
    pub(super) fn end(&mut self) -> Result<(), String> {
        let Collection { anchor, tag, content } = self.open.pop().ok_or("invalid YAML")?;
        let shape = match content {
            Content::Sequence(items) => Shape::List(items),
            Content::Mapping { entries, merged, .. } => self.merge(entries, &merged)?,
        };
        self.finish(shape, anchor, tag)
    }

    fn begin(&mut self, collection: Collection) -> Result<(), String> {
        self.open.push(collection);
        if self.open.len() > MAX_DEPTH { Err(TOO_DEEP.into()) } else { Ok(()) }
    }

    fn finish(&mut self, shape: Shape, anchor: usize, tag: Option<String>) -> Result<(), String> {
        let mut id = self.store.add(shape);
        if let Some(tag) = tag {
            id = self.store.add(Shape::Tagged(tag, id));
        }
        if self.store.depth(id) > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        self.anchors.insert(anchor, id);
        self.place(id)
    }

    /// Gives a finished value to the collection that is open.
    fn place(&mut self, id: Id) -> Result<(), String> {
        match self.open.last_mut().map(|collection| &mut collection.content) {
            None => self.documents.push(id),
            Some(Content::Sequence(items)) => items.push(id),
            Some(Content::Mapping { entries, merged, key }) => {
                let Some(key) = key.take().or_else(|| key.replace(id)) else { return Ok(()) };
                let name = match self.store.shape(key) {
                    Shape::Atom { written, .. } if written == "<<" => {
                        merged.push(id);
                        return Ok(());
                    }
                    Shape::String(text) | Shape::Atom { written: text, .. } => text.clone(),
                    // Rendering a key within a key would double its escapes at each level.
                    _ => format!("?{}", self.store.digest(key)),
                };
                if entries.insert(name.clone(), id).is_some() {
                    return Err(format!("invalid YAML (the key {name:?} is repeated)"));
                }
            }
        }
        Ok(())
    }

    /// A mapping's own keys win, and then those of the earliest mapping merged in.
    fn merge(&self, mut entries: BTreeMap<String, Id>, merged: &[Id]) -> Result<Shape, String> {
        let sources = merged.iter().flat_map(|id| match self.store.shape(*id) {
            Shape::List(several) => several.as_slice(),
            _ => std::slice::from_ref(id),
        });
        for &source in sources {
            let Shape::Map(map) = self.store.shape(source) else {
                return Err("invalid YAML (only mappings can be merged)".into());
            };
            for (key, &value) in map {
                entries.entry(key.clone()).or_insert(value);
            }
        }
        Ok(Shape::Map(entries))
    }
}

/// What a scalar without quotes means.
fn plain(text: &str) -> Shape {
    let atom = |meaning| Shape::Atom { meaning, written: text.to_owned() };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Shape::word("null"),
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => atom(text.to_ascii_lowercase()),
        _ if is_number(text) => atom(number::by_type_and_value(text)),
        _ if is_ambiguous(text) => atom(format!("plain {text}")),
        _ => Shape::String(text.to_owned()),
    }
}

fn is_number(text: &str) -> bool {
    let digits = |prefix, radix| {
        text.strip_prefix(prefix)
            .is_some_and(|rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_digit(radix)))
    };
    let decimal = text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    decimal || digits("0x", 16) || digits("0o", 8)
}

/// Whether some readers take it for other than a string, as they do `no`, `22:22` and dates.
/// Quoting such a scalar changes what they read.
fn is_ambiguous(text: &str) -> bool {
    const WORDS: [&str; 8] = ["yes", "no", "on", "off", "<<", ".inf", "-.inf", ".nan"];
    let numeric = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || "_:-".contains(c));
    numeric || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}
