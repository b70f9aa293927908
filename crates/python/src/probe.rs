//! The probe, on a model and transforms that are Python's. `holo-probe` does the measuring.

use std::sync::Arc;

use holo_codes::ErrorCode;
use holo_probe::{
    Comparator, Error, Model, Output, Probe, Rng, Signature, Transform, chart, numeric, text,
};
use holo_text::plain::clip;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::call::detached;
use crate::failure::Failure;

/// The most of a model's output that an error quotes.
const QUOTED_CHARS: usize = 120;

/// The text of the JSON file that `holo probe` would write, and that of its SVG chart.
type Documents = (String, String);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    name: String,
    threshold: f64,
    comparator: String,
    repeats: usize,
    seed: u64,
    jobs: usize,
    deterministic: bool,
}

/// What a built-in transform changes.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum Changeable {
    Text(String),
    Vector(Vec<f64>),
}

/// One of the package's `Sample` objects, or what a transform raised in place of making one. A
/// transform cannot fail, so that error travels to the model, which can.
struct Sample(Result<Py<PyAny>, Arc<PyErr>>);

/// A function from a `Sample` to plain values.
struct Callable(Py<PyAny>);

/// Returns what was measured, and the exception that cut it short.
#[pyfunction]
pub(crate) fn run_probe(
    py: Python<'_>,
    model: Py<PyAny>,
    transforms: Vec<(String, Py<PyAny>)>,
    samples: Vec<Py<PyAny>>,
    settings: Settings,
) -> PyResult<(Option<Documents>, Option<PyErr>)> {
    let comparator = match settings.comparator.as_str() {
        "cosine" => Comparator::Cosine,
        "relative_l1" => Comparator::RelativeL1,
        _ => {
            return Err(Failure::usage("the comparator is \"cosine\" or \"relative_l1\"")
                .into_exception(py));
        }
    };
    let probe = Probe::new(settings.name, transforms.into_iter().map(python_transform).collect())
        .threshold(settings.threshold)
        .comparator(comparator)
        .repeats(settings.repeats)
        .seed(settings.seed)
        .jobs(settings.jobs)
        .deterministic(settings.deterministic);
    let samples: Vec<_> = samples.into_iter().map(|sample| Sample(Ok(sample))).collect();
    let outcome = py.detach(|| probe.run(&Callable(model), &samples));
    Ok(match outcome {
        Ok(report) => (Some(documents(py, &report, chart::signature)?), None),
        Err(failed) => {
            let exception = match failed.error {
                Error::Model(raised) => raised,
                Error::Output(error) => invalid_output(error).into_exception(py),
                Error::NoInputs => {
                    Failure::bad_input(ErrorCode::NoInputs, failed.error).into_exception(py)
                }
                other => Failure::usage(other).into_exception(py),
            };
            let partial = failed.partial.map(|partial| documents(py, &*partial, chart::signature));
            (partial.transpose()?, Some(exception))
        }
    })
}

/// The names of the built-in transforms of texts, and of vectors.
#[pyfunction]
pub(crate) fn transform_names() -> (Vec<String>, Vec<String>) {
    fn names<I>(transforms: &[Transform<I>]) -> Vec<String> {
        transforms.iter().map(|transform| transform.name().to_owned()).collect()
    }
    (names(&text::transforms()), names(&numeric::transforms()))
}

/// `None` if no transform of that kind of input has this name.
#[pyfunction]
pub(crate) fn transform(name: &str, input: Changeable, seed: u64) -> Option<Changeable> {
    fn apply<I>(transforms: &[Transform<I>], name: &str, input: &I, seed: u64) -> Option<I> {
        let named = transforms.iter().find(|transform| transform.name() == name)?;
        Some(named.apply(input, &mut Rng::with_seed(seed)))
    }
    match input {
        Changeable::Text(text) => {
            apply(&text::transforms(), name, &text, seed).map(Changeable::Text)
        }
        Changeable::Vector(vector) => {
            apply(&numeric::transforms(), name, &vector, seed).map(Changeable::Vector)
        }
    }
}

#[pyfunction]
pub(crate) fn word_distribution(text: &str) -> Vec<f64> {
    text::word_distribution(text)
}

/// Each of `reports` is its JSON text.
#[pyfunction]
pub(crate) fn compare(py: Python<'_>, reports: Vec<String>) -> PyResult<Documents> {
    let comparison = detached(py, move || {
        let signatures = reports.iter().map(|report| serde_json::from_str(report));
        let signatures: Vec<Signature> =
            signatures.collect::<Result<_, _>>().map_err(Failure::usage)?;
        holo_probe::compare(&signatures)
            .map_err(|error| Failure::bad_input(ErrorCode::Incomparable, error))
    })?;
    documents(py, &comparison, chart::comparison)
}

#[pyfunction]
pub(crate) fn chart_png<'py>(py: Python<'py>, svg: &str) -> PyResult<Bound<'py, PyBytes>> {
    Ok(PyBytes::new(py, &detached(py, || Ok(chart::png(svg)?))?))
}

impl Model<Sample> for Callable {
    type Error = PyErr;

    fn output(&self, Sample(sample): &Sample, _: &mut Rng) -> PyResult<Output> {
        Python::attach(|py| {
            let sample = sample.as_ref().map_err(|raised| raised.clone_ref(py))?;
            let given = self.0.bind(py).call1((sample,))?;
            pythonize::depythonize(&given).map_err(|_| {
                let given = clip(&format!("{given:?}"), QUOTED_CHARS);
                invalid_output(format!("the model returned {given}")).into_exception(py)
            })
        })
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        let (Ok(ours), Ok(theirs)) = (&self.0, &other.0) else { return false };
        Python::attach(|py| ours.bind(py).eq(theirs).unwrap_or(false))
    }
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = |sample: &Py<PyAny>| {
            Python::attach(|py| {
                pythonize::depythonize::<Value>(&sample.bind(py).getattr("shown").ok()?).ok()
            })
        };
        self.0.as_ref().ok().and_then(shown).serialize(serializer)
    }
}

impl From<chart::ChartError> for Failure {
    fn from(error: chart::ChartError) -> Self {
        Self::bad_input(ErrorCode::TooLarge, error)
    }
}

fn documents<T: Serialize + Sync>(
    py: Python<'_>,
    result: &T,
    draw: fn(&T) -> Result<String, chart::ChartError>,
) -> PyResult<Documents> {
    let json = serde_json::to_string_pretty(result).expect("its keys are all strings") + "\n";
    Ok((json, detached(py, || Ok(draw(result)?))?))
}

/// `change` takes a sample and a seed, and returns a sample.
fn python_transform((name, change): (String, Py<PyAny>)) -> Transform<Sample> {
    Transform::new(name, move |Sample(sample), rng: &mut Rng| {
        let changed = |sample| Python::attach(|py| change.call1(py, (sample, rng.get_seed())));
        Sample(sample.as_ref().map_err(Arc::clone).and_then(|sample| Ok(changed(sample)?)))
    })
}

fn invalid_output(message: impl std::fmt::Display) -> Failure {
    Failure::bad_input(ErrorCode::InvalidOutput, message).with_hint(
        "return the same kind each time: a finite number, a vector of them, a string, or labels with scores",
    )
}
