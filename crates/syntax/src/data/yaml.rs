//! YAML 1.2 with merge keys. A value is the same whether it is written out or reached by alias.

use std::collections::{BTreeMap, HashMap};

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::store::{Id, MAX_DEPTH, Shape, Store, TOO_DEEP};
use crate::{SyntaxError, number};

/// Aliases of aliases grow exponentially when rendered or merged.
const MAX_EXPANSION: usize = 16 << 20;

/// The root, and whether it is a list of several documents.
pub(super) fn read(source: &str, store: &mut Store) -> Result<(Id, bool), SyntaxError> {
    let (open, anchors, documents) = Default::default();
    let mut reader = Reader { store, open, anchors, documents, expansion: 0 };
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| {
            SyntaxError::new(error.marker().line(), format!("invalid YAML ({})", error.info()))
        })?;
        reader.take(event).map_err(|reason| SyntaxError::new(span.start.line(), reason))?;
    }
    let documents = reader.documents;
    Ok(match documents[..] {
        [] => (store.add(Shape::word("null")), false),
        [only] => (only, false),
        _ => (store.add(Shape::List(documents)), true),
    })
}

struct Reader<'s> {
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

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>) -> Result<(), String> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let tag = tag.as_deref().map(name);
                match tag.as_deref() {
                    Some("!!str") => self.finish(Shape::String(text.into()), anchor, None),
                    _ if style == ScalarStyle::Plain => self.finish(plain(&text), anchor, tag),
                    _ => self.finish(Shape::String(text.into()), anchor, tag),
                }
            }
            Event::Alias(anchor) => {
                let &id = self.anchors.get(&anchor).ok_or("a value contains its own alias")?;
                self.expansion = self.expansion.saturating_add(self.store.weight(id));
                if self.expansion > MAX_EXPANSION {
                    return Err("aliases expand past the limit of 16 MiB".into());
                }
                self.place(id)
            }
            Event::SequenceStart(anchor, tag) => {
                self.begin(anchor, tag.as_deref(), Content::Sequence(Vec::new()))
            }
            Event::MappingStart(anchor, tag) => {
                let (entries, merged, key) = Default::default();
                self.begin(anchor, tag.as_deref(), Content::Mapping { entries, merged, key })
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Collection { anchor, tag, content } = self.open.pop().ok_or("invalid YAML")?;
                let shape = match content {
                    Content::Sequence(items) => Shape::List(items),
                    Content::Mapping { entries, merged, .. } => self.merge(entries, &merged)?,
                };
                self.finish(shape, anchor, tag)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, anchor: usize, tag: Option<&Tag>, content: Content) -> Result<(), String> {
        self.open.push(Collection { anchor, tag: tag.map(name), content });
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

fn name(tag: &Tag) -> String {
    let handle = if tag.is_yaml_core_schema() { "!!" } else { &tag.handle };
    format!("{handle}{}", tag.suffix)
}

/// What a scalar without quotes means.
fn plain(text: &str) -> Shape {
    let atom = |meaning| Shape::Atom { meaning, written: text.to_owned() };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Shape::word("null"),
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => atom(text.to_ascii_lowercase()),
        _ if is_number(text) => atom(number::by_type_and_value(text)),
        _ if is_disputed(text) => atom(format!("plain {text}")),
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
fn is_disputed(text: &str) -> bool {
    const WORDS: [&str; 8] = ["yes", "no", "on", "off", "<<", ".inf", "-.inf", ".nan"];
    let numeric = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || "_:-".contains(c));
    numeric || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}
