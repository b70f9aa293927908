//! `holo spine` and `holo check-spines`: check holosim's Spine files.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_holosim::documents::spine::{MARKER, RailValidation, check_headers};
use holo_holosim::json::Escape;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::{describe_problem, emit};
use crate::input;
use crate::render::{GREEN, RED, counted};

/// Check that each line of a holosim Spine file starts with its bars
#[derive(Subcommand)]
pub(crate) enum Spine {
    /// Print holosim's rail validation
    ///
    /// As in holosim, the exit status is 0 if the Spine is valid, 2 if it is not, and 1 if the file
    /// is no Spine.
    RailValidate {
        /// The Spine
        file: PathBuf,
        /// How many bars each line needs
        #[arg(long, value_name = "N", default_value_t = 2)]
        minimum_depth: usize,
    },
}

/// Find files named like a Spine that lack its header
///
/// Looks at each Markdown file of the repository or folder whose name contains Spine, Invariant,
/// HSSCE, HOLO, Master_Index, Core or Loop.
#[derive(Args)]
#[expect(clippy::doc_markdown, reason = "this is help text")]
pub(crate) struct CheckSpines;

impl Spine {
    pub(crate) fn run(self, _: &Context) -> Outcome {
        let Self::RailValidate { file, minimum_depth } = self;
        let refused = |message| {
            Failure::refused(ErrorCode::NotASpine, message)
                .with_hint(format!("a Spine is a text file that opens with `| | {MARKER}`"))
        };
        let source = input::large_document(&file).map_err(|failure| refused(failure.message))?;
        let validation = RailValidation::of(&source, minimum_depth);
        let validation =
            validation.map_err(|error| refused(format!("{}: {error}", file.display())))?;
        emit(&validation, Escape::Raw, if validation.is_valid() { 0 } else { 2 })
    }
}

impl CheckSpines {
    #[expect(clippy::unused_self, reason = "a command without arguments runs like any other")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let report = check_headers(workspace(Path::new("."))?.root());
        context.verdict(report.problems.is_empty(), &report, |report| {
            let checked = counted(report.checked, "Spine", "Spines");
            if report.problems.is_empty() {
                return format!("{GREEN}ok{GREEN:#}: {checked} checked\n");
            }
            let count = counted(report.problems.len(), "problem", "problems");
            let rows = report.problems.iter().map(|problem| describe_problem(problem) + "\n");
            rows.chain([format!("{RED}{count}{RED:#}, {checked} checked\n")]).collect()
        })
    }
}
