//! The server, and the binary in a workspace of its own.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use throwaway_ollama::Ollama;

pub(crate) fn ollama() -> Ollama {
    Ollama::start(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("models")).expect("a server")
}

/// A scratch directory with a store.
pub(crate) struct Workspace(TempDir);

impl Workspace {
    pub(crate) fn new() -> Self {
        let workspace = Self(tempfile::tempdir().expect("a scratch directory"));
        std::fs::create_dir(workspace.root()).expect("a directory");
        workspace.json(0, &["init"]);
        workspace
    }

    pub(crate) fn root(&self) -> std::path::PathBuf {
        self.0.path().join("work")
    }

    pub(crate) fn holo(&self, args: &[&str]) -> Command {
        let mut holo = Command::new(env::var_os("HOLO").expect("HOLO names the binary"));
        holo.args(args).current_dir(self.root()).env_remove("HOLO_STORE");
        holo.env("HOLO_CONFIG_DIR", self.0.path().join("config"));
        holo
    }

    #[track_caller]
    pub(crate) fn json(&self, exit: i32, args: &[&str]) -> Value {
        let output = self.holo(&["--json"]).args(args).output().expect("a process");
        assert_eq!(output.status.code(), Some(exit), "{output:?}");
        serde_json::from_slice(&output.stdout).expect("JSON")
    }
}
