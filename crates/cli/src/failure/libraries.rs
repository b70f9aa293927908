//! The hints for library errors that more than one command can meet.

use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::receipt::ReceiptError;
use holo_holosim::chain;
use holo_holosim::documents::DocumentError;
use holo_keys::KeyError;
use holo_ledger::ExportError;
use holo_ledger::receipt::RecordError;
use holo_permits::Refusal;

use super::error::Failure;
use crate::render::counted;

impl From<chain::Error> for Failure {
    fn from(error: chain::Error) -> Self {
        let advice = match &error {
            chain::Error::Broken { sound: 0, .. } => {
                "no entry verifies; check that this is a holosim chain, or restore it".to_owned()
            }
            chain::Error::Broken { sound, .. } => format!(
                "`holo --file CHAIN recover --out NEW` copies the {} before that line",
                counted(*sound, "good entry", "good entries")
            ),
            chain::Error::Cut { witness, .. } => {
                format!("restore the chain; if this was meant, delete {}", witness.display())
            }
            chain::Error::NoFile(_) => "check the path; only `append` creates a chain".to_owned(),
            chain::Error::Disk(_) => {
                "check the path, its permissions and the free space".to_owned()
            }
            _ => "`holo --file CHAIN doctor` says more".to_owned(),
        };
        Self::classified(error.classify(), error.to_string()).with_hint(advice)
    }
}

impl From<ReceiptError> for Failure {
    fn from(error: ReceiptError) -> Self {
        RecordError::from(error).into()
    }
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        let (code, class) = error.classify();
        let message = match error {
            RecordError::Ledger(error) => return holo_ledger::Error::into(error),
            other => other.to_string(),
        };
        let failure = Self::classified((code, class), message);
        let hint = match code {
            ErrorCode::NoMatch => "copy the text exactly, spacing included",
            ErrorCode::SeveralMatches => {
                "add some of the text around it to both --find and --replace"
            }
            ErrorCode::NoChange => "give a --replace that differs from --find",
            ErrorCode::Rejected => "no receipt was written; the validator's output is above",
            ErrorCode::OtherText => {
                "the validator changed the file; run it in a mode that only checks"
            }
            ErrorCode::NotInGit => "run `git init`, or move to the repository",
            ErrorCode::GitFailed => "see whether `git add --all --dry-run` works here",
            ErrorCode::CannotRun => "no shell reads the command; for one, give `sh -c '...'`",
            ErrorCode::NewerFormat | ErrorCode::Io | ErrorCode::Empty => return failure,
            ErrorCode::TooLarge => {
                "a receipt holds both the source and the result; edit a smaller file"
            }
            _ if class == ErrorClass::Refused => "do not rely on this receipt; make a new one",
            _ => "give the file exactly as `holo receipt` or `holo episode` wrote it",
        };
        failure.with_hint(hint)
    }
}

impl From<holo_interop::Error> for Failure {
    fn from(error: holo_interop::Error) -> Self {
        let error = match error {
            holo_interop::Error::Ledger(error)
            | holo_interop::Error::Export(ExportError::Ledger(error)) => {
                return error.into();
            }
            holo_interop::Error::Chain(error) => return error.into(),
            other => other,
        };
        let failure = Self::classified(error.classify(), error.to_string());
        match failure.code {
            ErrorCode::UnknownFormat => failure.with_hint(
                "`holo help import` lists the formats; the bulk form has one object on each line",
            ),
            ErrorCode::TruncatedExport | ErrorCode::AlteredExport => {
                failure.with_hint("copy or export it again; nothing was imported")
            }
            _ => failure,
        }
    }
}

impl From<holo_clients::Error> for Failure {
    fn from(error: holo_clients::Error) -> Self {
        let message = error.to_string();
        match error {
            holo_clients::Error::Flawed { .. } => {
                Self::bad_input(ErrorCode::InvalidConfig, message)
                    .with_hint("fix that file and run this again; nothing was written")
            }
            holo_clients::Error::Tracked(_) => Self::refused(ErrorCode::Tracked, message)
                .with_hint("untrack it with `git rm --cached`, or leave out --local"),
            holo_clients::Error::NoHome => {
                Self::environment(ErrorCode::Io, message).with_hint("set HOME")
            }
            holo_clients::Error::Raced(_) => Self::environment(ErrorCode::Io, message)
                .with_hint("close the client and run this again"),
            _ => Self::environment(ErrorCode::Io, message)
                .with_hint("check that path and its permissions, and run this again"),
        }
    }
}

impl From<holo_host::Error> for Failure {
    fn from(error: holo_host::Error) -> Self {
        let hint = match error {
            holo_host::Error::Ledger(error) => return error.into(),
            holo_host::Error::Url(_) => "the form is postgres://USER@HOST:PORT/DATABASE",
            holo_host::Error::NoHome => "set HOLO_DATA_DIR",
        };
        Self::classified(error.classify(), error.to_string()).with_hint(hint)
    }
}

impl From<DocumentError> for Failure {
    fn from(error: DocumentError) -> Self {
        Self::bad_input(ErrorCode::InvalidDocument, error.to_string())
    }
}

impl From<holo_harness::Error> for Failure {
    fn from(error: holo_harness::Error) -> Self {
        use holo_harness::Error;
        let message = error.to_string();
        match error {
            Error::Ledger(error) => error.into(),
            Error::Agent(error) => error.into(),
            Error::Model(error) => error.into(),
            Error::AdapterNotRun(..) => Self::bad_input(ErrorCode::AdapterNotRun, message).with_hint("give a program and its arguments after --; no shell reads them"),
            Error::AdapterFailed { .. } => Self::environment(ErrorCode::AdapterFailed, message).with_hint("it must print one line of JSON for each request, and flush; see docs/research/benchmark.md"),
            Error::EarlyReboot => Self::usage(message).with_hint("give --reboot-at 1 or more"),
            Error::TooFewTurns { least, .. } => Self::usage(message).with_hint(format!("give --turns {least} or more")),
            Error::Demo { .. } => Self::refused(ErrorCode::DemoFailed, message),
            Error::File(..) | Error::Kill(..) | Error::Signing(_) => Self::environment(ErrorCode::Io, message),
        }
    }
}

impl From<KeyError> for Failure {
    fn from(error: KeyError) -> Self {
        match error {
            KeyError::WrongPassphrase => Self::refused(error.code(), error.to_string())
                .with_hint("nothing was signed; try again, or name another key with --key"),
            _ => Self::environment(error.code(), error.to_string()),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        holo_ledger::Error::from(refusal).into()
    }
}
