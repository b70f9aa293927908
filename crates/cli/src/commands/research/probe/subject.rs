//! The flags that say what `holo probe run` probes.

use clap::Args;
use holo_codes::ErrorCode;
use holo_harness::probe::{Driver, Features, Pool, Subject};
use holo_model::Error;

use crate::failure::Failure;
use crate::flags::ModelOptions;
use crate::input;

const PROTOCOL: &str = "the command must read one JSON value from each line of its input, and \
    answer it with one line: a JSON number, string, array of numbers, or labels with scores";

/// What to probe.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(super) struct SubjectArgs {
    /// A command that answers each line of JSON with a line: a number, a string, an array of numbers, or labels with scores
    #[arg(last = true, conflicts_with = "model")]
    command: Vec<String>,
    /// A model on a server: its embeddings or, with one of the next two, its replies
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Compare replies by their embeddings from this model
    #[arg(long, value_name = "NAME", group = "features")]
    embed_with: Option<String>,
    /// Compare replies by how often each word occurs
    #[arg(long, group = "features")]
    by_words: bool,
    /// An instruction that precedes each input, and is never transformed
    #[arg(long, value_name = "TEXT", requires = "features", conflicts_with = "command")]
    system: Option<String>,
    #[command(flatten)]
    options: ModelOptions,
}

impl SubjectArgs {
    /// Nothing is started or contacted yet.
    pub(super) fn driver(&self) -> Result<Driver, Failure> {
        let features = match &self.embed_with {
            Some(name) => Some(Features::Embedding(self.options.remote(name)?.into())),
            None => self.by_words.then_some(Features::Words),
        };
        let settings = self.options.settings();
        let subject = match (&self.model, self.command.split_first()) {
            (Some(name), _) if features.is_none() => Subject::Embedder(self.options.remote(name)?),
            (Some(name), _) => Subject::Generator {
                model: self.options.remote(name)?,
                system: self.system.clone(),
                seed: settings.sampling.seed,
            },
            (None, Some((program, args))) => {
                Subject::Command(Pool::new(program, args, settings.timeout))
            }
            (None, None) => {
                return Err(Failure::bad_input(ErrorCode::NoModel, "no model was named")
                    .with_hint("add --model NAME, or end with -- COMMAND"));
            }
        };
        let interrupt = input::watch_ctrl_c()?;
        Ok(Driver { subject, features, interrupt })
    }
}

/// `error`, with the hint that fits what was being probed.
pub(super) fn explain(driver: &Driver, error: Error) -> Failure {
    let hint = match (&driver.subject, &error) {
        (Subject::Command(_), Error::TimedOut(_)) => {
            "have the command flush its output after each line (`python -u`), or raise --timeout"
        }
        (Subject::Command(_), Error::CommandFailed(_) | Error::Malformed(_)) => PROTOCOL,
        (Subject::Embedder(_), Error::Unsupported(_)) => {
            "to probe its replies instead, add --embed-with NAME or --by-words"
        }
        _ => return error.into(),
    };
    Failure::from(error).with_hint(hint)
}
