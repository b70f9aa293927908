//! The hints for a model that cannot be set up, or that fails.

use holo_model::Error;

use super::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::classified(error.classify(), error.screened_message()).with_hint(advice(&error))
    }
}

fn advice(error: &Error) -> &'static str {
    match error {
        Error::InvalidEndpoint(_) => {
            "give a base URL such as http://127.0.0.1:8080/v1; a key goes in --api-key-env"
        }
        Error::InvalidCommand(_) | Error::CannotRun { .. } => {
            "give a program and its arguments; no shell reads them, so use `sh -c '...'` for a pipe"
        }
        Error::MissingKey | Error::Unauthorized(_) => {
            "export the key, and give the variable's name, not its value, to --api-key-env"
        }
        Error::InsecureKey(_) => "use https, or a tunnel to a port on this machine",
        Error::NoServer { .. } => "start it (`ollama serve`), or name another with --endpoint",
        Error::Untrusted(_) => "check the URL; for a private authority, set SSL_CERT_FILE",
        Error::UnknownModel(_) => "`ollama list` shows Ollama's models; `ollama pull` fetches one",
        Error::Redirected => "if you trust where it leads, give that URL to --endpoint",
        Error::PromptTooLong(_) => "send less, or raise --context-size",
        Error::Unsupported(_) => "choose another model; `ollama show NAME` lists what one can do",
        Error::Server { status: 404 | 405, .. } | Error::Malformed(_) => {
            "check --endpoint and --api; a command must print UTF-8"
        }
        Error::Server { .. } | Error::Interrupted(_) => "see the server's log, and try again",
        Error::CutOff { .. } => "raise --max-tokens or --context-size",
        Error::TooLarge(_) => "set --max-tokens, or have the command print only its reply",
        Error::TimedOut(_) => "raise --model-timeout, or use a smaller model",
        Error::CommandFailed(_) => "run the command by hand, with a prompt on its standard input",
        Error::Cancelled => "run it again when you are ready",
    }
}
