//! The three metrics of a transform, with their confidence intervals.
//!
//! Repeats on one input are not independent, so the sample size of an interval counts inputs.

use serde::Serialize;

use crate::{Agreement, to_f64};

/// A transform is in the group when its invariance reaches this, whatever the threshold.
pub const GROUP_SHARE: f64 = 0.9;
/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.96;

/// The metrics of one transform, over the trials in which it changed the input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Metrics {
    /// Their average similarity.
    pub mean_similarity: f64,
    /// The share whose similarity reaches the threshold.
    pub invariance: f64,
    /// The share whose decision changed.
    pub decision_change: f64,
    /// Student's interval, clustered by input. One input gives none.
    pub mean_similarity_ci: Option<Interval>,
    /// Wilson's interval, with the inputs as its sample size.
    pub invariance_ci: Interval,
    /// Wilson's interval for `decision_change`.
    pub decision_change_ci: Interval,
}

/// A 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Metrics {
    /// Computes the metrics from each input's effective trials. `None` if there are none.
    pub(crate) fn of(inputs: &[Vec<Agreement>], threshold: f64) -> Option<Self> {
        let inputs: Vec<_> = inputs.iter().filter(|trials| !trials.is_empty()).collect();
        if inputs.is_empty() {
            return None;
        }
        let trials = || inputs.iter().copied().flatten();
        let total = to_f64(trials().count());
        let mean_similarity = trials().map(|trial| trial.similarity).sum::<f64>() / total;
        let steady = trials().filter(|trial| trial.reaches(threshold));
        let invariance = to_f64(steady.count()) / total;
        let decision_change =
            to_f64(trials().filter(|trial| trial.decision_changed).count()) / total;
        // Kish's sample size: the number of inputs, or less if some have more trials than others.
        let size =
            total * total / inputs.iter().map(|trials| to_f64(trials.len()).powi(2)).sum::<f64>();
        Some(Self {
            mean_similarity,
            invariance,
            decision_change,
            mean_similarity_ci: student(&inputs, mean_similarity, total),
            invariance_ci: wilson(invariance, size),
            decision_change_ci: wilson(decision_change, size),
        })
    }
}

fn wilson(share: f64, size: f64) -> Interval {
    let pull = Z * Z / size;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half_width = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    let high = if share < 1.0 { centre + half_width } else { 1.0 };
    Interval { low: if share > 0.0 { centre - half_width } else { 0.0 }, high }
}

fn student(inputs: &[&Vec<Agreement>], mean: f64, total: f64) -> Option<Interval> {
    let count = to_f64(inputs.len());
    let quantile = match inputs.len() {
        0 | 1 => return None,
        2 => 12.71,
        3 => 4.31,
        // Within 1% of the table from here on.
        _ => Z + 2.45 / (count - 2.0),
    };
    let residual =
        |trials: &[Agreement]| trials.iter().map(|trial| trial.similarity - mean).sum::<f64>();
    let squares: f64 = inputs.iter().map(|trials| residual(trials).powi(2)).sum();
    let half_width = quantile * (squares * count / (count - 1.0)).sqrt() / total;
    Some(Interval { low: (mean - half_width).max(-1.0), high: (mean + half_width).min(1.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn metrics(similarities: &[f64], copies: usize) -> Metrics {
        let trials = |&similarity| vec![Agreement { similarity, decision_changed: false }; copies];
        Metrics::of(&similarities.iter().map(trials).collect::<Vec<_>>(), 0.9).unwrap()
    }

    #[track_caller]
    fn check(found: Interval, low: f64, high: f64) {
        assert!((found.low - low).abs() < 1e-3 && (found.high - high).abs() < 1e-3, "{found:?}");
    }

    #[test]
    fn intervals_match_the_textbook_and_copies_do_not_narrow_them() {
        for copies in [1, 50] {
            let found = metrics(&[0.5, 0.6, 0.7, 0.8, 0.9], copies);
            check(found.invariance_ci, 0.0362, 0.6245);
            check(found.decision_change_ci, 0.0, 0.4345);
            check(found.mean_similarity_ci.unwrap(), 0.5037, 0.8963);
        }
        check(metrics(&[1.0; 15], 3).invariance_ci, 0.7961, 1.0);
        assert_eq!(metrics(&[1.0], 3).mean_similarity_ci, None);
    }
}
