//! [`Probe`]: the transforms and settings with which a model is measured.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Comparator, Error, Failed, Model, Report, Transform, runner};

/// What to try on a model, and how to judge its outputs.
pub struct Probe<I> {
    pub(crate) name: String,
    pub(crate) transforms: Vec<Transform<I>>,
    pub(crate) threshold: f64,
    pub(crate) comparator: Comparator,
    pub(crate) repeats: usize,
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
    pub(crate) deterministic: bool,
    pub(crate) progress: Box<dyn Fn(Progress) + Send + Sync>,
}

/// How far a probe has come. A step is one input under one transform.
#[derive(Debug, Clone, Copy)]
pub struct Progress<'a> {
    /// The transform under way, or `baseline`.
    pub stage: &'a str,
    /// Steps finished.
    pub done: usize,
    /// Steps in all. It grows if the model turns out to be noisy.
    pub total: usize,
}

impl<I> Probe<I> {
    /// A probe of the model called `name`.
    pub fn new(name: impl Into<String>, transforms: Vec<Transform<I>>) -> Self {
        Self {
            name: name.into(),
            transforms,
            threshold: 0.9,
            comparator: Comparator::default(),
            repeats: 3,
            seed: 0,
            jobs: 1,
            deterministic: false,
            progress: Box::new(|_| ()),
        }
    }

    /// Adds a transform, which leaves the results of the others as they were.
    pub fn transform(mut self, transform: Transform<I>) -> Self {
        self.transforms.push(transform);
        self
    }

    /// The similarity at which a trial counts as unchanged; 0.9 unless set.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// How vectors are compared; by cosine unless set.
    pub fn comparator(self, comparator: Comparator) -> Self {
        Self { comparator, ..self }
    }

    /// How often each transform is applied to each input; 3 unless set.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// The seed that every random draw is derived from; 0 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many calls may be under way at once; 1 unless set. The report does not depend on it.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Takes the model to be deterministic, and so calls it once for each original input.
    ///
    /// Otherwise each input is sent again to find out, which gives the report's baseline.
    pub fn deterministic(self, deterministic: bool) -> Self {
        Self { deterministic, ..self }
    }

    /// Calls `progress` after each step, from any thread.
    pub fn on_progress(self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Probes `model`. The first call that fails ends it, and the error holds what was measured.
    pub fn run<M: Model<I>>(&self, model: &M, inputs: &[I]) -> Result<Report, Failed<M::Error>>
    where
        I: PartialEq + Serialize + Sync,
    {
        self.check(inputs).map_err(|error| Failed { error, partial: None })?;
        runner::run(self, model, inputs)
    }

    fn check<E>(&self, inputs: &[I]) -> Result<(), Error<E>> {
        let mut names = BTreeSet::new();
        match self.transforms.iter().find(|transform| !names.insert(transform.name())) {
            Some(repeated) => Err(Error::RepeatedTransform(repeated.name().into())),
            None if inputs.is_empty() => Err(Error::NoInputs),
            None if self.repeats == 0 => Err(Error::NoRepeats),
            None if !(0.0..=1.0).contains(&self.threshold) => Err(Error::Threshold(self.threshold)),
            None => Ok(()),
        }
    }
}
