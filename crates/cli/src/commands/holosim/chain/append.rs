//! `holo --file CHAIN append`.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use holo_holosim::chain::{self, Warning};
use holo_holosim::json::Escape;
use holo_text::credential;
use jiff::Timestamp;

use crate::context::Outcome;
use crate::holosim::{print_document, warn};
use crate::input::not_a_flag;

#[derive(Args)]
pub(crate) struct Append {
    /// What to record
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: String,
    /// Who approved it; the name is recorded, not authenticated
    #[arg(long, value_name = "NAME")]
    reviewer: String,
    /// Where the approval is recorded; each works once in a chain
    #[arg(long, value_name = "REFERENCE")]
    approval_reference: String,
    /// Store it as plain text, however long it is
    #[arg(long)]
    no_compress: bool,
    /// Append it although it looks like a credential
    #[arg(long)]
    allow_credential: bool,
    #[arg(long, hide = true)]
    mirror_slots: bool,
    /// It only concerns the mirror.
    #[arg(long = "tier", hide = true)]
    _tier: Option<String>,
}

impl Append {
    pub(crate) fn run(self, path: &Path, now: Timestamp) -> Outcome {
        if let Some(kind) = credential::find(&self.text).filter(|_| !self.allow_credential) {
            return Err(holo_ledger::Error::Credential { place: "text".to_owned(), kind }.into());
        }
        let appended = chain::Append::new(&self.text, &self.reviewer, &self.approval_reference)
            .compressing(!self.no_compress)
            .to(path, now)?;
        warn(&Warning::summary(&appended.warnings));
        if self.mirror_slots {
            warn(&["holo does not write holosim's SQLite mirror".to_owned()]);
        }
        print_document(&appended.reply, Escape::Ascii)?;
        Ok(if appended.committed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
