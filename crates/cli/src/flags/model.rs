//! The flags that choose a model and say how to call it.

use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use holo_agent::chat::Assistant;
use holo_codes::ErrorCode;
use holo_model::{Api, Command, Endpoint, Model, Remote, Sampling, Settings};

use super::values::timeout;
use crate::failure::Failure;
use crate::flags::number_in;

/// A model, and what it may be told.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct AssistantArgs {
    #[command(flatten)]
    model: ModelArgs,
    /// Let the model see private notes too
    #[arg(long)]
    private: bool,
    /// Send and keep a turn even if it looks like it holds a credential
    #[arg(long)]
    allow_credential: bool,
}

impl AssistantArgs {
    /// The assistant, if a model was named. Nothing is contacted yet.
    pub(crate) fn optional(&self) -> Result<Option<Assistant>, Failure> {
        let assistant = |model| {
            Assistant::new(model)
                .seeing_private(self.private)
                .allowing_credentials(self.allow_credential)
        };
        Ok(self.model.optional()?.map(assistant))
    }
}

/// One model, or a command in its place.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArgs {
    /// The model's name on the server
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// A command to use instead: it reads the prompt and prints the reply
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["model", "endpoint", "api"])]
    model_command: Option<String>,
    #[command(flatten)]
    options: ModelOptions,
}

/// Where models are and how to call them. `--seed` and `--timeout` are left to each command.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelOptions {
    /// The server's base URL [default: Ollama on 127.0.0.1:11434]
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The API it speaks [default: openai if the URL ends in /v1, else ollama]
    #[arg(long, value_enum)]
    api: Option<Dialect>,
    /// The environment variable that holds the key for this endpoint
    #[arg(long, value_name = "VARIABLE")]
    api_key_env: Option<String>,
    /// How freely to sample; 0 takes the likeliest token
    #[arg(long, value_name = "NUMBER", value_parser = number_in(0.0..=2.0))]
    temperature: Option<f64>,
    /// The seed to sample with
    #[arg(long, value_name = "N")]
    model_seed: Option<u32>,
    /// The longest reply; one that is cut off counts as a failure
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// The context size to ask Ollama for
    #[arg(long, value_name = "TOKENS", value_parser = value_parser!(u32).range(1..))]
    context_size: Option<u32>,
    /// How long one call may take, such as 90s or 10m
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = timeout)]
    model_timeout: Duration,
    /// How often to ask a busy or failing server again
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(..=10))]
    model_retries: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dialect {
    Ollama,
    Openai,
}

impl ModelArgs {
    /// The model that was named, if one was. Nothing is contacted yet.
    pub(crate) fn optional(&self) -> Result<Option<Box<dyn Model>>, Failure> {
        Ok(match (&self.model, &self.model_command) {
            (Some(name), _) => Some(Box::new(self.options.remote(name)?)),
            (None, Some(line)) => Some(Box::new(self.options.command(line)?)),
            (None, None) => None,
        })
    }
}

impl ModelOptions {
    /// The model `name`. In `NAME@URL` it has its own server, which gets no key of `--endpoint`.
    pub(crate) fn remote(&self, name: &str) -> Result<Remote, Failure> {
        let (name, url, dialect, key) = match name.find("@http") {
            Some(at) => (&name[..at], Some(&name[at + 1..]), None, None),
            None => (name, self.endpoint.as_deref(), self.api, self.api_key_env.as_deref()),
        };
        if name.trim().is_empty() {
            return Err(no_model_named());
        }
        let endpoint: Endpoint = url.map(str::parse).transpose()?.unwrap_or_default();
        let endpoint = endpoint.with_key_from_env(key)?;
        let api = match dialect {
            Some(Dialect::Ollama) => Api::Ollama,
            Some(Dialect::Openai) => Api::OpenAi,
            None => Api::of(&endpoint),
        };
        if api == Api::OpenAi && self.context_size.is_some() {
            return Err(Failure::usage("the openai API cannot set a context size")
                .with_hint("set it on the server, and leave out --context-size"));
        }
        Ok(Remote::new(api, endpoint, name, self.settings()))
    }

    pub(crate) fn command(&self, line: &str) -> Result<Command, Failure> {
        Ok(Command::new(line, self.settings())?)
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings {
            sampling: Sampling {
                seed: self.model_seed,
                temperature: self.temperature,
                max_tokens: self.max_tokens,
                context: self.context_size,
            },
            timeout: self.model_timeout,
            retries: self.model_retries,
            ..Settings::default()
        }
    }
}

pub(crate) fn no_model_named() -> Failure {
    Failure::bad_input(ErrorCode::NoModel, "no model was named")
        .with_hint("add --model NAME (`ollama list` shows yours), or --model-command COMMAND")
}
