//! Compares models by where their signatures differ.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::output::{cosine, largest_magnitude};
use crate::{Signature, to_f64};

/// A centred signature no larger than this is only rounding error, and counts as zero.
const ROUNDING_ERROR: f64 = 1e-12;

/// How alike some models are, relative to one another.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The models, in the order given.
    pub model_names: Vec<String>,
    /// The threshold that they share.
    pub sim_threshold: f64,
    /// The transforms that had an effect in every report.
    pub transform_names: Vec<String>,
    /// For each model, its invariance under those transforms.
    pub signatures: Vec<Vec<f64>>,
    /// For each pair, the centred cosine. `None` where a model is exactly the average.
    pub similarity: Vec<Vec<Option<f64>>>,
}

/// Signatures that cannot be compared.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum CompareError {
    /// There are fewer than two.
    #[error("a comparison needs at least two reports")]
    TooFew,
    /// Invariance at one threshold says nothing about another.
    #[error("the reports have different thresholds: {0} and {1}")]
    Thresholds(f64, f64),
    /// They were probed with different transforms.
    #[error("no transform had an effect in every report")]
    NothingShared,
    /// The signature of this model is not one that a probe gives.
    #[error("the signature of {0:?} is not one value from 0 to 1 for each transform")]
    Malformed(String),
}

/// The cosine of each pair of signatures, once each transform's mean over the models is taken off.
///
/// Otherwise the transforms that every model ignores would make them all look alike. The result
/// therefore depends on which models are compared: two different models alone always give -1.
pub fn compare(models: &[Signature]) -> Result<Comparison, CompareError> {
    let [first, _, ..] = models else { return Err(CompareError::TooFew) };
    for model in models {
        if model.values.len() != model.transform_names.len()
            || model.values.len() != BTreeSet::from_iter(&model.transform_names).len()
            || !model.values.iter().all(|value| (0.0..=1.0).contains(value))
        {
            return Err(CompareError::Malformed(model.model_name.clone()));
        }
        if model.sim_threshold.total_cmp(&first.sim_threshold).is_ne() {
            return Err(CompareError::Thresholds(first.sim_threshold, model.sim_threshold));
        }
    }
    let mut shared = first.transform_names.clone();
    shared.retain(|name| models.iter().all(|model| model.get(name).is_some()));
    if shared.is_empty() {
        return Err(CompareError::NothingShared);
    }

    let values = |model: &Signature| shared.iter().filter_map(|name| model.get(name)).collect();
    let signatures: Vec<Vec<f64>> = models.iter().map(values).collect();
    let mean =
        |at: usize| signatures.iter().map(|values| values[at]).sum::<f64>() / to_f64(models.len());
    let centre = |values: &Vec<f64>| {
        let centred: Vec<_> =
            values.iter().enumerate().map(|(at, value)| value - mean(at)).collect();
        (largest_magnitude(&centred) > ROUNDING_ERROR).then_some(centred)
    };
    let centred: Vec<_> = signatures.iter().map(centre).collect();
    let row = |a: &Option<Vec<f64>>| {
        centred.iter().map(|b| cosine(a.as_ref()?, b.as_ref()?)).collect::<Vec<_>>()
    };
    Ok(Comparison {
        model_names: models.iter().map(|model| model.model_name.clone()).collect(),
        sim_threshold: first.sim_threshold,
        transform_names: shared,
        signatures,
        similarity: centred.iter().map(row).collect(),
    })
}
