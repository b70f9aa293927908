//! `holo chat`: asks a model about the memory, one line of standard input at a time.

mod lines;
mod text;

use std::ops::ControlFlow;
use std::process::ExitCode;

use clap::Args;
use holo_agent::chat::{Assistant, Conversation, Error, MAIN, Turn};
use holo_ledger::Ledger;
use holo_model::Interrupt;
use holo_text::plain::line;
use lines::Lines;
use serde::{Deserialize, Serialize};
use text::Stream;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{AssistantArgs, no_model_named};
use crate::input;
use crate::output::{print, print_json};
use crate::render::{self, BOLD, DIM};
use crate::replies::Listing;

/// Ask a model about the memory
///
/// Each line of standard input is one question. The model can search, read and draft, and cannot
/// write. Under each answer come the claims it was given, with the statuses that holo computes.
/// With --json, each question gets exactly one line in reply.
///
/// A conversation is kept in this copy of the store, and is never synced.
#[derive(Args)]
pub(crate) struct Chat {
    /// The conversation to continue or start
    #[arg(long, short = 'c', value_name = "NAME", default_value = MAIN)]
    conversation: String,
    /// Read each line as {"question": TEXT, "conversation": NAME}, where the name is optional
    #[arg(long, group = "mode")]
    json_input: bool,
    #[command(flatten)]
    management: Management,
    #[command(flatten)]
    assistant: AssistantArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Instead of asking")]
struct Management {
    /// Print the conversation, with the current status of its claims
    #[arg(long, group = "mode")]
    history: bool,
    /// Print a draft that the model made, for `holo apply -`
    #[arg(long, group = "mode", value_name = "ID")]
    draft: Option<String>,
    /// Delete the conversation
    #[arg(long, group = "mode")]
    forget: bool,
    /// List the conversations
    #[arg(long, group = "mode")]
    list: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    conversation: Option<String>,
    question: String,
}

#[derive(Serialize)]
struct NamedTurn<'a> {
    conversation: &'a str,
    #[serde(flatten)]
    turn: &'a Turn,
}

#[derive(Serialize)]
struct History<'a> {
    conversation: &'a str,
    turns: &'a [Turn],
}

#[derive(Serialize)]
struct Deletion<'a> {
    conversation: &'a str,
    forgotten: bool,
}

impl Chat {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (ledger, name) = (context.ledger()?, &self.conversation);
        let conversation = Conversation::open(&ledger, name)?;
        match &self.management {
            Management { history: true, .. } => {
                let turns = conversation.turns()?;
                let reply = History { conversation: name, turns: &turns };
                context.reply(&reply, |_| text::history(name, &turns))
            }
            Management { draft: Some(id), .. } => {
                print_json(&conversation.draft(id)?).map(|()| ExitCode::SUCCESS)
            }
            Management { forget: true, .. } => {
                let forgotten = conversation.forget()?;
                let said = if forgotten { "Forgot the" } else { "There is no" };
                let reply = Deletion { conversation: name, forgotten };
                context.reply(&reply, |_| format!("{said} conversation {name}.\n"))
            }
            Management { list: true, .. } => {
                let names = Conversation::names(&ledger)?;
                context.reply(&Listing::Conversations(&names), |_| {
                    render::list(&names, |name| line(name) + "\n", "There are no conversations.")
                })
            }
            _ => self.converse(context, &ledger),
        }
    }

    /// Answers every line, whatever became of those before. Off a terminal, it exits as the last
    /// turn that failed.
    fn converse(&self, context: &Context, ledger: &Ledger) -> Outcome {
        let assistant = self.assistant.optional()?.ok_or_else(no_model_named)?;
        let interrupt = input::watch_ctrl_c()?;
        let (mut lines, mut exit) = (Lines::new(interrupt.clone()), ExitCode::SUCCESS);
        let is_interactive = context.is_interactive();
        let prompt = if is_interactive { format!("{BOLD}>{BOLD:#} ") } else { String::new() };
        if is_interactive {
            print(&format!("{DIM}Conversation {}. Ctrl-D ends it.{DIM:#}\n", self.conversation))?;
        }
        while let Some(line) = print(&prompt).map(|()| lines.next())? {
            let asked = line.and_then(|line| self.parse(line));
            let answer = |asked| self.answer(context, ledger, &assistant, &asked, &interrupt);
            if let Err(failure) = asked.and_then(answer) {
                exit = failure.report(context.json);
            }
        }
        if is_interactive { print("\n").map(|()| ExitCode::SUCCESS) } else { Ok(exit) }
    }

    fn parse(&self, line: String) -> Result<Question, Failure> {
        if !self.json_input {
            return Ok(Question { conversation: None, question: line });
        }
        holo_identity::parse(line.as_bytes()).map_err(|error| {
            Failure::bad_input(error.code(), error.to_string())
                .with_hint(r#"give one {"question": TEXT, "conversation": NAME} to a line"#)
        })
    }

    fn answer(
        &self,
        context: &Context,
        ledger: &Ledger,
        assistant: &Assistant,
        asked: &Question,
        interrupt: &Interrupt,
    ) -> Result<(), Failure> {
        let name = asked.conversation.as_deref().unwrap_or(&self.conversation);
        let (conversation, mut stream) = (Conversation::open(ledger, name)?, Stream::default());
        let turn = assistant.ask(&conversation, &asked.question, &mut |event| {
            if !context.json && print(&stream.show(event)).is_err() {
                return ControlFlow::Break(());
            }
            interrupt.flow()
        });
        print(stream.end_line())?;
        let answered = NamedTurn { conversation: name, turn: &turn? };
        context.reply(&answered, |answered| text::grounds(name, answered.turn)).map(drop)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let failure = Self::classified((error.code(), error.class()), error.to_string());
        failure.with_hint(match error {
            Error::Model(error) => return error.into(),
            Error::Ledger(error) => return error.into(),
            Error::BadName(_) => "`holo chat --list` lists the conversations",
            Error::Empty | Error::LongQuestion => "ask one short question to a line",
            Error::Credential { .. } => {
                "nothing was kept; if it is not a secret, add --allow-credential"
            }
            Error::Private => "add --private, or name another --conversation",
            Error::UnknownDraft(_) => "`holo chat --history` shows the conversation's drafts",
            Error::Damaged { .. } => "`holo chat --forget` with its --conversation starts it anew",
            Error::Erased => "ask again",
            Error::NoAnswer | Error::LongAnswer => "ask in other words, or try a larger model",
            _ => "check the free space; removing agent/chat-NAME from the store loses no turn",
        })
    }
}
