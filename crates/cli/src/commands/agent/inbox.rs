//! `holo inbox`: the questions that wakes have raised, and answering them.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use holo_agent::host::Snapshot;
use holo_agent::wake::{self, Answered, Choice, Question};
use holo_cycle::View;
use holo_ledger::Ledger;

use super::engine::{how_to_turn_on, with_waker};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::EvidenceArgs;
use crate::input::{self, prompt, read_permit};
use crate::output::print;
use crate::render::{self, counted};

/// See and answer the questions that `holo wake` raised
///
/// It raises only a few a day; `holo review` lists everything. On a terminal
/// it asks each in turn.
#[derive(Args)]
pub(crate) struct Inbox {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only list them, even on a terminal
    #[arg(long)]
    list: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Apply one of a question's options
    Answer(Box<Answer>),
}

#[derive(Args)]
struct Answer {
    /// The question, or any other stale or conflicted claim
    id: String,
    /// An option's name or number, or `recommended`; `keep` keeps the side that ID names
    option: String,
    /// The new wording, for `correct`; `-` reads standard input
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Why, for the claim's history
    #[arg(long, allow_hyphen_values = true)]
    reason: Option<String>,
    /// The permit, if a guard covers the change
    #[arg(long, value_name = "FILE")]
    permit: Option<PathBuf>,
    #[command(flatten)]
    grounds: EvidenceArgs,
}

impl Inbox {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        if let Some(Action::Answer(given)) = self.action {
            let Answer { id, option, text, reason, permit, grounds } = *given;
            let answer = wake::Answer {
                option,
                text: text.map(input::text).transpose()?,
                reason,
                grounds: grounds.into_grounds()?,
                permit: permit.as_deref().map(read_permit).transpose()?,
            };
            return context.reply(&apply(&ledger, &id, answer)?, answered);
        }
        let snapshot = wake::home(&ledger)?.read()?;
        let view = snapshot.as_ref().map(Snapshot::view);
        let inbox = wake::Inbox::read(&ledger, view)?;
        if context.is_interactive() && !self.list && !inbox.questions.is_empty() {
            return walk(&ledger, &inbox);
        }
        let policy = view.map(View::policy).transpose()?.flatten();
        context.reply(&inbox, |inbox| {
            let mut text: String =
                inbox.questions.iter().map(|question| question.to_string() + "\n").collect();
            text += &match inbox.questions.first() {
                Some(Question { id, recommended, .. }) => {
                    let text = if recommended == "correct" { " --text TEXT" } else { "" };
                    render::hint(&format!(
                        "answer like this: `holo inbox answer {id:.8} {recommended}{text}`"
                    ))
                }
                None if policy.is_none() => {
                    "no question is waiting\n".to_owned() + &render::hint(how_to_turn_on())
                }
                None => "no question is waiting\n".to_owned(),
            };
            text + &unasked(inbox)
        })
    }
}

fn walk(ledger: &Ledger, inbox: &wake::Inbox) -> Outcome {
    for question in &inbox.questions {
        print(&format!("\n{question}"))?;
        loop {
            let given =
                prompt("its number, [s] skip or [q] quit: ")?.map(|answer| answer.to_lowercase());
            let option = match given.as_deref() {
                None | Some("q" | "quit") => return Ok(ExitCode::SUCCESS),
                Some("s" | "skip" | "") => break,
                Some(option) => option,
            };
            // By name, so that it is the option that was shown, whatever has changed since.
            let mut numbered = (1_usize..).zip(&question.options);
            let chosen = numbered
                .find(|(number, offered)| number.to_string() == option || offered.name == option);
            let Some((_, chosen)) = chosen else { continue };
            let text = if chosen.choice == Choice::Correct { prompt("new text: ")? } else { None };
            let answer = wake::Answer { option: chosen.name.clone(), text, ..Default::default() };
            match apply(ledger, &question.id.to_string(), answer) {
                Ok(done) => break print(&answered(&done))?,
                Err(failure) => print(&failure.text())?,
            }
        }
    }
    print(&unasked(inbox))?;
    Ok(ExitCode::SUCCESS)
}

fn apply(ledger: &Ledger, id: &str, answer: wake::Answer) -> Result<Answered, Failure> {
    with_waker(ledger, &wake::home(ledger)?, |waker| waker.answer(id, answer))
}

fn answered(done: &Answered) -> String {
    let note = (done.answer == "dismiss")
        .then(|| "it will not be asked again; `holo review` still lists it".into());
    render::claim(&done.claim) + &render::notes(note.as_slice())
}

fn unasked(inbox: &wake::Inbox) -> String {
    if inbox.unasked == 0 {
        return String::new();
    }
    let more =
        counted(inbox.unasked, "stale claim or conflict is", "stale claims or conflicts are");
    render::hint(&format!("{more} not in the inbox; `holo review` lists all"))
}
