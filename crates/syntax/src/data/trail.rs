//! The path to a value: the documents and list items that contain it, and the conditions on them.
//! They are identified by name rather than position, so that reordering them changes nothing.

use super::Node;
use super::pointer::Step;
use super::store::{Id, Shape, Store};
use crate::Context;
use crate::layout::{CONDITION_KEYS, NAME_KEYS};

/// The value that a pointer's steps have reached so far, with its context.
#[derive(Clone)]
pub(super) struct Trail<'s> {
    store: &'s Store,
    pub(super) id: Id,
    pub(super) pointer: String,
    /// The context, in which an unnamed item is represented by the length of its list.
    pub(super) context: Context,
    /// The context, in which an unnamed item is represented by its other values.
    siblings: Context,
    has_unnamed: bool,
}

impl<'s> Trail<'s> {
    pub(super) fn new(store: &'s Store, id: Id, pointer: String) -> Self {
        let (context, siblings) = Default::default();
        Self { store, id, pointer, context, siblings, has_unnamed: false }
    }

    pub(super) fn siblings(&self) -> Option<&Context> {
        self.has_unnamed.then_some(&self.siblings)
    }

    /// Marks its start as one of `count` documents. `rest` leads on from there.
    pub(super) fn in_document(mut self, count: usize, rest: &[Step<'_>]) -> Self {
        let keys = ["kind", "name", "id", "metadata.name", "metadata.namespace"];
        let names: Vec<_> = keys.iter().filter_map(|key| self.node().at(key).text()).collect();
        if names.is_empty() {
            self.push_unnamed(count, rest);
        } else {
            self.push(&names.join(" "));
        }
        self
    }

    /// Where `steps` lead. With `any_item`, an index that names no position stands for each item.
    pub(super) fn follow(mut self, steps: &[Step<'_>], any_item: bool) -> Vec<Self> {
        let Some((step, rest)) = steps.split_first() else { return vec![self] };
        let index = match (step, self.store.shape(self.id)) {
            (Step::Key(key), Shape::Map(map)) => {
                let Some(&child) = map.get(&**key) else { return Vec::new() };
                for condition in CONDITION_KEYS.iter().filter(|condition| *condition != key) {
                    if let Some(&value) = map.get(*condition) {
                        let value = self.store.render(value);
                        self.push(&format!("{condition} {}", value.trim_matches('"')));
                    }
                }
                return self.stepped(step, child).follow(rest, any_item);
            }
            (Step::Index(index), _) => *index,
            (Step::Key(_), _) => return Vec::new(),
        };
        let items = self.store.items(self.id);
        let found = items.iter().enumerate().filter(|(at, _)| any_item || *at == index);
        let found = found.flat_map(|(at, &item)| {
            let mut trail = self.stepped(&Step::Index(at), item);
            let name = NAME_KEYS.iter().find_map(|&key| Some((key, trail.node().get(key).text()?)));
            match (rest, name) {
                // Citing an item, or its name, is a claim about that exact position.
                ([] | [Step::Index(_), ..], _) if at == index => {}
                ([Step::Key(cited)], Some((key, _))) if cited == key && at == index => {}
                ([Step::Key(cited)], Some((key, _))) if cited == key => return Vec::new(),
                ([] | [Step::Index(_), ..], _) => return Vec::new(),
                (_, Some((_, name))) => trail.push(&name.replace(['"', '\''], "")),
                (_, None) => trail.push_unnamed(items.len(), rest),
            }
            trail.follow(rest, any_item)
        });
        found.collect()
    }

    fn stepped(&self, step: &Step<'_>, id: Id) -> Self {
        Self { id, pointer: step.after(&self.pointer), ..self.clone() }
    }

    fn node(&self) -> Node<'s> {
        Node::new(self.store, self.id)
    }

    fn push(&mut self, heading: &str) {
        self.context.push(heading);
        self.siblings.push(heading);
    }

    fn push_unnamed(&mut self, count: usize, rest: &[Step<'_>]) {
        self.has_unnamed = true;
        self.context.count(count);
        for (key, value) in self.node().entries() {
            let is_cited = matches!(rest.first(), Some(Step::Key(cited)) if cited == key);
            if let Some(value) = value.text().filter(|_| !is_cited) {
                self.siblings.push(&format!("{key} \"{}\"", value.replace('"', "")));
            }
        }
    }
}
