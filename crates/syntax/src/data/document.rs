//! The values of one data file, by pointer.

use holo_identity::Digest;

use super::pointer::Step;
use super::store::{Id, Store};
use super::trail::Trail;
use super::{Format, Node, json, pointer, toml, yaml};
use crate::{Context, SyntaxError, text};

/// One value in a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Value {
    /// The pointer to it, in full: `a.b[0]`, or `a["b.c"]` for a key that needs quoting.
    pub name: String,
    /// Its digest, key order and formatting aside.
    pub digest: Digest,
    /// A compact rendering: `8080`, `"x"`, `[1,2]`.
    pub text: String,
    /// The names of the documents and list items that contain it, and the conditions on them.
    pub context: Context,
    /// If one of those has no name: the context with that item's other values in place of a name.
    pub siblings: Option<Context>,
}

/// The result of looking for a value in a later version of its file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Followed {
    /// It was found in the same document and items, which may have moved.
    Found(Box<Value>),
    /// Nothing is at its pointer, in any document or item.
    Missing,
    /// Only other documents or items have its key, or its conditions have changed.
    Elsewhere,
    /// Its document or item cannot be identified any more.
    Uncertain,
}

impl Value {
    /// A digest that also tells `1.10` from `1.1` and `1e3` from `1000`, as many readers do.
    // digest = SHA-256("holo-value-2", 0x00, `digest`, `text` in lower case without `_` and `+`)
    pub fn exact_digest(&self) -> Digest {
        let spelling = Self::spelling(&self.text);
        Digest::tagged("holo-value-2", &[self.digest.as_bytes(), spelling.as_bytes()].concat())
    }

    /// Normalizes a value's `text` as [`exact_digest`](Self::exact_digest) does.
    pub fn spelling(text: &str) -> String {
        text.to_ascii_lowercase().replace(['_', '+'], "")
    }
}

/// The values of a data file.
#[derive(Debug, Clone)]
pub struct Document {
    store: Store,
    root: Id,
    /// Whether the root is a YAML stream: a list of several documents.
    is_stream: bool,
}

impl Document {
    /// Reads a file. Several YAML documents make a list: `[1].kind` is in the second.
    pub fn parse(format: Format, source: &str) -> Result<Self, SyntaxError> {
        let (source, mut store) = (&*text::clean(source), Store::default());
        let (root, is_stream) = match format {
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
        Ok(Self { store, root, is_stream })
    }

    /// The value at a pointer. A key with dots needs no quotes where that leaves one reading.
    /// Among several YAML documents, a pointer that names none means the only one that has it.
    pub fn get(&self, pointer: &str) -> Option<Value> {
        let [name] = self.readings(pointer).try_into().ok()?;
        self.trails(&name, false).first().map(|trail| self.value(trail))
    }

    /// Each pointer, in full, that `pointer` can mean: one for each document that has it.
    pub fn readings(&self, pointer: &str) -> Vec<String> {
        let resolve = |root| pointer::resolve(&self.store, root, pointer).map(|(name, _)| name);
        if let Some(name) = resolve(self.root) {
            return vec![name];
        }
        let documents = self.store.items(self.root).iter().filter(|_| self.is_stream);
        let names = documents.enumerate().filter_map(|(index, &document)| {
            let name = resolve(document)?;
            let dot = if name.starts_with('[') { "" } else { "." };
            Some(format!("[{index}]{dot}{name}"))
        });
        names.collect()
    }

    /// Finds a value again by the `name`, and the fingerprints, that it had in an earlier version.
    /// Where items came or went and several fit, `is_unchanged` picks among them.
    pub fn follow(
        &self,
        name: &str,
        context: u32,
        siblings: Option<u32>,
        is_unchanged: impl Fn(&Value) -> bool,
    ) -> Followed {
        let found = |trail| Followed::Found(Box::new(self.value(trail)));
        let is_same = |trail: &&Trail<'_>| {
            trail.siblings().unwrap_or(&trail.context).fingerprint() == siblings.unwrap_or(context)
        };
        let in_place = self.trails(name, false);
        let fitting = in_place.iter().find(is_same);
        if let Some(trail) = fitting.filter(|trail| trail.context.fingerprint() == context) {
            return found(trail);
        }
        let all = self.trails(name, true);
        let alike: Vec<_> = all.iter().filter(is_same).collect();
        if let Some(trail) = fitting {
            let mut candidates = [trail].into_iter().chain(alike);
            let unchanged = candidates.find(|candidate| is_unchanged(&self.value(candidate)));
            return found(unchanged.unwrap_or(trail));
        }
        match (&alike[..], in_place.first()) {
            ([only], _) => found(only),
            // Its siblings were edited, and no item came or went.
            ([], Some(trail)) if trail.context.fingerprint() == context => found(trail),
            _ if all.is_empty() => Followed::Missing,
            ([], _) if all.iter().all(|trail| trail.siblings().is_none()) => {
                // A file's only document had no need of a name.
                let was_alone = self.is_stream && !name.starts_with('[');
                if was_alone { Followed::Uncertain } else { Followed::Elsewhere }
            }
            _ => Followed::Uncertain,
        }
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

    /// The trails that the full pointer `name` leads to; with `anywhere`, in any document or item.
    fn trails(&self, name: &str, anywhere: bool) -> Vec<Trail<'_>> {
        let Some(steps) = pointer::split(name) else { return Vec::new() };
        let start = |id, pointer| Trail::new(&self.store, id, pointer);
        let is_mapping = self.root().entries().next().is_some();
        let (position, rest) = match &steps[..] {
            [Step::Index(index), rest @ ..] if self.is_stream || is_mapping && anywhere => {
                (Some(*index), rest)
            }
            [] => return vec![start(self.root, String::new())],
            all => (None, all),
        };
        let documents = if self.is_stream {
            self.store.items(self.root)
        } else {
            std::slice::from_ref(&self.root)
        };
        let node = |id| Node::new(&self.store, id);
        let count = documents.iter().filter(|&&id| !node(id).is_scalar()).count();
        let wanted =
            |(index, _): &(usize, _)| anywhere || !self.is_stream || position == Some(*index);
        let trails = documents.iter().enumerate().filter(wanted).flat_map(|(index, &id)| {
            let trail =
                start(id, if self.is_stream { format!("[{index}]") } else { String::new() });
            // Other Kubernetes resources may join one that is alone in its file.
            let is_resource = node(id).get("apiVersion").exists() && node(id).get("kind").exists();
            let is_named = position.is_some() || count > 1 || is_resource;
            if is_named { trail.in_document(count, rest) } else { trail }.follow(rest, anywhere)
        });
        trails.collect()
    }

    fn value(&self, trail: &Trail<'_>) -> Value {
        Value {
            name: trail.pointer.clone(),
            digest: self.store.digest(trail.id),
            text: self.store.render(trail.id),
            context: trail.context.clone(),
            siblings: trail.siblings().cloned(),
        }
    }
}
