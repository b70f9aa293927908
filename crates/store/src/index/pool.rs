//! Keeps the index open between the operations of a long-lived process, such as a server.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use super::Index;

/// Holds the open index between operations.
#[derive(Clone, Default)]
pub(crate) struct IndexPool(Arc<Mutex<Option<Index>>>);

/// An index in use, which goes back to its pool when dropped.
pub(crate) struct PooledIndex {
    /// Present until the drop.
    index: Option<Index>,
    pool: IndexPool,
}

impl IndexPool {
    /// The waiting index, if its file is still the sealed one that it opened.
    pub(crate) fn take(&self) -> Option<Index> {
        self.swap(None).filter(Index::is_reusable)
    }

    pub(crate) fn lend(&self, index: Index) -> PooledIndex {
        index.start_reading();
        PooledIndex { index: Some(index), pool: self.clone() }
    }

    fn swap(&self, index: Option<Index>) -> Option<Index> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), index)
    }
}

impl Deref for PooledIndex {
    type Target = Index;

    fn deref(&self) -> &Index {
        self.index.as_ref().expect("it is only taken on drop")
    }
}

impl DerefMut for PooledIndex {
    fn deref_mut(&mut self) -> &mut Index {
        self.index.as_mut().expect("it is only taken on drop")
    }
}

impl Drop for PooledIndex {
    fn drop(&mut self) {
        self.stop_reading();
        // Elsewhere an open file would keep other processes from replacing it.
        self.pool.swap(self.index.take().filter(|index| cfg!(unix) && index.is_reusable()));
    }
}
