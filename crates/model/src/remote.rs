//! A model behind an HTTP server, in either dialect.

use std::ops::ControlFlow;

use serde_json::Value;

use crate::http::Http;
use crate::listen::Call;
use crate::ollama::Ollama;
use crate::openai::OpenAi;
use crate::{Chat, Endpoint, Error, Listener, Model, Reply, Sampling, Settings};

/// How many texts are embedded in one request. Some servers take no more.
const BATCH: usize = 32;

/// The dialect that a server speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// `/api/chat` and `/api/embed`.
    Ollama,
    /// `/v1/chat/completions` and `/v1/embeddings`.
    OpenAi,
}

/// A model that a server runs.
#[derive(Debug, Clone)]
pub struct Remote {
    api: Api,
    http: Http,
}

/// What differs between the APIs. A request is a route below the endpoint, and a body.
pub(crate) trait Dialect {
    fn chat(&self, http: &Http, chat: &Chat, sampling: Sampling) -> (&'static str, Value);
    /// Takes in one line of a streamed reply.
    fn read(&self, http: &Http, line: &str, call: &mut Call) -> Result<(), Error>;
    fn embed(&self, http: &Http, texts: &[&str]) -> (&'static str, Value);
    fn vectors(&self, body: &str) -> Result<Vec<Vec<f32>>, Error>;
}

impl Api {
    /// `OpenAi` for a URL that ends in `/v1`, as such servers publish theirs; else `Ollama`.
    pub fn of(endpoint: &Endpoint) -> Self {
        if endpoint.last_segment() == "v1" { Self::OpenAi } else { Self::Ollama }
    }

    fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Ollama => &Ollama,
            Self::OpenAi => &OpenAi,
        }
    }
}

impl Remote {
    /// The model `name` at `endpoint`. Nothing is contacted until it is called.
    pub fn new(api: Api, endpoint: Endpoint, name: impl Into<String>, settings: Settings) -> Self {
        Self { api, http: Http::new(endpoint, name.into(), settings) }
    }

    /// Where it is.
    pub fn endpoint(&self) -> &Endpoint {
        &self.http.endpoint
    }
}

impl Model for Remote {
    fn name(&self) -> &str {
        &self.http.model
    }

    fn stream(&self, chat: &Chat, listener: Listener) -> Result<Reply, Error> {
        let (http, dialect) = (&self.http, self.api.dialect());
        let (route, body) = dialect.chat(http, chat, chat.sampling.or(http.settings.sampling));
        let mut call = Call::new(http.settings, listener);
        let lines = http.post(route, &body);
        while let Some(line) = call.next(&lines)?.transpose()? {
            if !line.trim().is_empty() {
                dialect.read(http, line.trim(), &mut call)?;
            }
        }
        call.finish()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let (http, dialect) = (&self.http, self.api.dialect());
        let (mut vectors, mut nobody) = (Vec::new(), |_: &str| ControlFlow::Continue(()));
        for batch in texts.chunks(BATCH) {
            let (route, body) = dialect.embed(http, batch);
            let mut call = Call::new(http.settings, &mut nobody);
            let (lines, mut answer) = (http.post(route, &body), String::new());
            while let Some(line) = call.next(&lines)? {
                answer += &line?;
            }
            vectors.extend(crate::embeddings(dialect.vectors(&answer)?, batch.len())?);
        }
        crate::embeddings(vectors, texts.len())
    }
}

/// `object` without its null members, which some servers refuse.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// The declarations of a chat's tools, if it has any.
pub(crate) fn tools(chat: &Chat) -> Option<Vec<Value>> {
    (!chat.tools.is_empty()).then(|| chat.tools.iter().map(crate::Tool::declaration).collect())
}

#[cfg(test)]
mod tests;
