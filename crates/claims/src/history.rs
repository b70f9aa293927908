//! A history: all the events under one root, which is a claim, a question or a handoff.

use std::collections::BTreeMap;

use holo_chain::EntryId;
use holo_receipts::{Content, Kind};

use crate::{Clearance, Event};

/// The events under one root, earliest first. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct History {
    root: EntryId,
    events: Vec<Event>,
}

impl History {
    /// Sorts events, in any order and with any repeats, into their histories, by ascending root.
    pub fn group(events: impl IntoIterator<Item = Event>) -> Vec<Self> {
        let mut by_root: BTreeMap<EntryId, Vec<Event>> = BTreeMap::new();
        let mut add = |root, event| {
            // Most claims are a single event; the default first allocation would hold four.
            by_root.entry(root).or_insert_with(|| Vec::with_capacity(1)).push(event);
        };
        for event in events {
            for &root in &event.roots()[1..] {
                add(root, event.clone());
            }
            add(event.roots()[0], event);
        }
        by_root.into_iter().map(|(root, events)| Self::new(root, events)).collect()
    }

    fn new(root: EntryId, mut events: Vec<Event>) -> Self {
        events.sort_by_key(Event::order);
        events.dedup_by_key(|event| event.id);
        // An erasure hides the text at once, also while the bodies are still on disk.
        if events.iter().any(|event| event.is(Kind::Erasure)) {
            for event in events.iter_mut().filter(|event| !event.is(Kind::Erasure)) {
                event.content = Content::Stripped;
            }
        }
        Self { root, events }
    }

    /// The id of its first entry.
    pub fn root(&self) -> EntryId {
        self.root
    }

    /// Its events, earliest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The event with this id.
    pub fn event(&self, id: EntryId) -> Option<&Event> {
        self.events.iter().find(|event| event.id == id)
    }

    /// Sets the clearance of each event, in order.
    pub fn set_clearances(&mut self, clearances: impl IntoIterator<Item = Clearance>) {
        for (event, clearance) in self.events.iter_mut().zip(clearances) {
            event.clearance = clearance;
        }
    }

    /// The latest event of this kind.
    pub fn latest(&self, kind: Kind) -> Option<&Event> {
        self.events.iter().rfind(|event| event.is(kind))
    }
}
