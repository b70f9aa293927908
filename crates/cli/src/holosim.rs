//! Reading and printing holosim's chains and documents, for the commands that accept them.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use holo_codes::ErrorCode;
use holo_holosim::chain::{self, Chain, Warning};
use holo_holosim::documents::spine::{MASTER_INDEX, MasterIndex, Problem};
use holo_holosim::documents::{Document, DocumentError, Sealed};
use holo_holosim::json::{self, Escape, Value};
use holo_text::plain::line;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::workspace;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::out_file::save;
use crate::output::{print, tell};
use crate::render::{counted, notes};

/// The verified chain. Its warnings go to standard error.
pub(crate) fn open_chain(path: &Path) -> Result<Chain, Failure> {
    let chain = Chain::open(path)?;
    warn(&Warning::summary(chain.warnings()));
    Ok(chain)
}

/// The chain or its damage, for a command that reports either. A file that is not there is neither:
/// the command line is wrong.
pub(crate) fn examine_chain(path: &Path) -> Result<Result<Chain, chain::Error>, Failure> {
    match Chain::open(path) {
        Err(error @ chain::Error::NoFile(_)) => Err(error.into()),
        examined => Ok(examined),
    }
}

/// Prints `document` indented. One that could drive a terminal is escaped to ASCII regardless.
pub(crate) fn print_document(document: &Value, escape: Escape) -> Result<(), Failure> {
    let text = document.indented(escape);
    let is_plain =
        escape == Escape::Ascii || text.lines().all(|row| line(row).trim() == row.trim());
    print(&(if is_plain { text } else { document.indented(Escape::Ascii) } + "\n"))
}

pub(crate) fn warn(warnings: &[String]) {
    tell(&notes(warnings));
}

/// The hash of each entry of a chain that verifies.
pub(crate) fn chain_hashes(path: &Path) -> Result<Vec<String>, Failure> {
    Ok(open_chain(path)?.entries().iter().map(|entry| entry.hash.clone()).collect())
}

pub(crate) fn write_master_index(context: &Context) -> Outcome {
    let workspace = workspace(Path::new("."))?;
    let (index, path) = (MasterIndex::of(workspace.root()), workspace.root().join(MASTER_INDEX));
    save(&path, index.to_string().trim_end().as_bytes())?;
    context.reply(&index, |index| {
        let (listed, path) = (counted(index.listed(), "file", "files"), path.to_string_lossy());
        let left_out =
            index.problems.iter().map(|problem| format!("left out {}", describe_problem(problem)));
        format!("listed {listed} in {}\n", line(&path)) + &notes(&left_out.collect::<Vec<_>>())
    })
}

pub(crate) fn describe_problem(Problem { file, message }: &Problem) -> String {
    line(&format!("{file}: {message}"))
}

/// A document as text, however it was saved.
pub(crate) fn text(path: &Path) -> Result<String, Failure> {
    Ok(holo_text::decode(&input::large_document(path)?)
        .map_err(|error| invalid(path, &error))?
        .into_owned())
}

pub(crate) fn sealed<D: Document + DeserializeOwned>(path: &Path) -> Result<Sealed<D>, Failure> {
    Sealed::parse(&text(path)?).map_err(|error| invalid(path, &error))
}

pub(crate) fn invalid(path: &Path, error: &impl Display) -> Failure {
    Failure::bad_input(ErrorCode::InvalidDocument, format!("{}: {error}", path.display()))
        .with_hint("use the file as it was written, or make it again")
}

/// Prints `document` as holosim does, with or without `--json`.
pub(crate) fn emit(document: &impl Serialize, escape: Escape, exit: u8) -> Outcome {
    print_document(&json::to_value(document).map_err(DocumentError::from)?, escape)?;
    Ok(ExitCode::from(exit))
}
