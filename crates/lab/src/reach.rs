//! Searches a graph of states, within a budget, for a path from a checkpoint to a goal.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::iter::successors;

use serde::{Deserialize, Serialize};

/// States, and the moves between them.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Graph {
    /// The state at the checkpoint.
    pub start: String,
    /// The state to reach.
    pub goal: String,
    /// Where each state leads. A dead end has an empty list; a state left out is undescribed.
    pub states: BTreeMap<String, Vec<String>>,
}

/// The result of a search.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "UPPERCASE")]
pub enum Reach {
    /// There is a path to the goal.
    Reachable {
        /// The shortest path through described states, from the start to the goal.
        path: Vec<String>,
    },
    /// Every state that can be reached was examined, and none is the goal.
    Unreachable,
    /// No path was found, but the search was not complete.
    Unknown {
        /// Whether states were still waiting when the budget ran out.
        budget_exhausted: bool,
        /// The states that were reached and are not described.
        undescribed: Vec<String>,
    },
}

impl Graph {
    /// Searches breadth first, following the moves of at most `budget` states.
    pub fn search(&self, mut budget: usize) -> Reach {
        let mut came_from = BTreeMap::from([(&self.start, None)]);
        let mut waiting = VecDeque::from([&self.start]);
        let (mut budget_exhausted, mut undescribed) = (false, Vec::new());
        while let Some(state) = waiting.pop_front() {
            if *state == self.goal {
                let back = successors(Some(state), |state| came_from[state]);
                let mut path: Vec<_> = back.cloned().collect();
                path.reverse();
                return Reach::Reachable { path };
            }
            match self.states.get(state) {
                None => undescribed.push(state.clone()),
                Some(_) if budget == 0 => budget_exhausted = true,
                Some(moves) => {
                    budget -= 1;
                    for next in moves {
                        if let Entry::Vacant(unseen) = came_from.entry(next) {
                            unseen.insert(Some(state));
                            waiting.push_back(next);
                        }
                    }
                }
            }
        }
        if budget_exhausted || !undescribed.is_empty() {
            return Reach::Unknown { budget_exhausted, undescribed };
        }
        Reach::Unreachable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `a` to `z`. In `states`, `a:bc` leads from `a` to `b` and to `c`.
    fn search(states: &str, budget: usize) -> Reach {
        let states = states.split(' ').filter_map(|state| state.split_once(':'));
        let states = states.map(|(from, to)| (from.into(), to.chars().map(String::from).collect()));
        Graph { start: "a".into(), goal: "z".into(), states: states.collect() }.search(budget)
    }

    #[test]
    fn finds_the_shortest_path_past_undescribed_states() {
        let path = ["a", "d", "z"].map(String::from).into();
        assert_eq!(search("a:xbd b:c c:z d:z", 9), Reach::Reachable { path });
    }

    #[test]
    fn only_a_complete_search_says_unreachable() {
        assert_eq!(search("a:b b:ac c:", 3), Reach::Unreachable);
        let cut_short = Reach::Unknown { budget_exhausted: true, undescribed: Vec::new() };
        assert_eq!(search("a:b b:ac c:", 2), cut_short);
        let open = Reach::Unknown { budget_exhausted: false, undescribed: vec!["c".into()] };
        assert_eq!(search("a:b b:ac", 9), open);
    }

    #[test]
    fn a_goal_that_the_last_move_finds_counts() {
        assert!(matches!(search("a:b b:cz c:", 2), Reach::Reachable { .. }));
        assert!(matches!(search("a:b b:cz c:", 1), Reach::Unknown { .. }));
    }
}
