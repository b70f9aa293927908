//! Runs the trials: first each input against itself, then each transform.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde_json::Value;

use crate::seed::Seed;
use crate::workers::until_failure;
use crate::{
    Agreement, Error, Example, Failed, Metrics, Model, Output, Probe, Progress, Report, Signature,
    Stopped, Transform, TransformResult,
};

const BASELINE: &str = "baseline";
/// The fewest repeat calls, over all inputs, in which a model must agree to count as deterministic.
const MIN_REPEAT_CALLS: usize = 10;
/// How many examples a result keeps.
const MAX_EXAMPLES: usize = 3;

pub(crate) fn run<I: PartialEq + Serialize + Sync, M: Model<I>>(
    probe: &Probe<I>,
    model: &M,
    inputs: &[I],
) -> Result<Report, Failed<M::Error>> {
    let mut report = Report {
        signature: Signature {
            model_name: probe.name.clone(),
            sim_threshold: probe.threshold,
            values: Vec::new(),
            transform_names: Vec::new(),
        },
        comparator: probe.comparator,
        seed: probe.seed,
        n_inputs: inputs.len(),
        repeats: probe.repeats,
        deterministic: None,
        baseline: None,
        results: Vec::new(),
        stopped: None,
    };
    let total = inputs.len() * (probe.transforms.len() + 1);
    match (Run { probe, model, inputs, done: 0.into(), total }).fill(&mut report) {
        Ok(()) => Ok(report),
        Err(halt) => {
            let (error, stopped) = *halt;
            report.stopped = Some(stopped);
            Err(Failed { error, partial: Some(Box::new(report)) })
        }
    }
}

struct Run<'a, I, M> {
    probe: &'a Probe<I>,
    model: &'a M,
    inputs: &'a [I],
    done: AtomicUsize,
    total: usize,
}

/// The trials of one input in one stage.
#[derive(Default)]
struct Trials {
    count: usize,
    effective: Vec<Agreement>,
    worst: Option<Example>,
    /// The original's output, if the model repeated it exactly.
    steady: Option<Output>,
}

/// A failure, and the input that the model had been given.
type CallFailure<E> = (Error<E>, Value);
/// A failure, and how far its stage had come.
type StageFailure<E> = Box<(Error<E>, Stopped)>;

