//! The values of one data file, by pointer.

use holo_identity::Digest;

use super::store::{Id, Store};
use super::{Format, Node, json, pointer, toml, yaml};
use crate::{SyntaxError, text};

/// One value in a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Value {
    /// The pointer to it, in full: `a.b[0]`, or `a["b.c"]` for a key that needs quoting.
    pub name: String,
    /// Its digest, key order and formatting aside.
    pub digest: Digest,
    /// A compact rendering: `8080`, `"x"`, `[1,2]`.
    pub text: String,
}

/// The values of a data file.
#[derive(Debug, Clone)]
pub struct Document {
    store: Store,
    root: Id,
    /// Whether the root is a list of YAML documents.
    several: bool,
}

impl Document {
    /// Reads a file. Several YAML documents make a list: `[1].kind` is in the second.
    pub fn parse(format: Format, source: &str) -> Result<Self, SyntaxError> {
        let (source, mut store) = (&*text::clean(source), Store::default());
        let (root, several) = match format {
            Format::Json => (json::read(source, &mut store)?, false),
            Format::Toml => (toml::read(source, &mut store)?, false),
            Format::Yaml => yaml::read(source, &mut store)?,
            Format::JsonOrYaml => match json::read(source, &mut store) {
                Ok(root) => (root, false),
                // To YAML, a broken JSON file that starts with a comment is often just a string.
                Err(error) if source.trim_start().starts_with('/') => return Err(error),
                Err(_) => yaml::read(source, &mut store)?,
            },
        };
        Ok(Self { store, root, several })
    }

    /// The value at a pointer. A key with dots needs no quotes where that leaves one reading.
    /// Among several YAML documents, a pointer that names none means the first that has it.
    pub fn get(&self, pointer: &str) -> Option<Value> {
        let resolve = |root| pointer::resolve(&self.store, root, pointer);
        let (name, id) = resolve(self.root).or_else(|| {
            let documents = self.store.items(self.root).iter().filter(|_| self.several);
            documents.enumerate().find_map(|(index, &document)| {
                let (name, id) = resolve(document)?;
                let dot = if name.starts_with('[') { "" } else { "." };
                Some((format!("[{index}]{dot}{name}"), id))
            })
        })?;
        Some(Value { name, digest: self.store.digest(id), text: self.store.render(id) })
    }

    /// The pointers to its values, outermost first, for suggesting near matches. The list ends
    /// once it holds 16 MiB.
    pub fn pointers(&self) -> Vec<String> {
        self.nodes().map(|(pointer, _)| pointer).collect()
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node::new(&self.store, self.root)
    }

    /// Each of [`Self::pointers`], with its value.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (String, Node<'_>)> {
        let listing = pointer::list(&self.store, self.root).into_iter();
        listing.map(|(pointer, id)| (pointer, Node::new(&self.store, id)))
    }
}
