//! The vocabulary of generated histories, and a seeded random source for choosing from it.

use holo_identity::Digest;

pub(crate) const SERVICES: [&str; 16] = [
    "billing", "search", "mail", "checkout", "catalog", "login", "upload", "invoice", "shipping",
    "payroll", "gateway", "archive", "pricing", "support", "ranking", "export",
];
pub(crate) const SETTINGS: [&str; 12] = [
    "queue", "region", "cluster", "bucket", "database", "cache", "branch", "channel", "proxy",
    "runner", "registry", "volume",
];
/// Words rather than numbers, so that no answer takes arithmetic.
pub(crate) const VALUES: [&str; 12] = [
    "maple", "cedar", "birch", "willow", "aspen", "hazel", "spruce", "rowan", "alder", "poplar",
    "walnut", "juniper",
];

/// A seeded random source. It uses digests, so no library update can change a published fixture.
pub(crate) struct Random(Digest);

impl Random {
    pub(crate) fn new(seed: u32) -> Self {
        Self(Digest::tagged("holo/benchmark", &seed.to_be_bytes()))
    }

    pub(crate) fn number(&mut self) -> Digest {
        self.0 = Digest::of(self.0.as_bytes());
        self.0
    }

    pub(crate) fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        in_order(items.into_iter().map(|item| (self.number(), item)).collect())
    }

    /// Merges `runs` at random, keeping the order within each.
    pub(crate) fn interleaved<T>(&mut self, runs: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
        let mut placed = Vec::new();
        for run in runs {
            let mut ranks: Vec<_> = run.iter().map(|_| self.number()).collect();
            ranks.sort_unstable();
            placed.extend(ranks.into_iter().zip(run));
        }
        in_order(placed)
    }
}

fn in_order<T>(mut placed: Vec<(Digest, T)>) -> Vec<T> {
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, item)| item).collect()
}
