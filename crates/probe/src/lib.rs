//! Measures which changes to its input a model ignores.
//!
//! A [`Probe`] applies each [`Transform`] to each input, and compares the [`Model`]'s outputs
//! before and after. The transforms that make no difference are the model's *invariance group*,
//! and the scores are its [`Signature`]. Nothing here starts a process or opens a connection.
//!
//! ```
//! use holo_probe::{Probe, Transform, text};
//!
//! let words = |text: &String| text.split_whitespace().count() as f64;
//! let inputs = ["The build is slow".to_owned(), "Restart the server".to_owned()];
//! let report = Probe::new("word count", text::transforms())
//!     .transform(Transform::new("polite", |text: &String, _| format!("{text}, if you please")))
//!     .run(&words, &inputs)?;
//!
//! let in_group = |name| report.result(name).and_then(|result| result.in_group());
//! assert_eq!(in_group("word_shuffle"), Some(true));
//! assert_eq!(in_group("polite"), Some(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod chart;
mod comparison;
pub mod demo;
mod error;
mod metrics;
mod model;
pub mod numeric;
mod output;
mod probe;
mod report;
mod runner;
mod seed;
mod shapes;
pub mod text;
mod transform;
mod workers;

pub use comparison::{CompareError, Comparison, compare};
pub use error::{Error, Failed};
pub use fastrand::Rng;
pub use metrics::{GROUP_SHARE, Interval, Metrics};
pub use model::{FeatureModel, Model};
pub use output::{Agreement, Comparator, Output, OutputError, Readout};
pub use probe::{Probe, Progress};
pub use report::{Example, Report, Signature, Stopped, TransformResult};
pub use transform::Transform;

#[expect(clippy::cast_precision_loss, reason = "no count comes near 2^53")]
fn to_f64(count: usize) -> f64 {
    count as f64
}
