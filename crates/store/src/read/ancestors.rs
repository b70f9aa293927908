//! The ancestors of an entry: itself and everything that it links to, directly or not.

use crate::error::Result;
use crate::index::{Index, Row};

/// An entry's ancestors in each segment are a prefix of it, so one row number for each segment
/// describes them all.
#[derive(Debug)]
pub(crate) struct Ancestors {
    pub(crate) at: Row,
    reached: Vec<i64>,
}

impl Ancestors {
    pub(crate) fn of(index: &Index, at: Row) -> Result<Self> {
        let mut reached = vec![0; index.segments().len()];
        let mut frontier = vec![at];
        while let Some(row) = frontier.pop() {
            if row.n > reached[row.segment] {
                frontier.extend(index.links(row.segment, reached[row.segment] + 1..=row.n)?);
                reached[row.segment] = row.n;
            }
        }
        Ok(Self { at, reached })
    }

    pub(crate) fn contains(&self, row: &Row) -> bool {
        self.reached.get(row.segment).is_some_and(|&reached| row.n <= reached)
    }

    /// How many shared entries are not among them.
    pub(crate) fn beyond(&self, index: &Index) -> Result<u64> {
        let segments = index.segments().iter().zip(&self.reached).enumerate();
        let shared = segments.filter(|(_, (segment, _))| !segment.is_private());
        let unseen = shared.map(|(id, (segment, &reached))| match reached {
            0 => Ok(segment.lines),
            _ => index.count_after(id, reached),
        });
        unseen.sum()
    }
}
