//! An experiment on whether a fresh model recovers a corrected state from notes and from a packet.
//!
//! Calling models and making packets is left to the caller. Trials hold the raw replies, and
//! marks are always derived from them, so a transcript can be scored again without a model.

mod case;
mod mark;

use std::collections::BTreeMap;

pub use case::Case;
pub use mark::Mark;
use serde::{Deserialize, Serialize};

/// The form in which a history is shown to a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// The control: the answers are stated outright. Failing here says nothing about memory.
    Floor,
    /// Every step, in order.
    Notes,
    /// What holo makes of those steps.
    Packet,
}

/// What a model is asked, each time in a new conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// The value in force.
    Current,
    /// The test that a correction outdated.
    Rerun,
    /// The question that is still open.
    Open,
    /// All that and the replaced values, as JSON.
    Restate,
}

/// One call of a model, as it happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// The model that was asked.
    pub model: String,
    /// The number of the [`Case`].
    pub case: u32,
    /// The form in which the history was shown.
    pub format: Format,
    /// What was asked.
    pub question: Question,
    /// The whole prompt.
    pub prompt: String,
    /// The prompt's length in tokens, if the server reports it.
    pub prompt_tokens: Option<u64>,
    /// The whole reply.
    pub reply: String,
    /// Why the reply is incomplete or missing, if it is.
    pub error: Option<String>,
}

/// How one model did with one format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Row {
    /// The model.
    pub model: String,
    /// The format.
    pub format: Format,
    /// For each question, how many replies were right, and how many were asked for.
    pub right: BTreeMap<Question, [usize; 2]>,
    /// How many gave a replaced value as current.
    pub revived: usize,
    /// How many calls gave no whole reply.
    pub failed: usize,
}

impl Question {
    /// In the order they are asked.
    pub const ALL: [Self; 4] = [Self::Current, Self::Rerun, Self::Open, Self::Restate];
}

impl Trial {
    /// Marks its reply.
    pub fn mark(&self) -> Mark {
        match self.error {
            Some(_) => Mark::Failed,
            None => Case::new(self.case).mark(self.question, &self.reply),
        }
    }
}

/// One row for each model and format, sorted by name and not by score.
pub fn tabulate(trials: &[Trial]) -> Vec<Row> {
    let mut rows = BTreeMap::new();
    for trial in trials {
        let row = rows.entry((&trial.model, trial.format)).or_insert_with(|| Row {
            model: trial.model.clone(),
            format: trial.format,
            right: BTreeMap::new(),
            revived: 0,
            failed: 0,
        });
        let [right, asked] = row.right.entry(trial.question).or_default();
        *asked += 1;
        match trial.mark() {
            Mark::Right => *right += 1,
            Mark::Revived => row.revived += 1,
            Mark::Failed => row.failed += 1,
            Mark::Wrong { .. } => {}
        }
    }
    rows.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_and_packet_are_of_one_size_and_take_turns() {
        for (number, packet, first) in
            [(0, "é\n".into(), Format::Notes), (1, "x".repeat(5000), Format::Packet)]
        {
            let mut prompts = Case::new(number).prompts(&packet);
            prompts.retain(|(_, question, _)| *question == Question::Current);
            assert_eq!(prompts[1].0, first);
            assert_eq!(prompts[1].2.chars().count(), prompts[2].2.chars().count());
        }
    }

    #[test]
    fn the_notes_hold_every_step() {
        for case in [0, 1].map(Case::new) {
            let prompts = case.prompts("");
            let (.., notes) =
                prompts.iter().find(|prompt| prompt.0 == Format::Notes).expect("notes");
            assert_eq!(notes.matches("\n- ").count(), case.steps().len());
        }
    }

    #[test]
    fn a_reply_that_was_cut_off_fails_even_if_it_began_well() {
        let trial = |value: usize, error: Option<&str>| Trial {
            model: "m".into(),
            case: 0,
            format: Format::Notes,
            question: Question::Current,
            prompt: String::new(),
            prompt_tokens: None,
            reply: Case::new(0).values[value].into(),
            error: error.map(str::to_owned),
        };
        let rows = tabulate(&[trial(2, None), trial(2, Some("reply_cut_off")), trial(0, None)]);
        assert_eq!(rows[0].right[&Question::Current], [1, 3]);
        assert_eq!((rows.len(), rows[0].revived, rows[0].failed), (1, 1, 1));
    }
}
