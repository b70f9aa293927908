//! Derives a separate random generator for each purpose, so that no draw depends on earlier ones.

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
