//! One client for Ollama, OpenAI-compatible endpoints and commands that stand in for a model.
//!
//! What a model says is a proposal: nothing here reads a ledger or acts on a reply.
//!
//! ```no_run
//! use holo_model::{Api, Chat, Endpoint, Model, Remote, Settings};
//!
//! let model = Remote::new(Api::Ollama, Endpoint::default(), "llama3.2", Settings::default());
//! let reply = model.chat(&Chat::user("Name a prime."))?;
//! println!("{}", reply.text);
//! # Ok::<(), holo_model::Error>(())
//! ```

mod call;
mod chat;
mod command;
mod dialect;
mod endpoint;
mod error;
mod http;
mod interrupt;
mod ollama;
mod openai;
mod remote;
#[cfg(any(test, feature = "scripted"))]
pub mod scripted;
mod settings;

use std::ops::ControlFlow;

pub use chat::{Chat, Message, Reply, Tool, ToolCall, Usage};
pub use command::Command;
pub use endpoint::Endpoint;
pub use error::Error;
pub use interrupt::Interrupt;
pub use remote::{Api, Remote};
pub use settings::{Sampling, Settings};

/// Is given each piece of a reply as it arrives, and cancels the call by breaking.
///
/// While the model is silent it is given `""` ten times a second, so it can cancel then too.
pub type Listener<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<()>;

/// Something that answers a conversation. Calls block, and may be made from several threads.
pub trait Model: Send + Sync {
    /// The model's name, or the command line that stands in for one.
    fn name(&self) -> &str;

    /// The next reply in `chat`. Only a whole reply is `Ok`.
    fn stream(&self, chat: &Chat, listener: Listener) -> Result<Reply, Error>;

    /// One vector for each of `texts`, in order and all of one length.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error>;

    /// [`Model::stream`], with nobody listening.
    fn chat(&self, chat: &Chat) -> Result<Reply, Error> {
        self.stream(chat, &mut |_| ControlFlow::Continue(()))
    }
}

/// `vectors`, if they are what [`Model::embed`] promises for `count` texts.
fn embeddings(vectors: Vec<Vec<f32>>, count: usize) -> Result<Vec<Vec<f32>>, Error> {
    let fault = if vectors.len() != count {
        format!("{} embeddings for {count} texts", vectors.len())
    } else if vectors.iter().any(|vector| vector.is_empty() || vector.len() != vectors[0].len()) {
        "embeddings that are empty or differ in length".into()
    } else if !vectors.iter().flatten().all(|number| number.is_finite()) {
        "an embedding that is not finite".into()
    } else {
        return Ok(vectors);
    };
    Err(Error::Malformed(fault))
}
