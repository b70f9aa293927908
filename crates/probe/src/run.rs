//! Runs the trials: first each input against itself, then each transform.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde_json::Value;

use crate::parallel::until_failure;
use crate::seed::Seed;
use crate::{
    Agreement, Error, Example, Failed, Metrics, Model, Output, Probe, Progress, Report, Signature,
    Stopped, Transform, TransformResult,
};

const BASELINE: &str = "baseline";
/// A model must repeat itself this often to pass as deterministic, however few the inputs are.
const MIN_ECHOES: usize = 10;
/// How many examples a result keeps.
const WORST: usize = 3;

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
type Fault<E> = (Error<E>, Value);
/// A failure, and how far its stage had come.
type Halt<E> = Box<(Error<E>, Stopped)>;

impl<I: PartialEq + Serialize + Sync, M: Model<I>> Run<'_, I, M> {
    fn fill(mut self, report: &mut Report) -> Result<(), Halt<M::Error>> {
        let mut echoes = self.stage(BASELINE, |index| self.echo(index))?;
        let originals: Option<Vec<_>> = echoes.iter_mut().map(|it| it.steady.take()).collect();
        report.deterministic = Some(originals.is_some());
        if originals.is_none() {
            // Noise is measured just as a transform will be, so that the two can be compared.
            self.total += self.inputs.len();
            echoes = self.stage(BASELINE, |index| self.noise(index))?;
        }
        report.baseline = (!self.probe.deterministic).then(|| self.summarise(BASELINE, echoes));
        let noise = report.baseline.as_ref().and_then(|it| it.metrics);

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

    /// Does `work` for each input.
    fn stage(
        &self,
        stage: &str,
        work: impl Fn(usize) -> Result<Trials, Fault<M::Error>> + Sync,
    ) -> Result<Vec<Trials>, Halt<M::Error>> {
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

    /// Asks for an original's output, and asks again to see whether it stays the same.
    fn echo(&self, index: usize) -> Result<Trials, Fault<M::Error>> {
        let (input, seed) = (&self.inputs[index], Seed(self.probe.seed).named("echo").nth(index));
        let count =
            if self.probe.deterministic { 0 } else { MIN_ECHOES.div_ceil(self.inputs.len()) };
        let (first, mut steady) = (self.call(input, seed)?, true);
        let mut trials = Trials { count, ..Trials::default() };
        for echo in 0..count {
            let again = self.call(input, seed.nth(echo))?;
            steady &= again == first;
            self.judge(&mut trials, (input, &first), (input, &again))?;
        }
        Ok(Trials { steady: steady.then_some(first), ..trials })
    }

    fn noise(&self, index: usize) -> Result<Trials, Fault<M::Error>> {
        let (input, seed) = (&self.inputs[index], Seed(self.probe.seed).named("noise").nth(index));
        let mut trials = Trials { count: self.probe.repeats, ..Trials::default() };
        for seed in (0..self.probe.repeats).map(|repeat| seed.nth(repeat)) {
            let (before, after) = (self.call(input, seed.nth(0))?, self.call(input, seed.nth(1))?);
            self.judge(&mut trials, (input, &before), (input, &after))?;
        }
        Ok(trials)
    }

    /// `original` is known if the model is deterministic. Then no question is asked twice.
    fn transformed(
        &self,
        transform: &Transform<I>,
        index: usize,
        original: Option<&Output>,
    ) -> Result<Trials, Fault<M::Error>> {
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
            let agreement = self.judge(&mut trials, (input, before), (&changed, &after))?;
            known.extend(original.map(|_| (changed, agreement)));
        }
        Ok(trials)
    }

    fn call(&self, input: &I, seed: Seed) -> Result<Output, Fault<M::Error>> {
        let output = self.model.output(input, &mut seed.rng()).map_err(Error::Model);
        let checked = output.and_then(|output| Ok(output.check().map(|()| output)?));
        checked.map_err(|error| (error, json(input)))
    }

    /// Adds one trial to `trials`.
    fn judge(
        &self,
        trials: &mut Trials,
        (input, before): (&I, &Output),
        (changed, after): (&I, &Output),
    ) -> Result<Agreement, Fault<M::Error>> {
        let agreement = self.probe.comparator.compare(before, after);
        let agreement = agreement.map_err(|error| (error.into(), json(changed)))?;
        trials.effective.push(agreement);
        let to_beat = trials.worst.as_ref().map(|worst| worst.agreement.similarity);
        if agreement.moved() && to_beat.is_none_or(|worst| agreement.similarity < worst) {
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
        worst.truncate(WORST);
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
