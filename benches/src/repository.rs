//! A scratch git repository with a store.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{Sample, time};

pub(crate) struct Repository {
    holo: PathBuf,
    dir: TempDir,
}

impl Repository {
    pub(crate) fn new(holo: &Path) -> Result<Self> {
        let repository = Self { holo: holo.to_owned(), dir: TempDir::new()? };
        for setup in
            ["init -qb main", "config user.name bench", "config user.email bench@example.com"]
        {
            repository.git(setup)?;
        }
        repository.git("config gc.auto 0")?;
        repository.git("commit -q --allow-empty -m start")?;
        repository.holo(&["init"])?;
        Ok(repository)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub(crate) fn git(&self, args: &str) -> Result<Sample> {
        time(Command::new("git").args(args.split(' ')).current_dir(&self.dir))
    }

    pub(crate) fn holo(&self, args: &[&str]) -> Result<Sample> {
        time(&mut self.command(args))
    }

    pub(crate) fn json(&self, args: &[&str]) -> Result<Value> {
        let run = self.command(args).arg("--json").output()?;
        ensure!(run.status.success(), "holo {args:?} failed");
        Ok(serde_json::from_slice(&run.stdout)?)
    }

    /// Imports `notes`, timing the import alone.
    pub(crate) fn import(&self, notes: impl Iterator<Item = Value>) -> Result<Sample> {
        let mut file = BufWriter::new(File::create(self.path(".git/notes.jsonl"))?);
        for note in notes {
            writeln!(file, "{note}")?;
        }
        file.flush()?;
        self.holo(&["import", ".git/notes.jsonl"])
    }

    pub(crate) fn sha256sum(&self) -> Result<Sample> {
        let segments = fs::read_dir(self.path(".git/holo/log"))?.map(|file| Ok(file?.path()));
        time(Command::new("sha256sum").args(segments.collect::<Result<Vec<_>>>()?))
    }

    /// Runs with directories of its own, so that no key of the user's is touched.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.holo);
        command.args(args).current_dir(&self.dir).env_remove("HOLO_STORE");
        command.env("HOLO_CONFIG_DIR", self.path(".git/config.d"));
        command.env("HOLO_DATA_DIR", self.path(".git/data.d")).env_remove("CLAUDE_PROJECT_DIR");
        command
    }
}

/// The path of the `n`th source file in a generated tree.
pub(crate) fn source_path(n: usize) -> String {
    format!("src/{}/module_{n}.py", n / 20)
}
