//! Models that follow a script, for tests: one in the process, and one behind a loopback server.
//!
//! ```
//! use holo_model::scripted::{Scripted, Step};
//! use holo_model::{Chat, Model};
//!
//! let model = Scripted::new([Step::say("Seven."), Step::CutOff("Ele".into())]);
//! assert_eq!(model.chat(&Chat::user("Name a prime."))?.text, "Seven.");
//! assert_eq!(model.chat(&Chat::user("Another.")).unwrap_err().code(), "reply_cut_off");
//! assert_eq!(model.chats().len(), 2);
//! # Ok::<(), holo_model::Error>(())
//! ```

mod request;
mod server;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

pub use request::Request;
use serde_json::Value;
pub use server::Server;

use crate::call::Call;
use crate::{Chat, Error, Listener, Model, Reply, Settings, ToolCall};

/// What a scripted model does with one chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// Says this, a word at a time.
    Say(String),
    /// Asks for tools.
    Call(Vec<ToolCall>),
    /// Says this and reaches its limit of tokens.
    CutOff(String),
    /// Says this and hangs up.
    Drop(String),
    /// Says this and falls silent, until it is cancelled or the time is up.
    Hang(String),
    /// Does not have the model.
    UnknownModel,
    /// Finds the prompt too long.
    PromptTooLong,
    /// Answers with this HTTP status and body.
    Raw(u16, String),
}

/// A [`Model`] that follows a script, and embeds with [`embedding`].
pub struct Scripted {
    script: Mutex<Script>,
    chats: Mutex<Vec<Chat>>,
}

type Script = Box<dyn FnMut(&Chat) -> Step + Send>;

impl Step {
    /// Says `text`.
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }

    /// Asks for one tool.
    pub fn call(name: &str, arguments: &Value) -> Self {
        let arguments = arguments.to_string();
        Self::Call(vec![ToolCall { arguments, id: String::new(), name: name.into() }])
    }
}

impl Scripted {
    /// Takes one step for each chat, and fails once they have run out.
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut next = in_turn(Vec::from_iter(steps));
        Self::with(move |_| next())
    }

    /// Lets `script` choose each step, and do what else should happen during a call.
    pub fn with(script: impl FnMut(&Chat) -> Step + Send + 'static) -> Self {
        Self { script: Mutex::new(Box::new(script)), chats: Mutex::default() }
    }

    /// What it has been asked, in order.
    pub fn chats(&self) -> Vec<Chat> {
        lock(&self.chats).clone()
    }
}

impl Model for Scripted {
    fn name(&self) -> &'static str {
        "scripted"
    }

    fn stream(&self, chat: &Chat, listener: Listener) -> Result<Reply, Error> {
        lock(&self.chats).push(chat.clone());
        let step = lock(&self.script)(chat);
        let mut call = Call::new(Settings::default(), listener);
        words(&step).try_for_each(|word| call.say(word))?;
        match step {
            Step::Say(_) => call.stop("stop"),
            Step::Call(calls) => {
                calls.into_iter().try_for_each(|asked| call.call(None, asked))?;
                call.stop("stop");
            }
            Step::CutOff(_) => call.stop("length"),
            Step::Drop(_) => {}
            Step::Hang(_) => loop {
                call.go_on()?;
                thread::sleep(Duration::from_millis(10));
            },
            Step::UnknownModel => return Err(Error::UnknownModel(self.name().into())),
            Step::PromptTooLong => return Err(Error::PromptTooLong(TOO_LONG.into())),
            Step::Raw(status, message) => return Err(Error::Server { status, message }),
        }
        call.finish()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        Ok(texts.iter().map(|text| embedding(text)).collect())
    }
}

/// How often each letter occurs in `text`, case aside, and then a 1.
pub fn embedding(text: &str) -> Vec<f32> {
    let mut counts = vec![0.0; 26];
    for letter in text.bytes().filter(u8::is_ascii_alphabetic) {
        counts[usize::from(letter.to_ascii_lowercase() - b'a')] += 1.0;
    }
    counts.push(1.0);
    counts
}

const TOO_LONG: &str = "the input length exceeds the context length";

fn in_turn(steps: Vec<Step>) -> impl FnMut() -> Step {
    let mut steps = steps.into_iter();
    move || steps.next().unwrap_or_else(|| Step::Raw(410, "the script has ended".into()))
}

fn words(step: &Step) -> impl Iterator<Item = &str> {
    match step {
        Step::Say(text) | Step::CutOff(text) | Step::Drop(text) | Step::Hang(text) => text.as_str(),
        _ => "",
    }
    .split_inclusive(' ')
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
