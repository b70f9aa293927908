//! Writing replies and errors to standard output and standard error.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use holo_codes::{ErrorClass, ErrorCode};
use serde::Serialize;

use crate::failure::Failure;

/// Writes to standard output, dropping the colours unless it is a terminal.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    delivered(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    delivered(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// A reader that has seen enough, such as `head`, is no failure.
fn delivered(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::environment(ErrorCode::Io, format!("cannot write the reply: {error}")))
        }
        _ => Ok(()),
    }
}

impl Failure {
    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self, json: bool) -> ExitCode {
        #[derive(Serialize)]
        struct ErrorReply<'a> {
            error: &'a Failure,
        }
        if !(json && print_json(&ErrorReply { error: &self }).is_ok()) {
            // With standard error gone too, the status is all there is to say.
            tell(&self.text());
        }
        ExitCode::from(match self.class {
            ErrorClass::Refused => 1,
            ErrorClass::BadInput => 2,
            ErrorClass::Environment => 3,
        })
    }
}

/// Writes beside the reply, which may be JSON.
pub(crate) fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
