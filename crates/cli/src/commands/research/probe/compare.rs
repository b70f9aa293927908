//! `holo probe compare`: saved reports, side by side.

use std::path::{Path, PathBuf};

use clap::Args;
use holo_codes::ErrorCode;
use holo_probe::{CompareError, Signature, compare};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{self, Files};
use super::text;
use crate::context::{Context, Outcome};
use crate::failure::Failure;

const HINT: &str =
    "give the JSON that `holo probe run` writes with --output, or prints with --json";

#[derive(Args)]
pub(crate) struct Compare {
    /// Files that each hold a report or a list of them, or - for standard input
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Write the comparison there, as JSON and as a heat map in SVG and PNG
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "it lacks model_name, sim_threshold, signature or transform_names")]
enum Document {
    Reports(Vec<Signature>),
    Report(Signature),
    /// An earlier comparison, which `DIR/*.json` names too.
    Comparison {
        #[serde(rename = "model_names")]
        _names: Vec<IgnoredAny>,
    },
}

impl Compare {
    pub(super) fn run(&self, context: &Context) -> Outcome {
        let mut signatures = Vec::new();
        for path in &self.reports {
            signatures.extend(read(path)?);
        }
        let comparison = compare(&signatures)?;
        let mut files = Files::under(self.output.as_deref())?;
        files.comparison(&comparison)?;
        context.reply(&comparison, |comparison| text::comparison(comparison) + &files.written())
    }
}

impl From<CompareError> for Failure {
    fn from(error: CompareError) -> Self {
        Self::bad_input(ErrorCode::Incomparable, error.to_string()).with_hint(match error {
            CompareError::TooFew => "name more; with three or more the result says most",
            CompareError::Thresholds(..) => "probe each model with the same --threshold",
            CompareError::NothingShared => "leave out reports on another kind of input",
            CompareError::Malformed(_) => HINT,
        })
    }
}

fn read(path: &Path) -> Result<Vec<Signature>, Failure> {
    match serde_json::from_str(&files::read(path)?) {
        Ok(Document::Reports(signatures)) => Ok(signatures),
        Ok(Document::Report(signature)) => Ok(vec![signature]),
        Ok(Document::Comparison { .. }) => Ok(Vec::new()),
        Err(error) => {
            let message = format!("{} is not a probe's report: {error}", path.display());
            Err(Failure::bad_input(ErrorCode::WrongShape, message).with_hint(HINT))
        }
    }
}