impl<I: PartialEq + Serialize + Sync, M: Model<I>> Run<'_, I, M> {
    fn fill(mut self, report: &mut Report) -> Result<(), StageFailure<M::Error>> {
        let mut repeated = self.stage(BASELINE, |index| self.check_determinism(index))?;
        let originals: Option<Vec<_>> =
            repeated.iter_mut().map(|trials| trials.steady.take()).collect();
        report.deterministic = Some(originals.is_some());
        if originals.is_none() {
            // Noise is measured just as a transform will be, so that the two can be compared.
            self.total += self.inputs.len();
            repeated = self.stage(BASELINE, |index| self.noise(index))?;
        }
        report.baseline = (!self.probe.deterministic).then(|| self.summarise(BASELINE, repeated));
        let noise = report.baseline.as_ref().and_then(|baseline| baseline.metrics);

        for transform in &self.probe.transforms {
            let trials = self.stage(transform.name(), |index| {
                self.transformed(transform, index, originals.as_ref().map(|all| &all[index]))
            })?;
            let mut result = self.summarise(transform.name(), trials);
            result.beyond_noise = result.metrics.map(|metrics| match noise {
                Some(noise) if noise.invariance < 1.0 => {
                    metrics.invariance_ci.high < noise.invariance_ci.low
                }
                _ => metrics.invariance < 1.0,
            });
            report.push(result);
        }
        Ok(())
    }

    /// Runs `work` for each input, and reports progress.
    fn stage(
        &self,
        stage: &str,
        work: impl Fn(usize) -> Result<Trials, CallFailure<M::Error>> + Sync,
    ) -> Result<Vec<Trials>, StageFailure<M::Error>> {
        let step = |index| {
            work(index).inspect(|_| {
                let done = self.done.fetch_add(1, Relaxed) + 1;
                (self.probe.progress)(Progress { stage, done, total: self.total });
            })
        };
        match until_failure(self.inputs.len(), self.probe.jobs, step) {
            (trials, None) => Ok(trials),
            (trials, Some((error, input))) => {
                let partial = self.summarise(stage, trials);
                Err(Box::new((error, Stopped { during: stage.into(), input, partial })))
            }
        }
    }

    /// Calls the model on an original input several times, to see whether the output is stable.
    fn check_determinism(&self, index: usize) -> Result<Trials, CallFailure<M::Error>> {
        let (input, seed) = (&self.inputs[index], Seed(self.probe.seed).named("echo").nth(index));
        let count =
            if self.probe.deterministic { 0 } else { MIN_REPEAT_CALLS.div_ceil(self.inputs.len()) };
        let first = self.call(input, seed)?;
        let mut steady = true;
        let mut trials = Trials { count, ..Trials::default() };
        for repeat in 0..count {
            let again = self.call(input, seed.nth(repeat))?;
            steady &= again == first;
            self.add_trial(&mut trials, (input, &first), (input, &again))?;
        }
        Ok(Trials { steady: steady.then_some(first), ..trials })
    }

    fn noise(&self, index: usize) -> Result<Trials, CallFailure<M::Error>> {
        let (input, seed) = (&self.inputs[index], Seed(self.probe.seed).named("noise").nth(index));
        let mut trials = Trials { count: self.probe.repeats, ..Trials::default() };
        for seed in (0..self.probe.repeats).map(|repeat| seed.nth(repeat)) {
            let before = self.call(input, seed.nth(0))?;
            let after = self.call(input, seed.nth(1))?;
            self.add_trial(&mut trials, (input, &before), (input, &after))?;
        }
        Ok(trials)
    }

    /// The trials of one transform on one input. For a deterministic model, `original` is its known
    /// output, and no call is repeated.
    fn transformed(
        &self,
        transform: &Transform<I>,
        index: usize,
        original: Option<&Output>,
    ) -> Result<Trials, CallFailure<M::Error>> {
        let input = &self.inputs[index];
        let seed = Seed(self.probe.seed).named("transform").named(transform.name()).nth(index);
        let mut trials = Trials { count: self.probe.repeats, ..Trials::default() };
        let mut known: Vec<(I, Agreement)> = Vec::new();
        for seed in (0..self.probe.repeats).map(|repeat| seed.nth(repeat)) {
            let changed = transform.apply(input, &mut seed.rng());
            if changed == *input {
                continue;
            }
            if let Some(&(_, agreement)) = known.iter().find(|(seen, _)| *seen == changed) {
                trials.effective.push(agreement);
                continue;
            }
            let before = match original {
                Some(output) => output,
                None => &self.call(input, seed.nth(0))?,
            };
            let after = self.call(&changed, seed.nth(1))?;
            let agreement = self.add_trial(&mut trials, (input, before), (&changed, &after))?;
            if original.is_some() {
                known.push((changed, agreement));
            }
        }
        Ok(trials)
    }

    fn call(&self, input: &I, seed: Seed) -> Result<Output, CallFailure<M::Error>> {
        let output = self.model.output(input, &mut seed.rng()).map_err(Error::Model);
        let checked = output.and_then(|output| Ok(output.check().map(|()| output)?));
        checked.map_err(|error| (error, json(input)))
    }

    /// Compares two outputs, and adds the result to `trials`.
    fn add_trial(
        &self,
        trials: &mut Trials,
        (input, before): (&I, &Output),
        (changed, after): (&I, &Output),
    ) -> Result<Agreement, CallFailure<M::Error>> {
        let agreement = self.probe.comparator.compare(before, after);
        let agreement = agreement.map_err(|error| (error.into(), json(changed)))?;
        trials.effective.push(agreement);
        let to_beat = trials.worst.as_ref().map(|worst| worst.agreement.similarity);
        if agreement.shows_change() && to_beat.is_none_or(|worst| agreement.similarity < worst) {
            let readouts = [before.readout(), after.readout()];
            let (input, transformed) = (json(input), json(changed));
            trials.worst = Some(Example { input, transformed, agreement, readouts });
        }
        Ok(agreement)
    }

    fn summarise(&self, name: &str, inputs: Vec<Trials>) -> TransformResult {
        let n_trials = inputs.iter().map(|trials| trials.count).sum();
        let (effective, worst): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|trials| (trials.effective, trials.worst)).unzip();
        let mut worst: Vec<_> = worst.into_iter().flatten().collect();
        worst.sort_by(|a, b| a.agreement.similarity.total_cmp(&b.agreement.similarity));
        worst.truncate(MAX_EXAMPLES);
        TransformResult {
            name: name.into(),
            n_trials,
            n_effective: effective.iter().map(Vec::len).sum(),
            metrics: Metrics::of(&effective, self.probe.threshold),
            beyond_noise: None,
            worst,
        }
    }
}

/// An input as a report shows it: null, if it has no JSON form.
fn json(input: &impl Serialize) -> Value {
    serde_json::to_value(input).unwrap_or_default()
}
