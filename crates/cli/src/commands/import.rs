//! Brings notes in from a file.

use std::io::{self, Read};
use std::path::PathBuf;

use clap::Args;
use holo_ledger::{Progress, bulk_notes};

use crate::context::{Context, Outcome};
use crate::grounds::CredentialArgs;
use crate::input;
use crate::render::{counted, notes};

/// Bring in many claims at once: all of them, or none
///
/// Each line is {"text": ..., "cite": [...], "scope": ...}; only the text is required. Importing
/// a file again adds nothing, and never brings back what was corrected or erased.
#[derive(Args)]
pub(crate) struct Import {
    /// The file; `-` reads standard input
    file: PathBuf,
    /// Check and count, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not cite the paths that the notes mention
    #[arg(long)]
    no_cite: bool,
    #[command(flatten)]
    credential: CredentialArgs,
}

impl Import {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        let mut how = holo_ledger::Import::default();
        (how.dry_run, how.no_cite) = (self.dry_run, self.no_cite);

        let source = Watched { source: input::open(&self.file)?, progress: &*context.progress };
        context.progress.start("importing", self.file.metadata().map_or(0, |file| file.len()));
        let tally = ledger.import(bulk_notes(source), &how);
        context.progress.finish();

        context.reply(&tally?, |tally| {
            let verb = if self.dry_run { "would import" } else { "imported" };
            let mut text = format!("{verb} {}\n", counted(tally.imported, "claim", "claims"));
            text.extend(
                tally.skipped_by.iter().map(|(why, count)| format!("skipped {count}: {why}\n")),
            );
            text + &notes(&tally.warnings)
        })
    }
}

/// Reports what is read as progress.
struct Watched<'a, R> {
    source: R,
    progress: &'a dyn Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&bytes| self.progress.advance(bytes as u64))
    }
}
