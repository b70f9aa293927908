//! The working state in a handoff: the items that its targets require, directly or in turn.

use std::collections::{BTreeMap, BTreeSet};

use holo_identity::Digest;
use serde::Deserialize;

use super::sealed::fields;
use super::{Distinct, Document, DocumentError, NonBlank, Sealed};
use crate::json::{self, Object};

/// These words are part of what holosim hashes.
const NOTICE: &str = "Reconstructed state carries exact reachable items from an explicit \
    dependency path only. It does not infer truth, memory, acceptance, or authority.";

/// The inputs of a `holo_reconstructed_state`.
///
/// Read alone, it is rebuilt from the items that it carries, which shows only that it agrees with
/// itself. [`State::again_from`] ties it to the items that it was made from.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub(super) struct State {
    reference: NonBlank,
    target_ids: Distinct,
    /// It seals a document that the handoff does not hold, so only its form can be checked.
    path_hash: Digest,
    #[serde(rename = "carried_items")]
    items: Items,
}

/// Objects that each have an `id` of their own, in the order given.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Object>")]
pub(super) struct Items(Vec<Item>);

#[derive(Debug, Clone, PartialEq, Deserialize)]
struct Item {
    id: NonBlank,
    #[serde(default)]
    requires: Vec<NonBlank>,
    /// All its fields, those two included.
    #[serde(skip)]
    whole: Object,
}

/// What following `requires` from the targets comes to, sorted by id.
#[derive(Default)]
pub(super) struct Reach<'a> {
    found: BTreeMap<&'a str, &'a Object>,
    missing: BTreeSet<&'a str>,
}

impl State {
    /// The state that the same targets have among `items`.
    pub(super) fn again_from(&self, items: &Items) -> Result<Sealed<Self>, DocumentError> {
        Sealed::new(Self { items: items.clone(), ..self.clone() })
    }

    pub(super) fn reach(&self) -> Reach<'_> {
        let by_id: BTreeMap<&str, &Item> =
            self.items.0.iter().map(|item| (&*item.id, item)).collect();
        let mut reach = Reach::default();
        let mut wanted: Vec<&NonBlank> = self.target_ids.iter().collect();
        while let Some(id) = wanted.pop() {
            let Some(item) = by_id.get(&**id) else {
                reach.missing.insert(id);
                continue;
            };
            // Items may require each other, so each is followed once.
            if reach.found.insert(id, &item.whole).is_none() {
                wanted.extend(&item.requires);
            }
        }
        reach
    }
}

impl Reach<'_> {
    pub(super) fn ids(&self) -> Vec<&str> {
        self.found.keys().copied().collect()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.missing.is_empty()
    }
}

impl Items {
    /// Each as it was written.
    pub(super) fn objects(&self) -> Vec<&Object> {
        self.0.iter().map(|item| &item.whole).collect()
    }
}

impl TryFrom<Vec<Object>> for Items {
    type Error = String;

    fn try_from(objects: Vec<Object>) -> Result<Self, String> {
        let read = |(index, whole): (usize, Object)| match json::from_value(&whole.clone().into()) {
            Ok(item) => Ok(Item { whole, ..item }),
            Err(error) => Err(format!("[{index}]: {error}")),
        };
        let items: Vec<_> = objects.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
        let ids: Vec<_> = items.iter().map(|item| item.id.clone()).collect();
        Distinct::try_from(ids).map_err(|repeat| format!("the id {repeat}"))?;
        Ok(Self(items))
    }
}

impl Document for State {
    const TYPE: &'static str = "holo_reconstructed_state";
    const SEAL: &'static str = "state_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let reach = self.reach();
        Ok(fields! {
            "reference": self.reference,
            "target_ids": self.target_ids,
            "path_hash": self.path_hash,
            "reachable_ids": reach.ids(),
            "missing_ids": reach.missing,
            "carried_items": reach.found.values().collect::<Vec<_>>(),
            "status": if reach.is_complete() { "COMPLETE" } else { "INCOMPLETE" },
            "accepted": false,
            "write_authority": "NONE",
            "interpretation_notice": NOTICE,
        })
    }
}
