//! `holo export`: writes out the whole ledger, or its claims as Markdown.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use holo_disk::Disk;
use holo_interop::Error;
use holo_ledger::{ExportError, Ledger};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::out_file::check_out;
use crate::render::counted;

/// Export the whole ledger; `holo import` restores it with the same ids
#[derive(Args)]
pub(crate) struct Export {
    /// Write a page of the live claims instead, to commit and review
    #[arg(long)]
    markdown: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Exported {
    out: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    entries: Option<u64>,
}

impl Export {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let Some(path) = self.out.as_deref().filter(|&path| path != "-") else {
            if context.json {
                let why = "an export is not one JSON document, so --json needs --out";
                return Err(Failure::usage(why));
            }
            return match self.write(&ledger, io::stdout().lock()) {
                // A reader that has seen enough, such as `head`, is no failure.
                Err(ExportError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                    Ok(ExitCode::SUCCESS)
                }
                written => {
                    written.map(|_| ExitCode::SUCCESS).map_err(|error| Error::from(error).into())
                }
            };
        };
        check_out(path)?;
        let entries =
            replace(path, |file| self.write(&ledger, file)).map_err(|error| match error {
                ExportError::Output(error) => Failure::unwritable(path, &error),
                other => Error::from(other).into(),
            })?;
        context.reply(&Exported { out: path.display().to_string(), entries }, |exported| {
            let what =
                exported.entries.map_or("the page".into(), |n| counted(n, "entry", "entries"));
            format!("wrote {what} to {}\n", exported.out)
        })
    }

    /// Returns the number of entries, unless it wrote a page.
    fn write(&self, ledger: &Ledger, mut out: impl Write) -> Result<Option<u64>, ExportError> {
        if !self.markdown {
            return ledger.upkeep().export(out).map(Some);
        }
        out.write_all(ledger.upkeep().markdown()?.as_bytes())?;
        out.flush()?;
        Ok(None)
    }
}

/// Writes beside `path` and then renames, so that a failure leaves an earlier export whole.
fn replace<T>(
    path: &Path,
    write: impl FnOnce(&File) -> Result<T, ExportError>,
) -> Result<T, ExportError> {
    // A link, a pipe or a device is written through, not replaced.
    if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
        return write(&File::create(path)?);
    }
    let replacement = Disk::default().stage(path, b"").map_err(|error| error.source)?;
    let written = write(&File::options().write(true).open(replacement.temporary())?)?;
    replacement.commit().map_err(|error| error.source)?;
    Ok(written)
}
