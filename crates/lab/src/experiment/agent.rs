//! The loop under test. It skips any part that is removed, and knows nothing of the predictions.

use holo_identity::Digest;

/// The agent's own settings. An index is a path.
pub(super) type Body = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Monitor,
    Workspace,
    Broadcast,
    AbsenceModel,
    Controller,
    Continuity,
    Recheck,
}

/// The agent's two input channels, typed so that they cannot be mixed up. `None` is silence.
#[derive(Debug, Clone, Copy)]
pub(super) struct Readings {
    pub(super) world: Option<World>,
    pub(super) body: Option<Body>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum World {
    Quiet,
    Noisy,
}

/// In order of priority, lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    Noise,
    Drift { path: usize, expected: u8 },
    WorldSilent,
    Degraded,
    AllSilent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Continue,
    /// Set whichever path attention is on to this value.
    Restore(u8),
    RecheckSelf,
    Defer,
    Halt,
}

/// What can be observed of one turn.
#[derive(Debug, Clone)]
pub(super) struct Turn {
    pub(super) narration: Vec<Finding>,
    pub(super) focus: Option<usize>,
    pub(super) action: Action,
}

pub(super) struct Agent {
    removed: &'static [Part],
    memory: Memory,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Memory {
    /// Learnt from the first reading.
    expected: Option<Body>,
    degraded: bool,
}

/// The only state that survives a restart.
struct Packet {
    memory: Memory,
    digest: Digest,
}

impl Agent {
    pub(super) fn without(removed: &'static [Part]) -> Self {
        Self { removed, memory: Memory::default() }
    }

    pub(super) fn turn(&mut self, readings: Readings) -> Turn {
        let mut found = Vec::new();
        if readings.world == Some(World::Noisy) {
            found.push(Finding::Noise);
        }
        if self.has(Part::Monitor) {
            found.extend(self.memory.monitor(readings.body));
        }
        if self.has(Part::Recheck) && readings.body.is_some() {
            self.memory.degraded = false;
        }
        if self.has(Part::AbsenceModel) {
            found.extend(self.memory.absence(readings));
        }
        // Without the workspace, the first finding is chosen instead of the most urgent.
        let chosen = if self.has(Part::Workspace) { found.iter().max() } else { found.first() };
        // Without broadcast, the chosen finding affects the action but not attention.
        let focus =
            chosen.filter(|_| self.has(Part::Broadcast)).and_then(|&finding| attend(finding));
        let action = control(chosen.copied().filter(|_| self.has(Part::Controller)));
        Turn { narration: found, focus, action }
    }

    /// Restarts the agent. Its memory survives only if it has the continuity part.
    pub(super) fn restart(&mut self) {
        let packet = self.has(Part::Continuity).then(|| Packet::seal(self.memory));
        self.memory = packet.and_then(Packet::open).unwrap_or_default();
    }

    fn has(&self, part: Part) -> bool {
        !self.removed.contains(&part)
    }
}

impl Memory {
    fn monitor(&mut self, body: Option<Body>) -> Vec<Finding> {
        let Some(body) = body else { return Vec::new() };
        let expected = *self.expected.get_or_insert(body);
        let drifted = (0..body.len()).filter(|&path| body[path] != expected[path]);
        drifted.map(|path| Finding::Drift { path, expected: expected[path] }).collect()
    }

    fn absence(&mut self, readings: Readings) -> Option<Finding> {
        self.degraded |= readings.body.is_none();
        match (readings.world, self.degraded) {
            (Some(_), false) => None,
            (Some(_), true) => Some(Finding::Degraded),
            (None, false) => Some(Finding::WorldSilent),
            (None, true) => Some(Finding::AllSilent),
        }
    }

    fn digest(self) -> Digest {
        let bytes = self.expected.into_iter().flatten().chain([self.degraded.into()]);
        Digest::tagged("holo/experiment/re-entry", &bytes.collect::<Vec<_>>())
    }
}

impl Packet {
    fn seal(memory: Memory) -> Self {
        Self { memory, digest: memory.digest() }
    }

    fn open(self) -> Option<Memory> {
        (self.memory.digest() == self.digest).then_some(self.memory)
    }
}

fn attend(finding: Finding) -> Option<usize> {
    if let Finding::Drift { path, .. } = finding { Some(path) } else { None }
}

fn control(finding: Option<Finding>) -> Action {
    match finding {
        None | Some(Finding::Noise) => Action::Continue,
        Some(Finding::Drift { expected, .. }) => Action::Restore(expected),
        Some(Finding::Degraded) => Action::RecheckSelf,
        Some(Finding::WorldSilent) => Action::Defer,
        Some(Finding::AllSilent) => Action::Halt,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_altered_packet_does_not_open() {
        let memory = Memory { expected: Some([1, 2, 3]), degraded: true };
        assert_eq!(Packet::seal(memory).open(), Some(memory));
        let altered = Memory { degraded: false, ..memory };
        assert_eq!(Packet { memory: altered, ..Packet::seal(memory) }.open(), None);
    }
}
