//! The codes and hints for errors of holo's own agent.

use holo_agent::host;
use holo_agent::wake::Error;
use holo_codes::ErrorCode;
use holo_cycle::Code;

use super::error::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        let bad_input = |code, hint| Self::bad_input(code, &message).with_hint(hint);
        let environment = |code, hint| Self::environment(code, &message).with_hint(hint);
        match error {
            Error::Ledger(error) => (*error).into(),
            Error::Refused(refusal) if refusal.code == Code::NotFound => {
                bad_input(ErrorCode::NotFound, "`holo policy` shows what is set")
            }
            Error::Refused(_) => Self::refused(ErrorCode::Refused, &message)
                .with_hint("`holo policy` shows what is set"),
            Error::Host(host::Error::BadName(_)) => {
                bad_input(ErrorCode::Usage, "`holo cycles` names the agents")
            }
            Error::Host(host::Error::Busy(_)) => {
                environment(ErrorCode::Busy, "run this again when it has ended")
            }
            Error::Host(host::Error::Checkpoint(holo_checkpoint::Error::Io(_))) => {
                Self::environment(ErrorCode::Io, &message)
            }
            Error::Host(
                host::Error::Newer(_) | host::Error::Checkpoint(holo_checkpoint::Error::Newer(_)),
            ) => environment(ErrorCode::NewerFormat, "upgrade holo; nothing was changed"),
            Error::Host(host::Error::Damaged { .. } | host::Error::Checkpoint(_)) => environment(
                ErrorCode::EngineDamaged,
                "the ledger is not affected; `holo cycles --fall-back` returns to the last sound \
             checkpoint, and removing that agent's directory starts it anew",
            ),
            _ => Self::environment(ErrorCode::Io, &message),
        }
    }
}

impl From<host::Error> for Failure {
    fn from(error: host::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<holo_cycle::Error> for Failure {
    fn from(error: holo_cycle::Error) -> Self {
        Error::from(error).into()
    }
}
