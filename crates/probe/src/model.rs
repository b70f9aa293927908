//! The [`Model`] trait: the thing that a probe measures.

use std::convert::Infallible;

use crate::{Output, Rng};

/// Maps an input to a vector, a scalar or a string. Implemented for any such `Fn(&I)`.
pub trait Model<I>: Sync {
    /// Why it gave no output.
    type Error: Send;

    /// The output for `input`.
    ///
    /// `rng` differs for each call and is the same in each run. A model that takes its randomness
    /// from there gives the same report every time, on any number of threads.
    fn output(&self, input: &I, rng: &mut Rng) -> Result<Output, Self::Error>;
}

/// A text generator followed by a feature function, since few generators repeat themselves exactly.
///
/// ```
/// use std::convert::Infallible;
/// use holo_probe::{FeatureModel, Probe, Rng, text};
///
/// let model = FeatureModel {
///     generate: |prompt: &String, _: &mut Rng| Ok::<_, Infallible>(format!("You said {prompt}")),
///     features: |reply: &str| Ok(text::word_distribution(reply)),
/// };
/// let report = Probe::new("echo", text::transforms()).run(&model, &["Good day".to_owned()])?;
/// assert_eq!(report.result("case_flip").and_then(|result| result.in_group()), Some(true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct FeatureModel<G, F> {
    /// From an input to a text.
    pub generate: G,
    /// From that text to what is compared, such as an embedding.
    pub features: F,
}

impl<I, O: Into<Output>, F: Fn(&I) -> O + Sync> Model<I> for F {
    type Error = Infallible;

    fn output(&self, input: &I, _: &mut Rng) -> Result<Output, Infallible> {
        Ok(self(input).into())
    }
}

impl<I, E: Send, G, F> Model<I> for FeatureModel<G, F>
where
    G: Fn(&I, &mut Rng) -> Result<String, E> + Sync,
    F: Fn(&str) -> Result<Vec<f64>, E> + Sync,
{
    type Error = E;

    fn output(&self, input: &I, rng: &mut Rng) -> Result<Output, E> {
        (self.features)(&(self.generate)(input, rng)?).map(Output::Vector)
    }
}
