//! The part of a ledger that one entry had seen: itself and everything it links to, at any remove.

use crate::error::Result;
use crate::index::{Index, Row};

/// What an entry had seen of each segment is a prefix of it, so one row number a segment says all.
#[derive(Debug)]
pub(crate) struct Horizon {
    pub(crate) at: Row,
    reached: Vec<i64>,
}

impl Horizon {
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

    /// How many shared entries lie outside it.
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
