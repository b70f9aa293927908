//! The groups of the review queue that were put to a person. They are read afresh whenever shown.

use holo_chain::EntryId;
use holo_cycle::View;
use holo_ledger::Ledger;
use holo_ledger::review::{Choice, Group, GroupCause, Survey};
use holo_text::plain::{clip, quote};
use jiff::Timestamp;
use serde::Serialize;

use super::error::Error;
use super::questions::{QUESTIONS, Questions};

/// How much of a claim's text a question shows.
const SHOWN_CHARS: usize = 200;

/// What waits for an answer.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Inbox {
    /// The most consequential first.
    pub questions: Vec<Question>,
    /// How many more groups of stale claims and conflicts there are, which only a review lists.
    pub unasked: usize,
}

/// A group of the review queue that was raised.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The first of its claims.
    pub id: EntryId,
    /// What is asked.
    pub question: String,
    /// The claims, less those that were dismissed. Dismissing is one more option.
    #[serde(flatten)]
    pub group: Group,
    /// When it was raised.
    pub asked: Timestamp,
}

impl Inbox {
    /// The questions of the engine in `view` that are still open in this workspace.
    pub fn read(ledger: &Ledger, view: Option<View<'_>>) -> Result<Self, Error> {
        let questions = view.map(|view| view.shared(QUESTIONS)).transpose()?.flatten();
        Ok(Self::of(&ledger.take_stock()?, &questions.unwrap_or_default()))
    }

    pub(super) fn of(survey: &Survey, asked: &Questions) -> Self {
        let raised = |group: Group| asked.raised(&group).map(|time| Question::new(group, time));
        let questions: Vec<_> = asked.undismissed(survey).filter_map(raised).collect();
        Self { unasked: survey.groups.len() - questions.len(), questions }
    }
}

impl Question {
    fn new(group: Group, asked: Timestamp) -> Self {
        let first = &group.claims[0].claim;
        let question = match group.claims.len() {
            _ if group.cause == GroupCause::Conflict => "Which of these stands?".to_owned(),
            1 => {
                let text = clip(first.text.as_deref().unwrap_or_default(), SHOWN_CHARS);
                format!("Is this still right? {}", quote(&text))
            }
            count => format!("Are these {count} claims still right?"),
        };
        Self { id: first.id, question, group: dismissible(group), asked }
    }
}

/// `group` with the one option that the inbox adds.
pub(super) fn dismissible(mut group: Group) -> Group {
    group.options.push(Choice::Dismiss.offered("change nothing, and do not ask again"));
    group
}
