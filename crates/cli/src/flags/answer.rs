//! The arguments of `review answer` and `inbox answer`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_agent::wake::Answer;

use super::evidence::EvidenceArgs;
use crate::failure::Failure;
use crate::input::{self, read_permit};

#[derive(Subcommand)]
pub(crate) enum AnswerCommand {
    /// Give one answer, to a group or to one claim
    Answer(Box<AnswerArgs>),
}

#[derive(Args)]
pub(crate) struct AnswerArgs {
    /// A group's key, which starts with g, or one claim's id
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

impl AnswerCommand {
    /// What is answered, and the answer.
    pub(crate) fn read(self) -> Result<(String, Answer), Failure> {
        let Self::Answer(given) = self;
        let AnswerArgs { id, option, text, reason, permit, grounds } = *given;
        let answer = Answer {
            option,
            text: text.map(input::text).transpose()?,
            reason,
            grounds: grounds.into_grounds()?,
            permit: permit.as_deref().map(read_permit).transpose()?,
        };
        Ok((id, answer))
    }
}
