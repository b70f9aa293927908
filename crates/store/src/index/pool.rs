//! Keeps the index open between the operations of a long-lived process, such as a server.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use super::Index;

/// Where an index waits between operations.
#[derive(Clone, Default)]
pub(crate) struct Shelf(Arc<Mutex<Option<Index>>>);

/// An index in use, which goes back to its shelf when dropped.
pub(crate) struct Lease {
    /// Present until the drop.
    index: Option<Index>,
    shelf: Shelf,
}

impl Shelf {
    /// The waiting index, if its file is still the sealed one that it opened.
    pub(crate) fn take(&self) -> Option<Index> {
        self.swap(None).filter(Index::is_reusable)
    }

    pub(crate) fn lend(&self, index: Index) -> Lease {
        index.start_reading();
        Lease { index: Some(index), shelf: self.clone() }
    }

    fn swap(&self, index: Option<Index>) -> Option<Index> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), index)
    }
}

impl Deref for Lease {
    type Target = Index;

    fn deref(&self) -> &Index {
        self.index.as_ref().expect("it is only taken on drop")
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Index {
        self.index.as_mut().expect("it is only taken on drop")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.stop_reading();
        // Elsewhere an open file would keep other processes from replacing it.
        self.shelf.swap(self.index.take().filter(|index| cfg!(unix) && index.is_reusable()));
    }
}
