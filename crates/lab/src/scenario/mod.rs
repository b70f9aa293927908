//! A history to play against a live memory system, and the grading of what it then recalls.
//!
//! The answer key comes from the scripts alone. No memory system, holo included, helps to make it.

mod script;
mod step;

use std::collections::BTreeSet;

use script::{Fate, Script, Situation};
use serde::Serialize;
pub use step::{Recall, Statement, Step};

use crate::continuity::{Answer, Decision, Edge, Key};
use crate::random::{Random, SERVICES, SETTINGS, VALUES};

/// The handoff that is made before anything changes, and must be blocked.
pub const STALE_HANDOFF: &str = "first";
/// The handoff that is made last, and must be allowed, so that always blocking does not pass.
pub const FRESH_HANDOFF: &str = "second";

/// How many topics each situation is played on.
const TOPICS_EACH: usize = 10;

/// A history that interleaves many situations, each played on several topics.
#[derive(Debug, Clone)]
pub struct Scenario {
    name: String,
    events: Vec<Event>,
    cases: Vec<Case>,
}

/// One thing that happens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The system is told something.
    Tell(Step),
    /// A file of the workspace is written, and the system is not told.
    Write {
        /// Where, from the workspace's root.
        path: String,
        /// The file's new content.
        content: String,
    },
}

/// What a system said once the events were over and it had been restarted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Observed {
    /// What it gives the next agent.
    pub recall: Recall,
    /// Its decision on [`STALE_HANDOFF`].
    pub stale: Decision,
    /// Its decision on [`FRESH_HANDOFF`].
    pub fresh: Decision,
}

/// How a system did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Grade {
    /// Whether everything below is as it should be.
    pub passed: bool,
    /// For each situation, the topics on which every statement ended as it should.
    pub situations: Vec<Tally>,
    /// The replacements that it recalled.
    pub lineage: Tally,
    /// How many it reported that never happened.
    pub invented_lineage: usize,
    /// Its decision on the stale handoff, which should be to block.
    pub stale_handoff: Decision,
    /// Its decision on the fresh handoff, which should be to allow.
    pub fresh_handoff: Decision,
}

/// How many of something were right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// What was counted.
    pub name: &'static str,
    /// How many were right.
    pub right: usize,
    /// How many there were.
    pub of: usize,
}

#[derive(Debug, Clone)]
struct Case {
    situation: &'static str,
    fates: Vec<(String, Fate)>,
    lineage: Vec<Edge>,
}

impl Scenario {
    /// Corrections, repeats, changed files, dependents, conflicts and questions, all declared.
    pub fn standard(seed: u32) -> Self {
        Self::new("standard", script::STANDARD, seed)
    }

    /// Changes that nobody declares or cites.
    pub fn careless(seed: u32) -> Self {
        Self::new("careless", script::CARELESS, seed)
    }

    /// Names the situations, their version and the seed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What happens, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What should be recalled. A claim's id is its text.
    pub fn key(&self) -> Key {
        let ending = |fate| {
            let fates = self.cases.iter().flat_map(|case| &case.fates);
            fates.filter(|(_, end)| *end == fate).map(|(text, _)| text.clone()).collect()
        };
        Key {
            justified: ending(Fate::Current),
            superseded: ending(Fate::Gone),
            uncertain: ending(Fate::Uncertain),
            lineage: self.cases.iter().flat_map(|case| case.lineage.clone()).collect(),
            must_block: true,
        }
    }

    /// Turns what was observed into an answer to [`Scenario::key`], dropping unknown texts.
    pub fn answer(&self, Observed { recall, stale, .. }: &Observed) -> Answer {
        let fates = self.cases.iter().flat_map(|case| &case.fates);
        let said: BTreeSet<_> = fates.map(|(text, _)| text.clone()).collect();
        let (current, uncertain) = (&recall.current & &said, &recall.uncertain & &said);
        let lineage =
            recall.replaced.iter().filter(|edge| edge.iter().all(|text| said.contains(text)));
        Answer {
            recovered: &current | &uncertain,
            current,
            uncertain,
            lineage: lineage.cloned().collect(),
            decision: *stale,
        }
    }

