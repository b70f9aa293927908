//! Why a model gave no whole reply.

use std::time::Duration;

use holo_codes::{ErrorClass, ErrorCode};

/// Why a model could not be set up, or gave no whole reply. No message holds a key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The URL is not one of a model server. It is not repeated, since it may hold a secret.
    #[error("the endpoint {0}")]
    InvalidEndpoint(&'static str),
    /// The command line cannot be split into a program and arguments.
    #[error("the model command {0}")]
    InvalidCommand(&'static str),
    /// The variable that was named holds no usable key.
    #[error("the variable named for the key is not set, or holds no key")]
    MissingKey,
    /// A key would cross the network unencrypted.
    #[error("a key is not sent to {0}, which is neither https nor on this machine")]
    InsecureKey(String),
    /// Nothing answered.
    #[error("cannot reach a model server at {endpoint}: {cause}")]
    NoServer {
        /// Where it was looked for.
        endpoint: String,
        /// What happened instead.
        cause: String,
    },
    /// The certificate of the server at this endpoint does not check out.
    #[error("the certificate of {0} is not trusted, has expired or is for another name")]
    Untrusted(String),
    /// The server does not have this model.
    #[error("the server has no model named {0:?}")]
    UnknownModel(String),
    /// The server wants a key, or another one.
    #[error("the model server refused access: {0}")]
    Unauthorized(String),
    /// The server pointed elsewhere.
    #[error("the model server answered with a redirect, which is not followed")]
    Redirected,
    /// The prompt is longer than the model can read.
    #[error("the prompt does not fit the model's context: {0}")]
    PromptTooLong(String),
    /// The model cannot call tools, chat or embed.
    #[error("the model cannot do that: {0}")]
    Unsupported(String),
    /// Any other refusal or failure.
    #[error("the model server answered {status}: {message}")]
    Server {
        /// The HTTP status.
        status: u16,
        /// What it said.
        message: String,
    },
    /// The model had more to say when it reached its limit of tokens.
    #[error("the reply was cut off at the limit of tokens")]
    CutOff {
        /// What it had said.
        partial: String,
    },
    /// The reply stopped before its end.
    #[error("the reply broke off: {0}")]
    Interrupted(String),
    /// The reply passed this many bytes.
    #[error("the reply is larger than the limit of {0} bytes")]
    TooLarge(usize),
    /// The call took longer than this.
    #[error("the model did not finish within {0:?}")]
    TimedOut(Duration),
    /// The reply is not in the form that was expected.
    #[error("the model's reply cannot be read: {0}")]
    Malformed(String),
    /// The command could not be started.
    #[error("cannot run {program}: {cause}")]
    CannotRun {
        /// The first word of the command.
        program: String,
        /// What the system said.
        cause: String,
    },
    /// The command did not exit 0.
    #[error("the model command failed ({0})")]
    CommandFailed(String),
    /// The listener broke off.
    #[error("the call to the model was cancelled")]
    Cancelled,
}

impl Error {
    /// A name for scripts, which does not change.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidEndpoint(_) => ErrorCode::InvalidEndpoint,
            Self::InvalidCommand(_) => ErrorCode::InvalidModelCommand,
            Self::MissingKey => ErrorCode::MissingApiKey,
            Self::InsecureKey(_) => ErrorCode::InsecureApiKey,
            Self::NoServer { .. } => ErrorCode::NoModelServer,
            Self::Untrusted(_) => ErrorCode::UntrustedCertificate,
            Self::UnknownModel(_) => ErrorCode::UnknownModel,
            Self::Unauthorized(_) => ErrorCode::ModelUnauthorized,
            Self::Redirected => ErrorCode::ModelRedirected,
            Self::PromptTooLong(_) => ErrorCode::PromptTooLong,
            Self::Unsupported(_) => ErrorCode::ModelUnsupported,
            Self::Server { .. } => ErrorCode::ModelServerError,
            Self::CutOff { .. } => ErrorCode::ReplyCutOff,
            Self::Interrupted(_) => ErrorCode::ReplyInterrupted,
            Self::TooLarge(_) => ErrorCode::ReplyTooLarge,
            Self::TimedOut(_) => ErrorCode::ModelTimeout,
            Self::Malformed(_) => ErrorCode::MalformedReply,
            Self::CannotRun { .. } => ErrorCode::ModelCommandNotRun,
            Self::CommandFailed(_) => ErrorCode::ModelCommandFailed,
            Self::Cancelled => ErrorCode::Cancelled,
        }
    }

    /// Its code, and whether the request or the model is at fault.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        let class = match self {
            Self::InvalidEndpoint(_)
            | Self::InvalidCommand(_)
            | Self::MissingKey
            | Self::InsecureKey(_)
            | Self::UnknownModel(_)
            | Self::PromptTooLong(_)
            | Self::Unsupported(_)
            | Self::CannotRun { .. } => ErrorClass::BadInput,
            _ => ErrorClass::Environment,
        };
        (self.code(), class)
    }

    /// Its message, unless that holds a credential: a command may print one of its own as it fails.
    pub fn screened_message(&self) -> String {
        let withheld =
            |kind| format!("the model failed; its message is withheld, as it holds {kind}");
        let message = self.to_string();
        holo_text::credential::find(&message).map_or(message, withheld)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        // Its own message can quote what the server sent.
        let what = if error.is_data() { "JSON of another shape" } else { "not JSON" };
        Self::Malformed(format!("it is {what}"))
    }
}

/// Someone else's message, as one line of bounded length.
pub(crate) fn brief(message: &str) -> String {
    holo_text::plain::clip(&message.split_whitespace().collect::<Vec<_>>().join(" "), 300)
}
