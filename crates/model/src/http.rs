//! Posts JSON to one endpoint and reads the answer by lines, asking again while it is busy.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use crate::error::brief;
use crate::{Endpoint, Error, Settings};

/// The most that one answer may take on the wire, where each token is wrapped in an object.
pub(crate) const MAX_WIRE_BYTES: usize = 128 << 20;
const MAX_ERROR_BYTES: u64 = 64 << 10;
const CONNECT: Duration = Duration::from_secs(10);
/// Doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);

/// How servers say that a prompt is too long.
const TOO_LONG: [&str; 5] =
    ["context length", "context size", "context window", "prompt is too long", "model length"];

pub(crate) type Line = Result<String, Error>;

#[derive(Debug, Clone)]
pub(crate) struct Http {
    agent: Agent,
    pub(crate) endpoint: Endpoint,
    pub(crate) model: String,
    pub(crate) settings: Settings,
}

impl Http {
    pub(crate) fn new(endpoint: Endpoint, model: String, settings: Settings) -> Self {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(Proxy::try_from_env().filter(|_| !endpoint.is_loopback()))
            .timeout_connect(Some(CONNECT))
            .timeout_global(Some(settings.timeout))
            .user_agent(concat!("holo/", env!("CARGO_PKG_VERSION")));
        // A proxy may speak TLS even where the endpoint does not.
        if endpoint.is_https() || !endpoint.is_loopback() {
            config = config.tls_config(tls());
        }
        Self { agent: config.build().into(), endpoint, model, settings }
    }

    /// The lines of the answer. Another thread reads them, so that the caller can give up at any
    /// moment; that thread hangs up at the next line, or at the timeout.
    pub(crate) fn post(&self, route: &str, body: &Value) -> Receiver<Line> {
        let (sender, lines) = mpsc::sync_channel(64);
        let (http, url) = (self.clone(), format!("{}{route}", self.endpoint));
        let body = body.to_string();
        thread::spawn(move || {
            let response = http.send(&url, &body, &sender);
            if let Err(error) = response.and_then(|response| http.relay(response, &sender)) {
                let _ = sender.send(Err(error));
            }
        });
        lines
    }

    /// What a server's `error` means. Servers differ in status and shape, so the words decide.
    pub(crate) fn refusal(&self, status: u16, error: &Value) -> Error {
        let said = error["message"].as_str().or(error.as_str());
        let message = brief(&self.endpoint.redact(said.unwrap_or(&error.to_string())));
        let lower = message.to_lowercase();
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        match status {
            300..400 => Error::Redirected,
            // A refusal of a key tends to quote part of it.
            401 if self.endpoint.authorization().is_some() => {
                Error::Unauthorized("it did not accept the key".into())
            }
            401 | 403 => Error::Unauthorized(message),
            _ if has(&TOO_LONG) => Error::PromptTooLong(message),
            _ if has(&["does not support"]) => Error::Unsupported(message),
            400 | 404 if has(&["model"]) && has(&["not found", "not exist", "invalid model"]) => {
                Error::UnknownModel(self.model.clone())
            }
            _ => Error::Server { status, message },
        }
    }

    fn send(&self, url: &str, body: &str, to: &SyncSender<Line>) -> Result<Response<Body>, Error> {
        let started = Instant::now();
        let (mut retries, mut pause) = (self.settings.retries, FIRST_PAUSE);
        loop {
            let mut request = self.agent.post(url).content_type("application/json");
            if let Some(authorization) = self.endpoint.authorization() {
                request = request.header("authorization", authorization);
            }
            let (error, wait) = match request.send(body) {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => {
                    let wait = retry_after(&response).unwrap_or(pause);
                    (self.read_refusal(response), wait)
                }
                Err(error) => (self.unanswered(error), pause),
            };
            let may_pass = matches!(
                error,
                Error::Interrupted(_)
                    | Error::Server { status: 408 | 429 | 500 | 502..=504 | 529, .. }
            );
            let left = self.settings.timeout.saturating_sub(started.elapsed());
            if !may_pass || retries == 0 || wait > left.min(LONGEST_PAUSE) {
                return Err(error);
            }
            thread::sleep(wait);
            // A blank line means nothing in either dialect, and finds out if anyone still listens.
            to.send(Ok(String::new())).map_err(|_| Error::Cancelled)?;
            (retries, pause) = (retries - 1, LONGEST_PAUSE.min(2 * pause));
        }
    }

    fn relay(&self, response: Response<Body>, to: &SyncSender<Line>) -> Result<(), Error> {
        let mut body = BufReader::new(response.into_body().into_reader().take(MAX_WIRE_BYTES as _));
        loop {
            let mut line = Vec::new();
            let read = body.read_until(b'\n', &mut line).map_err(|error| match error.into() {
                ureq::Error::Timeout(_) => Error::TimedOut(self.settings.timeout),
                _ => Error::Interrupted("the connection was lost".into()),
            })?;
            if body.get_ref().limit() == 0 {
                return Err(Error::TooLarge(MAX_WIRE_BYTES));
            }
            let line = String::from_utf8(line);
            let line = line.map_err(|_| Error::Malformed("it is not UTF-8".into()))?;
            if read == 0 || to.send(Ok(line)).is_err() {
                return Ok(());
            }
        }
    }

    fn read_refusal(&self, response: Response<Body>) -> Error {
        let (status, mut bytes) = (response.status().as_u16(), Vec::new());
        // The status says enough if the explanation breaks off.
        let _ = response.into_body().into_reader().take(MAX_ERROR_BYTES).read_to_end(&mut bytes);
        let body = serde_json::from_slice(&bytes);
        let body = body.unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&bytes)));
        self.refusal(status, body.get("error").unwrap_or(&body))
    }

    fn unanswered(&self, error: ureq::Error) -> Error {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let cause = match error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => "connecting took too long".into(),
            ureq::Error::Timeout(_) => return Error::TimedOut(self.settings.timeout),
            ureq::Error::Io(error) if is_about_a_certificate(&error) => {
                return Error::Untrusted(self.endpoint.to_string());
            }
            ureq::Error::Io(error) => match error.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
                    return Error::Interrupted("the server hung up without answering".into());
                }
                _ => error.to_string(),
            },
            other => other.to_string(),
        };
        Error::NoServer { endpoint: self.endpoint.to_string(), cause }
    }
}

/// Trusts what the system trusts, or what `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
#[expect(deprecated, reason = "it lacks post-quantum key exchange, but builds in seconds")]
fn tls() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots.iter().map(|der| Certificate::from_der(der).to_owned())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

fn is_about_a_certificate(error: &io::Error) -> bool {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    response.headers().get("retry-after")?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}
