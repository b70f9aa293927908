//! A model's outputs, and how alike two of them are.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use serde::{Deserialize, Serialize};

/// A scalar's decision changes when it moves by more than this share of its size.
const SCALAR_TOLERANCE: f64 = 0.05;
/// A tolerance, so that rounding in a sum cannot make a trial miss a threshold of 1.
const ROUNDING: f64 = 1e-12;

/// What a model gives for one input. It reads from JSON in each shape that models commonly give.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum Output {
    /// Scores or an embedding. Its decision is the largest component, the first of equals. With
    /// only one component it is a scalar, as cosine would call any two of one sign the same.
    Vector(Vec<f64>),
    /// One number, compared by relative difference. Its decision changes beyond 5%.
    Scalar(f64),
    /// A label, compared for equality.
    Text(String),
    /// A classifier's scores, compared label by label as a vector. A label that is left out has 0.
    Scores(BTreeMap<String, f64>),
}

/// How two vectors are compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparator {
    /// The cosine of their angle, which ignores scale. A zero vector matches only another one.
    #[default]
    Cosine,
    /// `1 - Σ|a - b| / (Σ|a| + Σ|b|)`, for when scale and ratios matter.
    RelativeL1,
}

/// How alike two outputs are. Neither field implies the other.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Agreement {
    /// From -1 to 1. Identical outputs give 1.
    pub similarity: f64,
    /// Whether something that acts on the output would act differently.
    pub decision_changed: bool,
}

/// The part of an output that a decision is read from.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Readout {
    /// The index of a vector's largest component.
    Index(usize),
    /// The scalar.
    Scalar(f64),
    /// The string, or the label with the highest score.
    Text(String),
}

/// Outputs that cannot be compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum OutputError {
    /// NaN or an infinity.
    #[error("the model gave a number that is not finite")]
    NotFinite,
    /// A vector of no components.
    #[error("the model gave an empty vector")]
    Empty,
    /// Something that is none of the kinds of [`Output`].
    #[error("that is not a finite number, a vector of them, a string, or labels with scores")]
    Shape,
    /// One kind of output and then another.
    #[error("the model gave a {0} and then a {1}")]
    Kinds(&'static str, &'static str),
    /// A vector of one length and then of another.
    #[error("the model gave a vector of length {0} and then one of length {1}")]
    Lengths(usize, usize),
}

