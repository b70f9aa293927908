//! The flags that `holo probe demo` and `holo probe run` share.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use holo_probe::{Comparator, Transform};

use crate::flags::number_in;

/// What `demo` and `run` have in common.
#[derive(Args)]
pub(crate) struct Method {
    /// The similarity at which an output counts as unchanged
    #[arg(long, value_name = "X", default_value_t = 0.9, value_parser = number_in(0.0..=1.0))]
    threshold: f64,
    /// How vectors are compared
    #[arg(long, value_enum, default_value = "cosine")]
    comparator: Measure,
    /// How often each transform is applied to each input
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..))]
    repeats: u16,
    /// What every random draw is derived from
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Write each report there, as JSON and as a chart in SVG and PNG
    #[arg(long, value_name = "DIR")]
    pub(super) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    Cosine,
    #[value(name = "relative_l1", alias = "relative-l1")]
    RelativeL1,
}

impl Method {
    pub(super) fn probe<I>(
        &self,
        name: &str,
        transforms: Vec<Transform<I>>,
    ) -> holo_probe::Probe<I> {
        holo_probe::Probe::new(name, transforms)
            .threshold(self.threshold)
            .repeats(self.repeats.into())
            .seed(self.seed)
            .comparator(match self.comparator {
                Measure::Cosine => Comparator::Cosine,
                Measure::RelativeL1 => Comparator::RelativeL1,
            })
    }
}