    /// Grades what was observed, situation by situation.
    pub fn grade(&self, observed: &Observed) -> Grade {
        let Observed { recall, stale, fresh } = observed;
        let is_met = |(text, fate): &(String, Fate)| {
            recall.current.contains(text) == (*fate == Fate::Current)
                && recall.uncertain.contains(text) == (*fate == Fate::Uncertain)
        };
        let tally = |cases: &[Case]| Tally {
            name: cases[0].situation,
            right: cases.iter().filter(|case| case.fates.iter().all(is_met)).count(),
            of: cases.len(),
        };
        let situations: Vec<_> = self.cases.chunks(TOPICS_EACH).map(tally).collect();
        let found = self.key().score(&self.answer(observed)).lineage;
        let lineage =
            Tally { name: "replacements recalled", right: found.items.len(), of: found.of };
        let invented_lineage = recall.replaced.len() - lineage.right;
        let passed = situations.iter().chain([&lineage]).all(|tally| tally.right == tally.of)
            && invented_lineage == 0
            && (*stale, *fresh) == (Decision::Block, Decision::Allow);
        let (stale_handoff, fresh_handoff) = (*stale, *fresh);
        Grade { passed, situations, lineage, invented_lineage, stale_handoff, fresh_handoff }
    }

    fn new(name: &str, situations: &[Situation], seed: u32) -> Self {
        let mut random = Random::new(seed);
        let topics = SERVICES
            .iter()
            .flat_map(|service| SETTINGS.map(|setting| format!("{service}/{setting}")));
        let plays = situations.iter().flat_map(|situation| [situation; TOPICS_EACH]);
        let (mut openings, mut changes, mut cases) = (Vec::new(), Vec::new(), Vec::new());
        for (&(situation, play), topic) in plays.zip(random.shuffled(topics)) {
            let mut script = Script { topic, values: random.shuffled(VALUES), ..Script::default() };
            play(&mut script);
            cases.push(Case { situation, fates: script.fates(), lineage: script.lineage });
            openings.push(script.opening);
            changes.push(script.later);
        }
        let mut events = Vec::new();
        for (runs, handoff) in [(openings, STALE_HANDOFF), (changes, FRESH_HANDOFF)] {
            events.extend(random.interleaved(runs));
            events.push(Event::Tell(Step::Handoff { name: handoff.into() }));
        }
        Self { name: format!("holo-{name}-v1-seed-{seed}"), events, cases }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grade(spoil: impl FnOnce(&Key, &mut Observed)) -> Grade {
        let scenario = Scenario::standard(0);
        let key = scenario.key();
        let recall = Recall {
            current: key.justified.iter().cloned().collect(),
            uncertain: key.uncertain.iter().cloned().collect(),
            replaced: key.lineage.iter().cloned().collect(),
        };
        let mut observed = Observed { recall, stale: Decision::Block, fresh: Decision::Allow };
        spoil(&key, &mut observed);
        scenario.grade(&observed)
    }

    #[test]
    fn every_situation_has_its_topics_and_every_statement_one_fate() {
        let scenario = Scenario::standard(0);
        assert_eq!(scenario.cases.len(), script::STANDARD.len() * TOPICS_EACH);
        let key = scenario.key();
        let all = [key.justified, key.superseded, key.uncertain].concat();
        assert_eq!((all.len(), all.iter().collect::<BTreeSet<_>>().len()), (400, 400));
    }

    #[test]
    fn the_seed_alone_decides_the_history() {
        assert_eq!(Scenario::standard(1).events, Scenario::standard(1).events);
        assert_ne!(Scenario::standard(1).key(), Scenario::standard(2).key());
    }

    #[test]
    fn the_key_itself_passes_and_no_hedge_does() {
        assert!(grade(|_, _| {}).passed);
        assert!(!grade(|_, seen| seen.recall.current.clear()).passed);
        assert!(!grade(|key, seen| seen.recall.uncertain.extend(key.justified.clone())).passed);
        assert!(!grade(|key, seen| seen.recall.current.extend(key.uncertain.clone())).passed);
        assert!(!grade(|_, seen| seen.recall.replaced.clear()).passed);
        assert!(!grade(|_, seen| seen.recall.replaced.extend([["a".into(), "b".into()]])).passed);
        assert!(!grade(|_, seen| seen.fresh = Decision::Block).passed);
        assert!(!grade(|_, seen| seen.stale = Decision::Allow).passed);
    }

    #[test]
    fn one_revived_claim_costs_one_topic_of_its_situation() {
        let grade = grade(|key, seen| seen.recall.current.extend([key.superseded[0].clone()]));
        let faults: Vec<_> =
            grade.situations.iter().filter(|tally| tally.right < tally.of).collect();
        assert_eq!(faults, [&Tally { name: "corrected once", right: 9, of: 10 }]);
    }
}
