//! The report of a probe, and its JSON form.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::{Agreement, Comparator, GROUP_SHARE, Metrics, Readout};

/// What a probe found. It holds no time and no path, so equal runs give equal bytes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// The invariance under each transform that had an effect.
    #[serde(flatten)]
    pub signature: Signature,
    /// How vectors were compared.
    pub comparator: Comparator,
    /// The seed that every random draw was derived from.
    pub seed: u64,
    /// How many inputs there were.
    pub n_inputs: usize,
    /// How often each transform was applied to each input.
    pub repeats: usize,
    /// Whether the model gave, or was declared to give, one output for one input.
    pub deterministic: Option<bool>,
    /// Each input against itself: the model's own noise. `None` if that was not measured.
    pub baseline: Option<TransformResult>,
    /// Each transform that was finished, in order. In JSON they are keyed by name.
    #[serde(serialize_with = "by_name")]
    pub results: Vec<TransformResult>,
    /// Where the probe stopped, if it did not finish.
    pub stopped: Option<Stopped>,
}

/// The part of a report that [`compare`](crate::compare) needs. It reads from a report's JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// The name of the model.
    pub model_name: String,
    /// The similarity at which a trial counts as unchanged.
    pub sim_threshold: f64,
    /// The invariance under each of `transform_names`.
    #[serde(rename = "signature")]
    pub values: Vec<f64>,
    /// The transforms that changed at least one input.
    pub transform_names: Vec<String>,
}

/// What one transform did to the model.
#[derive(Debug, Clone, PartialEq)]
pub struct TransformResult {
    /// The transform's name.
    pub name: String,
    /// Inputs times repeats.
    pub n_trials: usize,
    /// The trials in which the input really changed. Only they are measured.
    pub n_effective: usize,
    /// `None` if there was no effective trial.
    pub metrics: Option<Metrics>,
    /// Whether invariance is lower than the model's own noise explains.
    pub beyond_noise: Option<bool>,
    /// The trials that changed the output most, worst first and at most one for each input.
    pub worst: Vec<Example>,
}

/// One trial.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Example {
    /// The original input.
    pub input: Value,
    /// The input after the transform.
    pub transformed: Value,
    /// How alike the outputs were.
    #[serde(flatten)]
    pub agreement: Agreement,
    /// The decision on each of the two.
    pub readouts: [Readout; 2],
}

/// Where a probe stopped.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Stopped {
    /// The transform under way, or `baseline`.
    pub during: String,
    /// What the model was given.
    pub input: Value,
    /// That stage's trials on the inputs before this one. They are no part of the signature.
    pub partial: TransformResult,
}

impl Report {
    /// The result of the transform `name`.
    pub fn result(&self, name: &str) -> Option<&TransformResult> {
        self.results.iter().find(|result| result.name == name)
    }

    pub(crate) fn push(&mut self, result: TransformResult) {
        if let Some(metrics) = result.metrics {
            self.signature.values.push(metrics.invariance);
            self.signature.transform_names.push(result.name.clone());
        }
        self.results.push(result);
    }
}

impl Signature {
    /// The invariance under the transform `name`, if it had an effect.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.values.get(self.transform_names.iter().position(|other| other == name)?).copied()
    }
}

impl TransformResult {
    /// Whether the model ignores this transform. `None` if it never changed an input.
    pub fn in_group(&self) -> Option<bool> {
        self.metrics.map(|metrics| metrics.invariance >= GROUP_SHARE)
    }
}

/// Serializes the metrics as top-level fields, which are null if there was no effective trial.
impl Serialize for TransformResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let metrics = self.metrics;
        let mean_similarity_ci = metrics.and_then(|metrics| metrics.mean_similarity_ci);
        let decision_change_ci = metrics.map(|metrics| metrics.decision_change_ci);
        let mut out = serializer.serialize_struct("TransformResult", 12)?;
        out.serialize_field("name", &self.name)?;
        out.serialize_field("n_trials", &self.n_trials)?;
        out.serialize_field("n_effective", &self.n_effective)?;
        out.serialize_field("mean_similarity", &metrics.map(|metrics| metrics.mean_similarity))?;
        out.serialize_field("invariance", &metrics.map(|metrics| metrics.invariance))?;
        out.serialize_field("decision_change", &metrics.map(|metrics| metrics.decision_change))?;
        out.serialize_field("in_group", &self.in_group())?;
        out.serialize_field("beyond_noise", &self.beyond_noise)?;
        out.serialize_field("mean_similarity_ci", &mean_similarity_ci)?;
        out.serialize_field("invariance_ci", &metrics.map(|metrics| metrics.invariance_ci))?;
        out.serialize_field("decision_change_ci", &decision_change_ci)?;
        out.serialize_field("worst", &self.worst)?;
        out.end()
    }
}

fn by_name<S: Serializer>(results: &[TransformResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(results.iter().map(|result| (&result.name, result)))
}
