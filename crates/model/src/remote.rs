//! A model behind an HTTP server, in either dialect.

use std::ops::ControlFlow;

use crate::call::Call;
use crate::dialect::Dialect;
use crate::http::Http;
use crate::ollama::Ollama;
use crate::openai::OpenAi;
use crate::{Chat, Endpoint, Error, Listener, Model, Reply, Settings};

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

#[cfg(test)]
mod tests;
