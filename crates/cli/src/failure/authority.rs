//! The hints for errors about permits, keys and guards.

use std::io::Write;

use holo_codes::ErrorCode;
use holo_keys::KeyError;
use holo_ledger::Error;

use super::error::Failure;

/// `error`, with the next step if it concerns a permit, a key or a guard.
pub(crate) fn advised(error: Error) -> Failure {
    let hint = match error.code() {
        _ if !matches!(error.cause(), Error::Authority(_)) => return error.into(),
        ErrorCode::UnknownKey => {
            "`holo trust list` shows whose signatures count; `holo trust add` adds one"
        }
        ErrorCode::MalformedEnvelope
        | ErrorCode::ExtraField
        | ErrorCode::BadSignature
        | ErrorCode::WrongType => {
            "use the file exactly as `holo permit issue` or `holo seal` wrote it"
        }
        ErrorCode::WrongAction | ErrorCode::WrongTarget => {
            "`holo permit show` says what it allows; a command's directory counts too"
        }
        ErrorCode::WrongStore => {
            "issue it here: a clone, a copy and a repaired store each have a new name"
        }
        ErrorCode::TooEarly => "wait, or check this machine's clock",
        ErrorCode::NoPermit | ErrorCode::Expired | ErrorCode::Used | ErrorCode::Revoked => {
            "a person can sign one with `holo permit issue`"
        }
        ErrorCode::GivenFails => "`holo show` says how that claim stands",
        ErrorCode::HeadMoved => "`holo replay` shows what was added; then ask for a new permit",
        ErrorCode::IllegibleConfig => {
            "mend that file or remove it; until then nothing guarded is allowed"
        }
        ErrorCode::NoConfig => "set HOLO_CONFIG_DIR",
        ErrorCode::InvalidWindow => "give a --ttl such as 10m",
        _ => return error.into(),
    };
    Failure::from(error).with_hint(hint)
}

pub(crate) fn key_failure(error: &KeyError) -> Failure {
    match error {
        KeyError::WrongPassphrase => Failure::refused(error.code(), error.to_string())
            .with_hint("nothing was signed; try again, or name another key with --key"),
        _ => Failure::environment(error.code(), error.to_string()),
    }
}
