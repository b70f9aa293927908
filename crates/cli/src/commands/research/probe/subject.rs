//! A command or a server, as a model that can be probed.

use clap::Args;
use holo_codes::ErrorCode;
use holo_model::{Chat, Error, Interrupt, Message, Model, Remote};
use holo_probe::{Output, Rng};
use serde::Serialize;
use serde_json::Value;

use super::process::Pool;
use crate::failure::Failure;
use crate::flags::ModelOptions;

const PROTOCOL: &str = "the command must read one JSON value from each line of its input, and \
    answer it with one line: a JSON number, string or array of numbers";

/// What to probe.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(super) struct Subject {
    /// A command that answers each line of JSON with a line: a number, a string or an array of numbers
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

pub(super) struct Driver {
    source: Source,
    /// What a reply in text is compared by.
    features: Option<Features>,
    interrupt: Interrupt,
}

enum Source {
    Command(Pool),
    Embedder(Remote),
    Generator { model: Remote, system: Option<String>, seed: Option<u32> },
}

enum Features {
    Embedding(Box<Remote>),
    Words,
}

impl Subject {
    /// Nothing is started or contacted yet.
    pub(super) fn driver(&self) -> Result<Driver, Failure> {
        let features = match &self.embed_with {
            Some(name) => Some(Features::Embedding(self.options.remote(name)?.into())),
            None => self.by_words.then_some(Features::Words),
        };
        let settings = self.options.settings();
        let source = match (&self.model, self.command.split_first()) {
            (Some(name), _) if features.is_none() => Source::Embedder(self.options.remote(name)?),
            (Some(name), _) => Source::Generator {
                model: self.options.remote(name)?,
                system: self.system.clone(),
                seed: settings.sampling.seed,
            },
            (None, Some((program, args))) => {
                Source::Command(Pool::new(program, args, settings.timeout))
            }
            (None, None) => {
                return Err(Failure::bad_input(ErrorCode::NoModel, "no model was named")
                    .with_hint("add --model NAME, or end with -- COMMAND"));
            }
        };
        let interrupt = Interrupt::watch().map_err(|error| {
            Failure::environment(ErrorCode::Io, format!("cannot watch for Ctrl-C: {error}"))
        })?;
        Ok(Driver { source, features, interrupt })
    }
}

impl Driver {
    pub(super) fn name(&self) -> String {
        match &self.source {
            Source::Command(pool) => pool.name(),
            Source::Embedder(model) | Source::Generator { model, .. } => model.name().to_owned(),
        }
    }

    /// Ends a command. If that fails, no result can be trusted.
    pub(super) fn finish(&self) -> Result<(), Failure> {
        let Source::Command(pool) = &self.source else { return Ok(()) };
        pool.finish().map_err(|error| self.explain(error))
    }

    pub(super) fn explain(&self, error: Error) -> Failure {
        let hint = match (&self.source, &error) {
            (Source::Command(_), Error::TimedOut(_)) => {
                "have the command flush its output after each line (`python -u`), or raise --timeout"
            }
            (Source::Command(_), Error::CommandFailed(_) | Error::Malformed(_)) => PROTOCOL,
            (Source::Embedder(_), Error::Unsupported(_)) => {
                "to probe its replies instead, add --embed-with NAME or --by-words"
            }
            _ => return error.into(),
        };
        Failure::from(error).with_hint(hint)
    }

    fn ask(&self, input: &Value, rng: &mut Rng) -> Result<Output, Error> {
        let text = || input.as_str().map_or_else(|| input.to_string(), str::to_owned);
        match &self.source {
            Source::Command(pool) => pool.ask(input, &self.interrupt),
            Source::Embedder(model) => embed(model, &text()),
            Source::Generator { model, system, seed } => {
                let system = system.iter().cloned().map(Message::system);
                let mut chat = Chat::new(system.chain([Message::user(text())]));
                // A seed for each call shows the model's noise, and shows the same noise next time.
                chat.sampling.seed = seed.or_else(|| Some(rng.u32(..1 << 31)));
                match model.stream(&chat, &mut |_| self.interrupt.flow()) {
                    Ok(reply) => Ok(Output::Text(reply.text)),
                    Err(Error::CutOff { partial }) if !partial.is_empty() => {
                        Ok(Output::Text(partial))
                    }
                    Err(error) => Err(error),
                }
            }
        }
    }
}

impl<I: Serialize> holo_probe::Model<I> for Driver {
    type Error = Error;

    fn output(&self, input: &I, rng: &mut Rng) -> Result<Output, Error> {
        self.interrupt.flow().continue_value().ok_or(Error::Cancelled)?;
        match (self.ask(&serde_json::to_value(input)?, rng)?, &self.features) {
            (output, None) => Ok(output),
            (Output::Text(reply), Some(Features::Embedding(model))) => embed(model, &reply),
            (Output::Text(reply), Some(Features::Words)) => {
                Ok(holo_probe::text::word_distribution(&reply).into())
            }
            (_, Some(_)) => {
                Err(Error::Malformed("--embed-with and --by-words need a string".into()))
            }
        }
    }
}

fn embed(model: &Remote, text: &str) -> Result<Output, Error> {
    Ok(Output::Vector(model.embed(&[text])?.into_iter().flatten().map(f64::from).collect()))
}
