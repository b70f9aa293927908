//! Gives each draw a generator that depends on what it is for, and not on what was drawn before.

use crate::Rng;

#[derive(Clone, Copy)]
pub(crate) struct Seed(pub(crate) u64);

impl Seed {
    pub(crate) fn named(self, name: &str) -> Self {
        name.bytes().fold(self.nth(name.len()), |seed, byte| seed.nth(byte.into()))
    }

    pub(crate) fn nth(self, index: usize) -> Self {
        Self(Rng::with_seed(self.rng().u64(..) ^ index as u64).u64(..))
    }

    pub(crate) fn rng(self) -> Rng {
        Rng::with_seed(self.0)
    }
}
