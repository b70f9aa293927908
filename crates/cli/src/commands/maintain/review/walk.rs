//! Asking about each topic on a terminal, one key for each answer.

use std::collections::{HashSet, VecDeque};
use std::process::ExitCode;
use std::rc::Rc;

use console::Term;
use holo_ledger::Ledger;
use holo_ledger::review::{Answer, Choice, Group, Key};

use super::decision::{Decision, Settle};
use super::editor;
use super::keys::{self, Action, Binding};
use super::topic::Topic;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::outlast_the_terminal;
use crate::output::print;
use crate::render::{DIM, counted, note, notes};

/// A walk through the review queue, or through the inbox.
pub(crate) struct Walk<'a> {
    pub(crate) context: &'a Context,
    pub(crate) ledger: &'a Ledger,
    /// The topics as they are once some answers have been written.
    pub(crate) read_again: &'a dyn Fn() -> Result<Vec<Topic>, Failure>,
    pub(crate) settle: Settle<'a>,
}

/// One pass over some topics.
#[derive(Default)]
struct Pass {
    now: Position,
    /// Where each undo goes back to.
    earlier: Vec<Position>,
    decisions: Vec<Decision>,
    /// An edit that was refused, so that the next one starts from it.
    refused_edit: Option<(Key, String)>,
}

#[derive(Clone, Default)]
struct Position {
    topics: VecDeque<Rc<Topic>>,
    /// How many topics are behind, and how many decisions came of them.
    passed: usize,
    decided: usize,
}

#[derive(PartialEq)]
enum End {
    Finished,
    Quit,
}

impl Walk<'_> {
    /// Asks about `topics`, and then about whatever the answers bring into the queue.
    pub(crate) fn through(&self, mut topics: Vec<Topic>) -> Outcome {
        outlast_the_terminal()?;
        let (mut asked, mut exit) = (HashSet::new(), ExitCode::SUCCESS);
        while !topics.is_empty() {
            asked.extend(topics.iter().flat_map(Topic::ids));
            let mut pass = Pass::default();
            pass.now.topics = topics.into_iter().map(Rc::new).collect();
            // What was answered is written even if the terminal is gone.
            let end = pass.ask(self.ledger);
            if !self.write(pass.decisions) {
                exit = ExitCode::FAILURE;
            }
            topics = (self.read_again)()?;
            let left = topics.len();
            topics.retain(|topic| topic.ids().iter().any(|id| !asked.contains(id)));
            if end? == End::Quit || topics.is_empty() {
                print(&remainder(left))?;
                break;
            }
        }
        Ok(exit)
    }

    /// Returns whether each decision was written.
    fn write(&self, mut decisions: Vec<Decision>) -> bool {
        decisions.sort_by_key(Decision::rank);
        let mut is_complete = true;
        for decision in decisions {
            let written = decision.write(self.context, self.ledger, self.settle);
            is_complete &= written.is_ok();
            // The rest must be written whether or not anyone can read this.
            let _ = print(&written.unwrap_or_else(|failure| failure.text()));
        }
        is_complete
    }
}

impl Pass {
    fn ask(&mut self, ledger: &Ledger) -> Result<End, Failure> {
        loop {
            let action = match self.now.topics.front().cloned() {
                Some(topic) => self.ask_about(&topic, ledger)?,
                None if self.decisions.is_empty() => return Ok(End::Finished),
                None => {
                    let answers = counted(self.decisions.len(), "answer", "answers");
                    print(&format!("\n{answers} to write\n"))?;
                    match read_action(&keys::at_the_end())? {
                        Action::Next => return Ok(End::Finished),
                        action => action,
                    }
                }
            };
            match action {
                Action::Quit => return Ok(End::Quit),
                Action::Undo if let Some(earlier) = self.earlier.pop() => {
                    self.decisions.truncate(earlier.decided);
                    self.now = earlier;
                }
                _ => {}
            }
        }
    }

    /// Shows `topic`, and takes keys until one of them leaves it. Returns that key's action.
    fn ask_about(&mut self, topic: &Topic, ledger: &Ledger) -> Result<Action, Failure> {
        let Position { topics, passed, .. } = &self.now;
        let (number, total) = (passed + 1, passed + topics.len());
        print(&format!("\n{DIM}({number}/{total}){DIM:#} {}", topic.text()))?;
        let more_are_certain = topics.iter().skip(1).any(|later| later.certain().is_some());
        let bindings = keys::bindings(topic, more_are_certain, !self.earlier.is_empty());
        loop {
            let (action, before) = (read_action(&bindings)?, self.now.clone());
            if matches!(action, Action::Undo | Action::Quit) {
                return Ok(action);
            }
            match self.take(action, topic, ledger) {
                Ok(()) => {
                    self.now.decided = self.decisions.len();
                    self.earlier.push(before);
                    return Ok(action);
                }
                Err(failure) => print(&failure.text())?,
            }
        }
    }

