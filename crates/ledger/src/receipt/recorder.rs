//! Runs commands and edits on a person's behalf, and issues receipts for what it saw.

use std::fs;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use holo_evidence::Workspace;
use holo_gates::receipt::{Receipt, ReceiptError, transform, transition, validate};
use holo_identity::Digest;
use holo_receipts::WorkspacePath;
use holo_receipts::receipt::{Checkout, Run, StoreCheck, Transformation, Transition, Validator};
use holo_text::credential;

use super::error::RecordError;
use super::scratch::Scratch;
use super::{checkout, process};
use crate::sources::System;
use crate::{Error, Ledger, Sources};

/// Stands for the edited file in a validator's arguments.
const PLACEHOLDER: &str = "{}";

type Result<T> = std::result::Result<T, RecordError>;

/// Makes receipts in one directory of a workspace.
pub struct Recorder {
    workspace: Workspace,
    dir: PathBuf,
    aside: Vec<PathBuf>,
    ledger: Option<Ledger>,
    sources: Arc<dyn Sources>,
    allows_credentials: bool,
}

impl Recorder {
    /// Runs commands in `dir`, and looks at the workspace that contains it.
    pub fn new(dir: &Path) -> Result<Self> {
        Ok(Self {
            workspace: Workspace::discover(dir).map_err(Error::from)?,
            dir: dir.canonicalize().map_err(Error::Input)?,
            aside: Vec::new(),
            ledger: None,
            sources: Arc::new(System),
            allows_credentials: false,
        })
    }

    /// Verifies `ledger` after each recorded run, which then passes only if it is sound.
    pub fn verifying(self, ledger: Ledger) -> Self {
        Self { ledger: Some(ledger), ..self }
    }

    /// Leaves the file at `path`, if it is untracked, out of every tree: a receipt is to go there.
    pub fn setting_aside(mut self, path: &Path) -> Self {
        self.aside.extend(path.canonicalize());
        self
    }

    /// Takes the time from `sources`.
    pub fn with_sources(self, sources: Arc<dyn Sources>) -> Self {
        Self { sources, ..self }
    }

    /// Lets text that looks like a credential into a receipt. Only a person should decide that.
    pub fn allowing_credentials(self) -> Self {
        Self { allows_credentials: true, ..self }
    }

    /// The commit and the files as they are now. The repository is not changed.
    pub fn checkout(&self) -> Result<Checkout> {
        self.workspace.git_common_dir().ok_or(RecordError::NotInGit)?;
        checkout::observe(self.workspace.root(), &self.aside)
    }

    /// Runs `argv`, copying its output to `echo`, and binds the outcome to what it ran on.
    pub fn record(
        &self,
        argv: &[String],
        reviewer: Option<&str>,
        echo: &mut dyn Write,
    ) -> Result<Receipt<Transition>> {
        if let Some(name) = reviewer {
            if name.trim().is_empty() {
                return Err(Error::Empty("reviewer's name").into());
            }
            self.screen("reviewer's name", name)?;
        }
        let before = self.checkout()?;
        let run = self.run(argv, argv, Stdio::inherit(), echo)?;
        let after = self.checkout()?;
        let store = self.ledger.as_ref().map(Ledger::verify).transpose()?;
        let store = store
            .map(|report| StoreCheck { problems: report.problems.len() as u64, head: report.head });
        Ok(transition(before, run, after, store, reviewer.map(str::to_owned))?)
    }

    /// An exact edit of `source`, in memory. `path` is where it was read, as a person typed it.
    ///
    /// In a source with CRLF line ends throughout, a bare line feed in the edit means CRLF.
    pub fn transform(
        &self,
        source: &str,
        find: &str,
        replace: &str,
        path: Option<&str>,
    ) -> Result<Receipt<Transformation>> {
        self.screen("source", source)?;
        let is_crlf = source.contains('\n') && !source.replace("\r\n", "").contains('\n');
        let [find, replace] = [find, replace].map(|text| {
            if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
        });
        let path = path.and_then(|typed| self.workspace.path(typed).ok());
        let receipt = transform(source, &find, &replace, path)?;
        self.screen("result", &receipt.result)?;
        Ok(receipt)
    }

    /// Has `argv` judge the result of an edit, which it gets on standard input and in a temporary
    /// file that `{}` stands for. It must exit 0, and leave that file as it was.
    pub fn validate(
        &self,
        edit: &Receipt<Transformation>,
        argv: &[String],
        echo: &mut dyn Write,
    ) -> Result<Receipt<Validator>> {
        let scratch = Scratch::new()?;
        // Tools tell a language by its extension, so the file keeps its name.
        let name = edit.path.as_ref().map(WorkspacePath::as_str).map(Path::new);
        let name = name.and_then(Path::file_name).and_then(|name| name.to_str());
        let file = scratch.write(name.unwrap_or("result"), edit.result.as_bytes())?;
        let place = |arg: &String| match arg.as_str() {
            PLACEHOLDER => file.display().to_string(),
            other => other.to_owned(),
        };
        let input = File::open(&file).map_err(RecordError::Scratch)?;
        let run =
            self.run(argv, &argv.iter().map(place).collect::<Vec<_>>(), input.into(), echo)?;
        let judged = fs::read(&file).map_err(|_| ReceiptError::OtherText)?;
        Ok(validate(edit, run, Digest::of(&judged))?)
    }

    /// Runs `actual`, and records it as `argv`.
    fn run(
        &self,
        argv: &[String],
        actual: &[String],
        input: Stdio,
        echo: &mut dyn Write,
    ) -> Result<Run> {
        let (program, rest) = actual.split_first().ok_or(Error::Empty("command"))?;
        self.screen("command", &argv.join(" "))?;
        // Platforms differ on where a relative program is looked for.
        let is_path = program.contains(std::path::is_separator);
        let mut command =
            Command::new(if is_path { self.dir.join(program) } else { program.into() });
        command.args(rest).current_dir(&self.dir).stdin(input);

        let started = self.sources.now();
        let (ending, [stdout, stderr]) = process::run(&mut command, echo)
            .map_err(|source| RecordError::Start { program: program.clone(), source })?;
        let finished = self.sources.now().max(started);
        let below = self.dir.strip_prefix(self.workspace.root()).unwrap_or(&self.dir);
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
        let (argv, directory) = (argv.to_vec(), parts.join("/"));
        Ok(Run { argv, directory, ending, finished, started, stderr, stdout })
    }

    fn screen(&self, place: &str, text: &str) -> Result<()> {
        match credential::find(text).filter(|_| !self.allows_credentials) {
            Some(kind) => Err(Error::Credential { place: place.to_owned(), kind }.into()),
            None => Ok(()),
        }
    }
}
