//! A conversation's file: a header, and then one turn to a line, so that erasure can cut it short.

use std::collections::BTreeSet;

use holo_ledger::EntryId;
use holo_store::{Snapshot, Tag};
use serde::{Deserialize, Serialize};

use super::turn::{SavedSource, Turn};

/// How many turns are kept.
const RETAINED: usize = 50;

#[derive(Default)]
pub(super) struct Transcript {
    header: Header,
    pub(super) turns: Vec<Turn<SavedSource>>,
}

/// What is left of the turns that were too old to keep. Later ones may still repeat them.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    /// The claims that they were given.
    claims: BTreeSet<EntryId>,
    format: Format,
    /// Whether one of those is a private note.
    private: bool,
}

#[derive(Default, Serialize, Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "holo-conversation/1")]
    One,
}

impl Transcript {
    pub(super) fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut lines = serde_json::Deserializer::from_slice(bytes);
        let header = Header::deserialize(&mut lines)?;
        Ok(Self { header, turns: lines.into_iter().collect::<Result<_, _>>()? })
    }

    pub(super) fn to_lines(&self) -> Vec<u8> {
        let turns = self.turns.iter().map(line);
        [line(&self.header)].into_iter().chain(turns).flatten().collect()
    }

    pub(super) fn push(&mut self, turn: Turn<SavedSource>) {
        self.turns.push(turn);
        let dropped = self.turns.drain(..self.turns.len().saturating_sub(RETAINED));
        for seen in dropped.flat_map(|turn| turn.sources) {
            self.header.claims.insert(seen.claim);
            self.header.private |= seen.private;
        }
    }

    /// Whether the model was ever given a private note.
    pub(super) fn is_private(&self) -> bool {
        self.header.private
            || self.turns.iter().flat_map(|turn| &turn.sources).any(|seen| seen.private)
    }

    /// Ends before the first turn that was given a claim that is now erased.
    pub(super) fn hide_erased(&mut self, snapshot: &Snapshot) -> Result<(), holo_store::Error> {
        for &claim in &self.header.claims {
            if snapshot.has(Tag::Erased(claim))? {
                *self = Self::default();
                return Ok(());
            }
        }
        for (at, turn) in self.turns.iter().enumerate() {
            for seen in &turn.sources {
                if snapshot.has(Tag::Erased(seen.claim))? {
                    self.turns.truncate(at);
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a transcript has only string keys");
    line.push(b'\n');
    line
}
