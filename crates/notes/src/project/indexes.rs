//! The indexes of a project's code and configuration. `code` and `configuration` build and search
//! them.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use holo_syntax::{Declaration, Runner};

use super::usage;

/// What one pass over all the code gathers.
#[derive(Debug)]
pub(super) struct CodeIndex {
    /// The words of each file, by its place in the project.
    pub(super) words: Vec<(usize, Arc<WordFilter>)>,
    /// The lines such as `MAX_RETRIES = 3`, each with the place of its file.
    pub(super) constants: Vec<(usize, Declaration)>,
    /// Their places, by the words of their names.
    pub(super) by_stem: HashMap<String, Vec<usize>>,
    /// The files found so far that could define a name in an owner. Notes repeat their names.
    pub(super) definers: Mutex<HashMap<Qualified, Vec<usize>>>,
}

/// One file's part of that.
#[derive(Debug)]
pub(super) struct Skim {
    pub(super) words: Arc<WordFilter>,
    pub(super) constants: Vec<Declaration>,
}

type Qualified = (String, Option<String>);

/// A Bloom filter of a file's words, in a sixteenth of the file's size.
#[derive(Debug)]
pub(crate) struct WordFilter(Vec<u64>);

impl WordFilter {
    pub(crate) fn new(text: &str) -> Self {
        let mut filter = Self(vec![0; text.len() / 128 + 4]);
        for word in usage::words(text) {
            let (slot, bits) = filter.place(hash(word));
            filter.0[slot] |= bits;
        }
        filter
    }

    pub(crate) fn may_have(&self, hash: u64) -> bool {
        let (slot, bits) = self.place(hash);
        self.0[slot] & bits == bits
    }

    /// The high half of a hash picks a slot, and the low half four bits in it.
    fn place(&self, hash: u64) -> (usize, u64) {
        let slot = ((hash >> 32) * self.0.len() as u64) >> 32;
        let bits = (0..4).fold(0, |bits, at| bits | 1 << ((hash >> (6 * at)) & 63));
        (usize::try_from(slot).unwrap_or(0), bits)
    }
}

pub(crate) fn hash(word: &[u8]) -> u64 {
    FixedState::default().hash_one(word)
}

/// Places in the project's files, and in each one's declarations.
pub(super) type ConfigurationIndex = HashMap<Key, Vec<(usize, usize)>>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Runner(Runner),
    Program(String),
    Variable(String),
    Package(String),
    /// One word of the name of something that has a value.
    Stem(String),
}
