//! How a model samples, and the limits on a call.

use std::time::Duration;

/// How to generate. Whatever is `None` is left to the next level: chat, settings, server.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sampling {
    /// Makes a reply repeatable, where the server can.
    pub seed: Option<u32>,
    /// 0 takes the likeliest token every time.
    pub temperature: Option<f64>,
    /// A reply that would be longer is [cut off](crate::Error::CutOff).
    pub max_tokens: Option<u32>,
    /// The context size in tokens. Only Ollama's own API can set it.
    pub context: Option<u32>,
}

/// What applies to every call of one model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// For chats that do not say.
    pub sampling: Sampling,
    /// For a whole call, retries included.
    pub timeout: Duration,
    /// How often to ask a busy or failing server again. A reply that has begun is never retried.
    pub retries: u32,
    /// The most text and tool calls in one reply.
    pub max_reply_bytes: usize,
}

impl Sampling {
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            seed: self.seed.or(other.seed),
            temperature: self.temperature.or(other.temperature),
            max_tokens: self.max_tokens.or(other.max_tokens),
            context: self.context.or(other.context),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sampling: Sampling::default(),
            // A model on a CPU can take minutes to load and to read its prompt.
            timeout: Duration::from_mins(5),
            retries: 2,
            max_reply_bytes: 1 << 20,
        }
    }
}
