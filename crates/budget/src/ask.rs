//! A question for a person, with a few options and one recommendation.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::outcome::owned;
use crate::{Fraction, Item, Pack, Policy};

// Fewer is no choice, and more cannot be answered at a glance.
const FEWEST_OPTIONS: usize = 2;
const MOST_OPTIONS: usize = 4;

/// A question for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask<'a> {
    /// What the bar is compared with: [`Item::ask_confidence`].
    pub confidence: Fraction,
    /// The item's id.
    pub id: Cow<'a, str>,
    /// How sure the model was.
    pub model_confidence: Fraction,
    /// Two to four, one of them recommended.
    pub options: Cow<'a, Options>,
    /// The item's payload.
    pub payload: Cow<'a, str>,
    /// The item's source.
    pub source: Cow<'a, str>,
    /// The item's stakes.
    pub stakes: Fraction,
}

/// The answers on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The text of each option.
    pub labels: Vec<String>,
    /// An index into `labels`.
    pub recommended: usize,
}

impl<'a> Ask<'a> {
    pub(crate) fn about(item: &'a Item, pack: &'a Pack) -> Self {
        Self {
            confidence: item.ask_confidence(),
            id: Cow::from(&item.id),
            model_confidence: item.model_confidence,
            options: pack.options_for(item),
            payload: Cow::from(&item.payload),
            source: Cow::from(&item.source),
            stakes: item.stakes,
        }
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Ask<'static> {
        Ask {
            confidence: self.confidence,
            id: owned(self.id),
            model_confidence: self.model_confidence,
            options: owned(self.options),
            payload: owned(self.payload),
            source: owned(self.source),
            stakes: self.stakes,
        }
    }
}

impl Options {
    /// Truncates or pads the options to the number that `policy` allows.
    pub(crate) fn fitted(self, policy: &Policy) -> Self {
        let mut labels = self.labels;
        labels.truncate(policy.max_options.min(MOST_OPTIONS));
        let missing = labels.len() + 1..=policy.min_options.clamp(FEWEST_OPTIONS, MOST_OPTIONS);
        labels.extend(missing.map(|position| format!("Option {position}")));
        Self { recommended: self.recommended.min(labels.len() - 1), labels }
    }
}
