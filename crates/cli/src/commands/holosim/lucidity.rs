//! `holo lucidity`.

use std::path::PathBuf;

use clap::Args;
use holo_holosim::documents::lucidity::Extraction;
use holo_holosim::json::{Escape, Object};

use crate::context::{Context, Outcome};
use crate::holosim::{emit, sealed};

/// List the findings that an evidence analysis contradicts
///
/// Prints holosim's receipt. The exit status is 0 whether or not there are any, and 2 if the
/// analysis does not match its seal or its results do not follow from its evidence.
#[derive(Args)]
pub(crate) struct Lucidity {
    /// holosim's evidence analysis receipt
    #[arg(long, value_name = "FILE")]
    analysis: PathBuf,
}

impl Lucidity {
    pub(crate) fn run(self, _: &Context) -> Outcome {
        match sealed(&self.analysis) {
            Ok(analysis) => emit(&Extraction::of(analysis)?, Escape::Ascii, 0),
            Err(failure) => {
                let reply = Object::new()
                    .with("status", "ERROR")
                    .with("code", "LUCIDITY_ANALYSIS_INVALID")
                    .with("error", failure.message);
                emit(&reply, Escape::Ascii, 2)
            }
        }
    }
}
