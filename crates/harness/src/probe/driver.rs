//! A command or a model server, as something that `holo-probe` can probe.

use holo_model::{Chat, Error, Interrupt, Message, Model, Remote};
use holo_probe::{Output, Rng};
use serde::Serialize;
use serde_json::Value;

use super::Pool;

/// Gives a probe's inputs to a subject, and turns its replies into outputs that can be compared.
pub struct Driver {
    /// What is probed.
    pub subject: Subject,
    /// How replies in text are compared. With `None`, they must be equal.
    pub features: Option<Features>,
    /// Cancels the probe.
    pub interrupt: Interrupt,
}

/// What is probed.
pub enum Subject {
    /// A command's answers.
    Command(Pool),
    /// A model's embeddings.
    Embedder(Remote),
    /// A model's replies.
    Generator {
        /// The model.
        model: Remote,
        /// An instruction that precedes each input.
        system: Option<String>,
        /// The seed of every call. With `None`, each call draws its own.
        seed: Option<u32>,
    },
}

/// What a reply in text is compared by.
pub enum Features {
    /// Its embedding from this model.
    Embedding(Box<Remote>),
    /// How often each word occurs.
    Words,
}

impl Driver {
    /// Ends a command. If that fails, no result can be trusted.
    pub fn finish(&self) -> Result<(), Error> {
        if let Subject::Command(pool) = &self.subject { pool.finish() } else { Ok(()) }
    }

    /// What to call the subject in a report.
    pub fn name(&self) -> String {
        match &self.subject {
            Subject::Command(pool) => pool.name(),
            Subject::Embedder(model) | Subject::Generator { model, .. } => model.name().to_owned(),
        }
    }

    fn ask(&self, input: &Value, rng: &mut Rng) -> Result<Output, Error> {
        let text = || input.as_str().map_or_else(|| input.to_string(), str::to_owned);
        match &self.subject {
            Subject::Command(pool) => pool.ask(input, &self.interrupt),
            Subject::Embedder(model) => embed(model, &text()),
            Subject::Generator { model, system, seed } => {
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
