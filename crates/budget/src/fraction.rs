//! A number from 0 to 1, checked once so that no decision has to handle NaN or other values.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// A number from 0 to 1, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Fraction(f64);

/// A number that is NaN, below 0 or above 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{0} is not a number from 0 to 1")]
pub struct OutOfRange(pub f64);

impl Fraction {
    /// Zero.
    pub const ZERO: Self = Self(0.0);
    /// One.
    pub const ONE: Self = Self(1.0);

    /// Refuses NaN, and anything below 0 or above 1.
    pub const fn new(value: f64) -> Result<Self, OutOfRange> {
        // `abs` turns -0 into 0, so that equal fractions are equal bits.
        if 0.0 <= value && value <= 1.0 { Ok(Self(value.abs())) } else { Err(OutOfRange(value)) }
    }

    /// `hundredths / 100`, capped at 1.
    pub const fn percent(hundredths: u8) -> Self {
        Self((hundredths as f64 / 100.0).min(1.0))
    }

    /// The number itself.
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The mean of `self` and `1 - other`.
    pub(crate) fn mean_with_complement(self, other: Self) -> Self {
        Self(0.5 * self.0 + 0.5 * (1.0 - other.0))
    }
}

impl TryFrom<f64> for Fraction {
    type Error = OutOfRange;

    fn try_from(value: f64) -> Result<Self, OutOfRange> {
        Self::new(value)
    }
}

impl Eq for Fraction {}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