    /// Notes what `action` decides about `topic`, and moves on. If it fails, nothing has changed.
    fn take(&mut self, action: Action, topic: &Topic, ledger: &Ledger) -> Result<(), Failure> {
        let decisions = match (action, topic) {
            (Action::AdoptCertain, _) => {
                let certain = self.now.topics.iter().filter_map(|topic| topic.certain());
                let adopt = |group: &Group| (group.clone(), Answer::new(Choice::Adopt));
                let decisions = rehearsed(ledger, certain.map(adopt).collect())?;
                self.now.topics.retain(|topic| topic.certain().is_none());
                self.now.passed += decisions.len();
                self.decisions.extend(decisions);
                return Ok(());
            }
            (Action::Split, Topic::Claims(group)) => {
                self.replace_topic(group.split());
                return Ok(());
            }
            (Action::Edit, Topic::Claims(group)) => return self.edit(group, ledger),
            (Action::Choose(choice), Topic::Claims(group)) => {
                rehearsed(ledger, vec![((**group).clone(), Answer::new(choice))])?
            }
            (Action::Approve, Topic::Proposal(view)) => vec![Decision::Apply(view.id)],
            (Action::Approve, _) => vec![Decision::Approve(topic.ids())],
            (Action::Reject, Topic::Proposal(view)) => {
                vec![Decision::Reject(view.id, read_line("reason")?)]
            }
            (Action::Reply, Topic::Question(view)) => {
                vec![Decision::Reply(view.id, read_line("answer")?)]
            }
            (Action::Reopen, Topic::Episode(view)) => {
                vec![Decision::Reopen(view.id, read_line("reason")?)]
            }
            (Action::Dismiss, Topic::Episode(view)) => vec![Decision::Dismiss(view.id)],
            _ => Vec::new(),
        };
        self.decisions.extend(decisions);
        self.now.passed += 1;
        self.replace_topic([]);
        Ok(())
    }

    /// The claims that the person does not reword are asked about again.
    fn edit(&mut self, group: &Group, ledger: &Ledger) -> Result<(), Failure> {
        let saved = match &self.refused_edit {
            Some((key, refused)) if *key == group.key => editor::edit(refused)?,
            _ => editor::edit(&editor::form(group))?,
        };
        let mut answers = editor::answers(group, &saved);
        self.refused_edit = Some((group.key, saved));
        if !group.is_several() {
            // One text settles a whole conflict.
            answers.truncate(1);
        }
        let reworded: HashSet<_> = answers.iter().map(|(one, _)| one.claims[0].claim.id).collect();
        self.decisions.extend(rehearsed(ledger, answers)?);
        if reworded.is_empty() {
            return print(&note("no text was changed"));
        }
        let rest = group.only(|item| group.is_several() && !reworded.contains(&item.claim.id));
        self.now.passed += 1;
        self.replace_topic(rest);
        Ok(())
    }

    fn replace_topic(
        &mut self,
        parts: impl IntoIterator<Item = Group, IntoIter: DoubleEndedIterator>,
    ) {
        self.now.topics.pop_front();
        for part in parts.into_iter().rev() {
            self.now.topics.push_front(Rc::new(part.into()));
        }
    }
}

/// Tries each answer now, so that a refusal comes while the person can still answer otherwise.
fn rehearsed(ledger: &Ledger, answers: Vec<(Group, Answer)>) -> Result<Vec<Decision>, Failure> {
    for (group, answer) in &answers {
        print(&notes(&ledger.rehearse(group, answer)?))?;
    }
    Ok(answers.into_iter().map(|settlement| Decision::Settle(settlement.into())).collect())
}

/// Waits for one of the keys. Ctrl-C, Ctrl-D and the end of the input quit.
fn read_action(bindings: &[Binding]) -> Result<Action, Failure> {
    loop {
        print(&keys::prompt(bindings))?;
        let key = match Term::stdout().read_key_raw() {
            Ok(console::Key::CtrlC | console::Key::Char('q' | '\u{4}')) | Err(_) => {
                return print("q\n").map(|()| Action::Quit);
            }
            Ok(console::Key::Char(key)) if !key.is_control() => key,
            Ok(_) => ' ',
        };
        print(&format!("{key}\n"))?;
        match bindings.iter().find(|binding| binding.key == key).map(|binding| binding.action) {
            Some(Action::Help) => print(&keys::help(bindings))?,
            Some(action) => return Ok(action),
            None => {}
        }
    }
}

/// Ctrl-C gives up on the line, and on no answer before it.
fn read_line(what: &'static str) -> Result<String, Failure> {
    print(&format!("{what}: "))?;
    let typed = Term::stdout().read_line_initial_text("").ok();
    let typed = typed.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    typed.ok_or_else(|| {
        Failure::usage(format!("no {what} was given")).with_hint("n leaves this for later")
    })
}

fn remainder(left: usize) -> String {
    match left {
        0 => "nothing is left to answer\n".to_owned(),
        _ => counted(left, "question is", "questions are") + " left for later\n",
    }
}
