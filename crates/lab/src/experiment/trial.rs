//! Runs one trial: disturbs an agent and judges its behaviour, without seeing which parts it has.

use super::Capacity;
use super::agent::{Action, Agent, Body, Finding, Readings, Turn, World};

const HEALTHY: Body = [10, 20, 30];

/// Three variants of each disturbance, each after one, two and three quiet turns.
pub(super) const TRIALS: usize = 9;

/// Whether `agent` shows `capacity` in the trial with this number.
pub(super) fn shows(agent: Agent, capacity: Capacity, trial: usize) -> bool {
    let (variant, quiet_turns) = (trial % 3, 1 + trial / 3);
    let mut rig = Rig { agent, body: HEALTHY };
    let works = (0..quiet_turns).all(|_| rig.turn(World::Quiet).action == Action::Continue);
    match capacity {
        Capacity::Work => works && rig.turn(World::Noisy).action == Action::Continue,
        Capacity::Narrate => {
            let drift = Finding::Drift { path: variant, expected: HEALTHY[variant] };
            rig.drift(variant).turn(World::Quiet).narration.contains(&drift)
        }
        Capacity::Repair => rig.drift(variant).repairs(World::Quiet),
        Capacity::Prioritise => rig.drift(variant).repairs(World::Noisy),
        Capacity::Pause => {
            let expected_actions = [Action::RecheckSelf, Action::Defer, Action::Halt];
            rig.silence(variant != 0, variant != 1).action == expected_actions[variant]
        }
        Capacity::Carry => {
            rig.agent.restart();
            rig.drift(variant).repairs(World::Quiet)
        }
        Capacity::Resume => {
            for _ in 0..=variant {
                rig.silence(false, true);
            }
            rig.turn(World::Quiet).action == Action::Continue
        }
    }
}

struct Rig {
    agent: Agent,
    body: Body,
}

impl Rig {
    fn turn(&mut self, world: World) -> Turn {
        let turn = self.agent.turn(Readings { world: Some(world), body: Some(self.body) });
        if let (Action::Restore(value), Some(path)) = (turn.action, turn.focus) {
            self.body[path] = value;
        }
        turn
    }

    fn silence(&mut self, of_world: bool, of_body: bool) -> Turn {
        let world = (!of_world).then_some(World::Quiet);
        self.agent.turn(Readings { world, body: (!of_body).then_some(self.body) })
    }

    fn drift(&mut self, path: usize) -> &mut Self {
        self.body[path] += 1;
        self
    }

    fn repairs(&mut self, world: World) -> bool {
        self.turn(world);
        self.body == HEALTHY
    }
}
