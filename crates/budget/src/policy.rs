//! A policy: the thresholds and names of a pack, as plain data that can be read from a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Fraction, OutOfRange};

/// Every threshold that the decisions use. [`Pack::new`](crate::Pack::new) checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// The bar when nothing is spent.
    pub base: f64,
    /// The admissions in one window that raise the bar to `cap`. Only `hard_cap` is a strict limit.
    pub budget: u32,
    /// The bar when a ceiling is spent.
    pub cap: f64,
    /// Kinds of change that show convergence.
    pub cosmetic: Vec<String>,
    /// The highest of `levels` that an item gets.
    pub effort_ceiling: String,
    /// The most admissions under one root in one window, whatever their stakes.
    pub hard_cap: Option<u32>,
    /// Stakes from here up bypass the bar.
    pub high_stakes: f64,
    /// A model at least this confident handles the item alone.
    pub judgment_threshold: f64,
    /// The levels of effort, cheapest first.
    pub levels: Vec<String>,
    /// Options beyond this many, or beyond four, are dropped.
    pub max_options: usize,
    /// How often [`Pack::retry`](crate::Pack::retry) tries again.
    pub max_retries: u32,
    /// Options are padded to this many, within two to four.
    pub min_options: usize,
    /// The model for each level. A level without one keeps the router's.
    pub models: BTreeMap<String, String>,
    /// With `version`, the tag on outcomes.
    pub name: String,
    /// Denies an item whose id was admitted before.
    pub once: Option<Once>,
    /// The answers that an ask offers.
    pub options: Vec<String>,
    /// The index of the recommended option.
    pub recommended: usize,
    /// Lower ceilings, by exact path.
    pub scopes: BTreeMap<String, Allocation>,
    /// Kinds of change that show progress. They win over `cosmetic`.
    pub substantive: Vec<String>,
    /// Kinds of change that are ignored. They win over both other lists.
    pub transient: Vec<String>,
    /// With `name`, the tag on outcomes.
    pub version: String,
}

/// A scope's own ceiling: `weight * ceiling`, rounded half up, within 1 and the budget.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allocation {
    /// The ceiling before weighting. Defaults to the budget.
    pub ceiling: Option<u32>,
    /// Multiplies this ceiling only. Weights are not compared between sibling scopes.
    pub weight: f64,
}

/// How long an admitted item may not interrupt again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Once {
    /// Until the window [rolls over](crate::State::roll_over).
    PerWindow,
    /// Until the caller [forgets](crate::State::forget) it.
    Ever,
}

/// Why a policy was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// The named threshold is out of range.
    #[error("{0}: {1}")]
    Threshold(&'static str, OutOfRange),
    /// The bar would fall as spend grows.
    #[error("cap is below base")]
    CapBelowBase,
    /// The named count is zero.
    #[error("{0} must be at least 1")]
    Zero(&'static str),
    /// The effort ceiling is not a level.
    #[error("effort_ceiling {0:?} is not one of levels")]
    UnknownCeiling(String),
    /// This scope's weight is zero, negative or not finite.
    #[error("the weight of scope {0:?} must be a finite number above 0")]
    Weight(String),
    /// This scope's ceiling is zero.
    #[error("the ceiling of scope {0:?} must be at least 1")]
    Ceiling(String),
}

impl Policy {
    /// The policy of the [naive pack](crate::Pack::naive).
    pub fn naive() -> Self {
        Self {
            budget: 3,
            models: models(["naive-small", "naive-mid", "naive-large"]),
            name: "naive".into(),
            options: names(["Proceed", "Hold", "Defer"]),
            ..Self::default()
        }
    }

    /// The place of the level `name`, cheapest first.
    pub(crate) fn level(&self, name: &str) -> Option<usize> {
        self.levels.iter().position(|level| level == name)
    }

    pub(crate) fn check(&self) -> Result<(), PolicyError> {
        for (name, value) in [
            ("base", self.base),
            ("cap", self.cap),
            ("high_stakes", self.high_stakes),
            ("judgment_threshold", self.judgment_threshold),
        ] {
            Fraction::new(value).map_err(|error| PolicyError::Threshold(name, error))?;
        }
        if self.cap < self.base {
            return Err(PolicyError::CapBelowBase);
        }
        if self.budget == 0 {
            return Err(PolicyError::Zero("budget"));
        }
        if self.hard_cap == Some(0) {
            return Err(PolicyError::Zero("hard_cap"));
        }
        for (path, Allocation { ceiling, weight }) in &self.scopes {
            if !(weight.is_finite() && *weight > 0.0) {
                return Err(PolicyError::Weight(path.clone()));
            }
            if *ceiling == Some(0) {
                return Err(PolicyError::Ceiling(path.clone()));
            }
        }
        Ok(())
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            base: 0.5,
            budget: 5,
            cap: 0.95,
            cosmetic: names(["cosmetic", "polish"]),
            effort_ceiling: "high".into(),
            hard_cap: None,
            high_stakes: 0.9,
            judgment_threshold: 0.6,
            levels: names(LEVELS),
            max_options: 4,
            max_retries: 2,
            min_options: 2,
            models: models(["small", "mid", "large"]),
            name: "default".into(),
            once: None,
            options: names(["Proceed", "Hold"]),
            recommended: 0,
            scopes: BTreeMap::new(),
            substantive: names(["substantive"]),
            transient: names(["transient_failure"]),
            version: "1".into(),
        }
    }
}

impl Default for Allocation {
    fn default() -> Self {
        Self { ceiling: None, weight: 1.0 }
    }
}

const LEVELS: [&str; 3] = ["low", "medium", "high"];

fn names<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}

fn models(by_level: [&str; 3]) -> BTreeMap<String, String> {
    names(LEVELS).into_iter().zip(names(by_level)).collect()
}