impl Output {
    /// The part of the output that a decision is read from.
    pub fn readout(&self) -> Readout {
        match self {
            Self::Vector(vector) if let [scalar] = vector[..] => Readout::Scalar(scalar),
            Self::Vector(vector) => Readout::Index(argmax(vector)),
            Self::Scalar(scalar) => Readout::Scalar(*scalar),
            Self::Text(text) => Readout::Text(text.clone()),
            Self::Scores(scores) => {
                let best = argmax(&scores.values().copied().collect::<Vec<_>>());
                Readout::Text(scores.keys().nth(best).cloned().unwrap_or_default())
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), OutputError> {
        match self {
            Self::Vector(vector) if vector.is_empty() => Err(OutputError::Empty),
            Self::Vector(values) if !values.iter().all(|x| x.is_finite()) => {
                Err(OutputError::NotFinite)
            }
            Self::Scalar(scalar) if !scalar.is_finite() => Err(OutputError::NotFinite),
            Self::Scores(scores) => Self::Vector(scores.values().copied().collect()).check(),
            _ => Ok(()),
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Vector(_) => "vector",
            Self::Scalar(_) => "scalar",
            Self::Text(_) => "string",
            Self::Scores(_) => "set of labels",
        }
    }
}

impl Agreement {
    /// Whether the trial counts as unchanged at `threshold`.
    pub fn reaches(self, threshold: f64) -> bool {
        self.similarity >= threshold - ROUNDING
    }

    pub(crate) fn shows_change(self) -> bool {
        self.decision_changed || !self.reaches(1.0)
    }
}

impl Comparator {
    /// How alike `a` and `b` are. The comparator matters only for vectors.
    pub fn compare(self, a: &Output, b: &Output) -> Result<Agreement, OutputError> {
        a.check().and(b.check())?;
        let (similarity, decision_changed) = match (a, b) {
            (Output::Vector(a), Output::Vector(b)) if a.len() != b.len() => {
                return Err(OutputError::Lengths(a.len(), b.len()));
            }
            _ if a == b => (1.0, false),
            (Output::Vector(a), Output::Vector(b)) if a.len() == 1 => {
                return self.compare(&a[0].into(), &b[0].into());
            }
            (Output::Vector(a), Output::Vector(b)) => {
                let similarity = match self {
                    Self::Cosine => cosine(a, b).unwrap_or(0.0),
                    Self::RelativeL1 => relative_l1(a, b),
                };
                (similarity, argmax(a) != argmax(b))
            }
            (&Output::Scalar(a), &Output::Scalar(b)) => {
                (relative_l1(&[a], &[b]), (a - b).abs() > SCALAR_TOLERANCE * a.abs().max(b.abs()))
            }
            (Output::Scores(scores_a), Output::Scores(scores_b)) => {
                let labels: BTreeSet<_> = scores_a.keys().chain(scores_b.keys()).collect();
                let aligned = |scores: &BTreeMap<String, f64>| {
                    let score = |&label| scores.get(label).copied().unwrap_or(0.0);
                    Output::Vector(labels.iter().map(score).collect())
                };
                let agreement = self.compare(&aligned(scores_a), &aligned(scores_b))?;
                (agreement.similarity, a.readout() != b.readout())
            }
            (Output::Text(_), Output::Text(_)) => (0.0, true),
            _ => return Err(OutputError::Kinds(a.kind(), b.kind())),
        };
        Ok(Agreement { similarity, decision_changed })
    }
}

impl From<Vec<f64>> for Output {
    fn from(vector: Vec<f64>) -> Self {
        Self::Vector(vector)
    }
}

impl From<f64> for Output {
    fn from(scalar: f64) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// The cosine similarity, or `None` if either vector is zero.
pub(crate) fn cosine(a: &[f64], b: &[f64]) -> Option<f64> {
    // Scaled first, so that no square overflows or vanishes.
    let (scale_a, scale_b) = (largest_magnitude(a), largest_magnitude(b));
    let (mut dot, mut norm_a, mut norm_b) = (0.0, 0.0, 0.0);
    for (a, b) in zip(a, b).map(|(a, b)| (a / scale_a, b / scale_b)) {
        (dot, norm_a, norm_b) = (dot + a * b, norm_a + a * a, norm_b + b * b);
    }
    (scale_a > 0.0 && scale_b > 0.0).then(|| (dot / f64::sqrt(norm_a * norm_b)).clamp(-1.0, 1.0))
}

pub(crate) fn largest_magnitude(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |largest, x| x.abs().max(largest))
}

/// The relative L1 similarity. The vectors must not both be zero.
fn relative_l1(a: &[f64], b: &[f64]) -> f64 {
    let scale = largest_magnitude(a).max(largest_magnitude(b));
    let pairs = || zip(a, b).map(|(a, b)| (a / scale, b / scale));
    let distance: f64 = pairs().map(|(a, b)| (a - b).abs()).sum();
    1.0 - distance / pairs().map(|(a, b)| a.abs() + b.abs()).sum::<f64>()
}

fn argmax(vector: &[f64]) -> usize {
    (1..vector.len()).fold(0, |best, at| if vector[at] > vector[best] { at } else { best })
}

#[cfg(test)]
mod tests {
    use super::Comparator::{Cosine, RelativeL1};
    use super::*;

    #[track_caller]
    fn check<T: Into<Output>>(by: Comparator, a: T, b: T, similarity: f64, changed: bool) {
        let found = by.compare(&a.into(), &b.into()).unwrap();
        assert!((found.similarity - similarity).abs() < 1e-4, "{found:?}");
        assert_eq!(found.decision_changed, changed);
    }

    #[test]
    fn similarity_and_decision_are_independent() {
        check(Cosine, vec![0.51, 0.49], vec![0.49, 0.51], 0.9992, true);
        check(Cosine, vec![1.0, 0.0], vec![0.55, 0.45], 0.7740, false);
    }

    #[test]
    fn only_relative_l1_sees_scale() {
        check(Cosine, vec![1.0, 2.0], vec![3.0, 6.0], 1.0, false);
        check(RelativeL1, vec![1.0, 2.0], vec![3.0, 6.0], 0.5, false);
    }

    #[test]
    fn zeros_ties_and_extremes() {
        for by in [Cosine, RelativeL1] {
            check(by, vec![0.0, 0.0], vec![0.0, -0.0], 1.0, false);
            check(by, vec![0.0, 0.0], vec![0.0, 1.0], 0.0, true);
        }
        check(Cosine, vec![1.0, 1.0], vec![1.0, 0.0], 0.5_f64.sqrt(), false);
        check(Cosine, vec![1e300, 2e300], vec![1e-300, 2e-300], 1.0, false);
        check(Cosine, f64::MAX, f64::MIN, 0.0, true);
    }

    #[test]
    fn a_scalar_decides_within_a_tolerance_and_a_string_exactly() {
        check(Cosine, 100.0, 96.0, 0.9796, false);
        check(Cosine, 100.0, 94.0, 0.9691, true);
        check(Cosine, vec![100.0], vec![94.0], 0.9691, true);
        check(Cosine, 0.0, 0.0, 1.0, false);
        check(Cosine, "yes".to_owned(), "yes".to_owned(), 1.0, false);
        check(Cosine, "yes".to_owned(), "Yes".to_owned(), 0.0, true);
    }

    #[test]
    fn what_cannot_be_compared_is_named() {
        let error = |b: Output| Cosine.compare(&vec![1.0].into(), &b).unwrap_err();
        assert_eq!(error(vec![f64::NAN].into()), OutputError::NotFinite);
        assert_eq!(error(f64::INFINITY.into()), OutputError::NotFinite);
        assert_eq!(error(vec![].into()), OutputError::Empty);
        assert_eq!(error(vec![1.0, 0.0].into()), OutputError::Lengths(1, 2));
        assert_eq!(error(1.0.into()), OutputError::Kinds("vector", "scalar"));
    }
}
