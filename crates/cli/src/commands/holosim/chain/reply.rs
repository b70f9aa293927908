//! Replies and failures in holosim's manner.

use std::io::Write;
use std::process::ExitCode;

use holo_holosim::chain::Error;
use holo_holosim::json::{Escape, Value};
use holo_text::plain::line;

use crate::context::{Context, Outcome, print};
use crate::failure::Failure;
use crate::render::{counted, notes};

/// Prints `document` indented. One that could drive a terminal is escaped to ASCII regardless.
pub(crate) fn print_document(document: &Value, escape: Escape) -> Result<(), Failure> {
    let text = document.indented(escape);
    let is_plain = escape == Escape::Ascii || text.lines().all(|it| line(it).trim() == it.trim());
    print(&(if is_plain { text } else { document.indented(Escape::Ascii) } + "\n"))
}

pub(crate) fn warn(warnings: &[String]) {
    aside(&notes(warnings));
}

/// holosim's failure: one marked line on standard output, and exit 1.
pub(crate) fn fail(context: &Context, failure: Failure) -> Outcome {
    if context.json {
        return Err(failure);
    }
    print(&format!("❌ {}\n", line(&failure.message)))?;
    aside(&failure.text());
    Ok(ExitCode::FAILURE)
}

fn aside(text: &str) {
    // The reply does not depend on anyone reading these.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advice = match &error {
            Error::Broken { sound: 0, .. } => {
                "no entry verifies; check that this is a holosim chain, or restore it".to_owned()
            }
            Error::Broken { sound, .. } => format!(
                "`holo --file CHAIN recover --out NEW` copies the {} before that line",
                counted(*sound, "good entry", "good entries")
            ),
            Error::Cut { witness, .. } => {
                format!("restore the chain; if this was meant, delete {}", witness.display())
            }
            Error::Disk(_) => "check the path, its permissions and the free space".to_owned(),
            _ => "`holo --file CHAIN doctor` says more".to_owned(),
        };
        Self::classified(error.classify(), error.to_string()).with_hint(advice)
    }
}
