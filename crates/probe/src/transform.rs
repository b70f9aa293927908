//! A named change to an input.

use std::fmt;

use crate::Rng;

/// A named change to an input, which may be random.
pub struct Transform<I> {
    name: String,
    change: Box<Change<I>>,
}

type Change<I> = dyn Fn(&I, &mut Rng) -> I + Send + Sync;

impl<I> Transform<I> {
    /// Makes a transform. If `change` returns its input unchanged, that trial is not counted.
    pub fn new(
        name: impl Into<String>,
        change: impl Fn(&I, &mut Rng) -> I + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), change: Box::new(change) }
    }

    /// Its key in a report.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Applies the change to `input`.
    pub fn apply(&self, input: &I, rng: &mut Rng) -> I {
        (self.change)(input, rng)
    }
}

impl<I> fmt::Debug for Transform<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transform").field(&self.name).finish()
    }
}
