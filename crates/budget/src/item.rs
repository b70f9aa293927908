//! An item: one piece of work for the kernel to evaluate.

use serde::{Deserialize, Serialize};

use crate::Fraction;

/// Extra data for a pack's rules or a router. The kernel itself never reads it.
pub type Meta = serde_json::Map<String, serde_json::Value>;

/// One piece of work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// The kinds of change made to it so far, oldest first.
    #[serde(default)]
    pub changes: Vec<String>,
    /// Its name in outcomes. A later ask with the same id counts as a repeat.
    pub id: String,
    /// For the pack's rules and the router.
    #[serde(default)]
    pub meta: Meta,
    /// How sure the model is that it can settle this alone.
    #[serde(default = "certain")]
    pub model_confidence: Fraction,
    /// What a person would be asked about.
    pub payload: String,
    /// Where it came from. Exclusions name sources.
    #[serde(default = "unknown")]
    pub source: String,
    /// How much it matters.
    #[serde(default)]
    pub stakes: Fraction,
}

/// An item after [Stage 0](crate::Pack::stage).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StagedItem<'a> {
    /// The item, untouched.
    pub item: &'a Item,
    /// Whether the pack's trigger fired. This is only reported: no decision reads it.
    pub trigger_fired: bool,
}

impl Item {
    /// An item from an unknown source, with no stakes, that the model is sure of.
    pub fn new(id: impl Into<String>, payload: impl Into<String>) -> Self {
        Self {
            changes: Vec::new(),
            id: id.into(),
            meta: Meta::new(),
            model_confidence: certain(),
            payload: payload.into(),
            source: unknown(),
            stakes: Fraction::ZERO,
        }
    }

    /// How much it needs a person: the mean of its stakes and `1 - model_confidence`.
    ///
    /// The bar rises with each admission, so sort a batch by this, greatest first.
    pub fn ask_confidence(&self) -> Fraction {
        self.stakes.mean_with_complement(self.model_confidence)
    }

    /// Whether `meta` has `true` under `key`.
    pub fn flag(&self, key: &str) -> bool {
        self.meta.get(key).is_some_and(|value| *value == true)
    }
}

pub(crate) fn certain() -> Fraction {
    Fraction::ONE
}

fn unknown() -> String {
    "unknown".into()
}
