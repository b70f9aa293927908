//! Parses, resolves and writes pointers to values, such as `a.b[0]` and `a["b.c"]`.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::store::{Id, Shape, Store, quoted};

/// A long key repeats in every pointer below it, so a listing could far outgrow its file.
const MAX_LISTING: usize = 16 << 20;
/// Each dot may or may not end a key. This bounds how many are tried as part of one.
const MAX_DOTS: usize = 32;

/// The value at `pointer`, with the pointer's own spelling in full.
pub(super) fn resolve(store: &Store, root: Id, pointer: &str) -> Option<(String, Id)> {
    let dotted = if pointer.is_empty() || pointer.starts_with(['[', '.']) { "" } else { "." };
    let pointer = [dotted, pointer].concat();
    // A pointer as `list` spells it has one reading, whatever other keys there are.
    [0, MAX_DOTS].into_iter().find_map(|dots| {
        let mut readings = Vec::new();
        let mut pending = vec![(String::new(), root, pointer.as_str())];
        while let Some((name, id, rest)) = pending.pop() {
            if rest.is_empty() {
                readings.push((name, id));
            } else {
                let next = steps(store, id, rest, dots).into_iter();
                pending.extend(next.map(|(step, id, rest)| (step.after(&name), id, rest)));
            }
        }
        readings.pop().filter(|_| readings.is_empty())
    })
}

pub(super) fn list(store: &Store, root: Id) -> Vec<(String, Id)> {
    let (mut pointers, mut size) = (Vec::new(), 0);
    let mut pending = VecDeque::from([(String::new(), root)]);
    while let Some((name, id)) = pending.pop_front() {
        let children: Vec<_> = match store.shape(id) {
            Shape::Map(map) => map.iter().map(|(key, &id)| (Step::Key(key.into()), id)).collect(),
            _ => store.items(id).iter().enumerate().map(|(i, &id)| (Step::Index(i), id)).collect(),
        };
        for (step, child) in children {
            let pointer = step.after(&name);
            size += pointer.len();
            if size > MAX_LISTING {
                return pointers;
            }
            pointers.push((pointer.clone(), child));
            pending.push_back((pointer, child));
        }
    }
    pointers
}

/// The steps of a pointer that is spelled in full.
pub(super) fn split(mut pointer: &str) -> Option<Vec<Step<'_>>> {
    let mut steps = Vec::new();
    while !pointer.is_empty() {
        let (step, rest) = if let Some(inside) = pointer.strip_prefix('[') {
            if let Some((key, rest)) = string(inside) {
                (Step::Key(key.into()), rest.strip_prefix(']')?)
            } else {
                let (index, rest) = inside.split_once(']')?;
                (Step::Index(index.parse().ok()?), rest)
            }
        } else {
            let key = pointer.strip_prefix('.').unwrap_or(pointer);
            let (key, rest) = key.split_at(key.find(['.', '[']).unwrap_or(key.len()));
            (Step::Key(key.into()), rest)
        };
        steps.push(step);
        pointer = rest;
    }
    Some(steps)
}

pub(super) enum Step<'s> {
    Key(Cow<'s, str>),
    Index(usize),
}

impl Step<'_> {
    pub(super) fn after(&self, name: &str) -> String {
        let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !".[]\"".contains(c);
        match self {
            Self::Index(index) => format!("{name}[{index}]"),
            Self::Key(key) if key.is_empty() || !key.chars().all(is_plain) => {
                format!("{name}[{}]", quoted(key))
            }
            Self::Key(key) if name.is_empty() => key.to_string(),
            Self::Key(key) => format!("{name}.{key}"),
        }
    }
}

/// Each child of `id` that `rest` can be read as starting with, and what is then left of `rest`.
fn steps<'s, 'p>(
    store: &'s Store,
    id: Id,
    rest: &'p str,
    dots: usize,
) -> Vec<(Step<'s>, Id, &'p str)> {
    let child = |key: &str, rest: &'p str| {
        if let Shape::Map(map) = store.shape(id) {
            return map.get_key_value(key).map(|(key, &id)| (Step::Key(key.into()), id, rest));
        }
        let index = key.parse().ok()?;
        store.items(id).get(index).map(|&id| (Step::Index(index), id, rest))
    };
    if let Some(rest) = rest.strip_prefix('[') {
        let key = string(rest).and_then(|(key, rest)| child(&key, rest.strip_prefix(']')?));
        let bare = || rest.split_once(']').and_then(|(key, rest)| child(key, rest));
        return Vec::from_iter(key.or_else(bare));
    }
    let Some(rest) = rest.strip_prefix('.') else { return Vec::new() };
    if let Some((key, rest)) = string(rest) {
        return Vec::from_iter(child(&key, rest));
    }
    let ends = rest.match_indices(['.', '[']).map(|(end, _)| end).chain([rest.len()]);
    ends.take(dots + 1).filter_map(|end| child(&rest[..end], &rest[end..])).collect()
}

/// The quoted key that `text` starts with, and what follows it.
fn string(text: &str) -> Option<(String, &str)> {
    if let Some(text) = text.strip_prefix('\'') {
        return text.split_once('\'').map(|(key, rest)| (key.to_owned(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    let key = strings.next()?.ok()?;
    Some((key, text.get(strings.byte_offset()..)?))
}
