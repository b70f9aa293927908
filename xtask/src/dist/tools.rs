//! The pinned build tools, in a Python virtual environment under `target/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::venv::Venv;

pub(super) struct Tools {
    dir: PathBuf,
    venv: Venv,
}

impl Tools {
    /// Installs them in `dir`, unless the same versions are there.
    pub(super) fn install(root: &Path, dir: &Path) -> Result<Self> {
        let venv = Venv::install(dir.join("tools"), &root.join("packaging/requirements.txt"))?;
        Ok(Self { dir: dir.to_owned(), venv })
    }

    pub(super) fn python(&self) -> PathBuf {
        self.venv.python()
    }

    pub(super) fn maturin(&self) -> Command {
        Command::new(self.venv.program("maturin"))
    }

    /// `cargo build`, with zig as the C compiler and linker. It brings stubs of every old glibc.
    pub(super) fn zigbuild(&self) -> Command {
        let mut command = Command::new(self.venv.program("cargo-zigbuild"));
        command.arg("zigbuild").env("CARGO_ZIGBUILD_PYTHON_PATH", self.python());
        for cache in ["CARGO_ZIGBUILD_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"] {
            command.env(cache, self.dir.join("zig"));
        }
        command
    }
}
