//! Splits lists into pages, so that a reply is small however large the ledger is.

use serde::Serialize;

/// How many items a page has.
pub(crate) const SIZE: usize = 30;
/// How many to ask for: one more shows whether another page follows, without counting them all.
pub(crate) const WITH_LOOKAHEAD: usize = SIZE + 1;

#[derive(Debug, Serialize)]
pub(crate) struct Page<T> {
    pub(crate) items: Vec<T>,
    pub(crate) more: bool,
}

impl<T> Page<T> {
    /// The first page of `items`.
    pub(crate) fn of(items: impl IntoIterator<Item = T>) -> Self {
        let mut rest = items.into_iter();
        Self { items: rest.by_ref().take(SIZE).collect(), more: rest.next().is_some() }
    }
}

/// How many items come before page `number`, counted from 0.
pub(crate) fn offset(number: u16) -> usize {
    usize::from(number) * SIZE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_page_promises_more_only_if_there_is() {
        let (full, over) = (Page::of(0..SIZE), Page::of(0..WITH_LOOKAHEAD));
        assert_eq!((full.items.len(), full.more), (SIZE, false));
        assert_eq!((over.items.len(), over.more), (SIZE, true));
    }
}
