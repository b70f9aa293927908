//! Answers that are worked out once, since thousands of notes may lead to the same question.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

pub(super) struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(work_out).clone()
    }
}
