//! The keys that answer a topic on a terminal.

use holo_ledger::review::{AnswerOption, Choice, Group, GroupCause};

use super::topic::Topic;
use crate::render::{BOLD, DIM};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Choose(Choice),
    Edit,
    Approve,
    Reject,
    Reply,
    Reopen,
    Dismiss,
    AdoptCertain,
    Split,
    Next,
    Undo,
    Quit,
    Help,
}

pub(super) struct Binding {
    pub(super) key: char,
    pub(super) action: Action,
    /// For the prompt.
    word: &'static str,
    /// For the help.
    meaning: String,
}

/// The keys for `topic`. `y` only ever takes a draft or advice, so that a habit of pressing it
/// marks nothing false as true.
pub(super) fn bindings(topic: &Topic, more_are_certain: bool, can_undo: bool) -> Vec<Binding> {
    let approve =
        || bind('y', Action::Approve, "approve", "apply it, with your key if it needs one");
    let mut bindings = match topic {
        Topic::Claims(group) if group.cause == GroupCause::Unapproved => {
            [approve()].into_iter().chain(for_group(group)).collect()
        }
        Topic::Claims(group) => for_group(group),
        Topic::Proposal(_) => vec![approve(), bind('r', Action::Reject, "reject", "turn it down")],
        Topic::Unreviewed(..) => vec![approve()],
        Topic::Question(_) => vec![bind('e', Action::Reply, "answer", "type the answer")],
        Topic::Episode(_) => vec![
            bind('o', Action::Reopen, "reopen", "watch it settle again, with your key"),
            bind('d', Action::Dismiss, "dismiss", "stop watching it"),
        ],
    };
    if more_are_certain {
        let meaning = "take every draft that is certain, from here on";
        bindings.push(bind('A', Action::AdoptCertain, "all certain", meaning));
    }
    bindings.push(bind('n', Action::Next, "next", "leave this for later"));
    if can_undo {
        bindings.push(bind('u', Action::Undo, "undo", "take back the last answer"));
    }
    bindings.push(bind('q', Action::Quit, "quit", "write the answers so far, and stop"));
    bindings.push(bind('?', Action::Help, "help", "show this"));
    bindings
}

/// The keys for when every topic has been asked.
pub(super) fn at_the_end() -> Vec<Binding> {
    vec![
        bind('y', Action::Next, "write them", "write the answers"),
        bind('u', Action::Undo, "undo", "take back the last answer"),
    ]
}

pub(super) fn prompt(bindings: &[Binding]) -> String {
    let offer = |Binding { key, word, .. }: &Binding| format!("{BOLD}[{key}]{BOLD:#} {word}");
    bindings.iter().map(offer).collect::<Vec<_>>().join("  ") + ": "
}

pub(super) fn help(bindings: &[Binding]) -> String {
    let row = |Binding { key, meaning, .. }: &Binding| format!("  {key}  {DIM}{meaning}{DIM:#}\n");
    bindings.iter().map(row).collect()
}

fn for_group(group: &Group) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for (number, AnswerOption { name, label, choice, .. }) in (1..).zip(&group.options) {
        let (key, word) = match choice {
            Choice::Adopt => ('y', "adopt"),
            Choice::AdoptAll => ('a', "adopt, and the dependents are still true"),
            Choice::Confirm => ('t', "still true"),
            Choice::Correct => {
                bindings.push(bind('e', Action::Edit, "edit", "reword in your editor"));
                continue;
            }
            Choice::Retract if group.is_contradiction() => ('r', "retract 1"),
            Choice::Retract => ('r', "retract"),
            Choice::RetractAll => ('R', "retract with dependents"),
            Choice::Dismiss => ('d', "dismiss"),
            Choice::Keep { .. } if let Some(digit) = char::from_digit(number, 10) => {
                (digit, "keep")
            }
            _ => continue,
        };
        if group.recommended.as_ref() == Some(name) && key != 'y' {
            let word = if key == 'r' { "retract, as advised" } else { "keep 1, as advised" };
            let because = group.because.unwrap_or_default();
            bindings.push(bind('y', Action::Choose(*choice), word, format!("{label}: {because}")));
        }
        bindings.push(bind(key, Action::Choose(*choice), word, label));
    }
    if group.is_several() {
        bindings.push(bind('s', Action::Split, "split", "ask about each change, or each claim"));
    }
    bindings
}

fn bind(key: char, action: Action, word: &'static str, meaning: impl Into<String>) -> Binding {
    Binding { key, action, word, meaning: meaning.into() }
}
