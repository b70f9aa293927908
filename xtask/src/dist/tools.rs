//! The pinned build tools, in a Python virtual environment under `target/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process;

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const PROGRAMS: &str = if cfg!(windows) { "tools/Scripts" } else { "tools/bin" };

pub(super) struct Tools {
    dir: PathBuf,
}

impl Tools {
    /// Installs them in `dir`, unless the same versions are there.
    pub(super) fn install(root: &Path, dir: &Path) -> Result<Self> {
        let tools = Self { dir: dir.to_owned() };
        let (wanted, venv) = (root.join("packaging/requirements.txt"), dir.join("tools"));
        let installed = venv.join("requirements.txt");
        if tools.python().exists() && fs_err::read(&installed).ok() == Some(fs_err::read(&wanted)?)
        {
            return Ok(tools);
        }
        eprintln!("dist: installing the build tools in {}", venv.display());
        process::run(Command::new(SYSTEM_PYTHON).args(["-m", "venv", "--clear"]).arg(&venv))
            .context("this needs Python 3.11 or later with `venv`, on Debian from python3-venv")?;
        let mut pip = Command::new(tools.python());
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        process::run(pip.args(["--only-binary=:all:", "--requirement"]).arg(&wanted))
            .with_context(|| format!("cannot install {}", wanted.display()))?;
        fs_err::copy(wanted, installed)?;
        Ok(tools)
    }

    pub(super) fn python(&self) -> PathBuf {
        self.program("python")
    }

    pub(super) fn maturin(&self) -> Command {
        Command::new(self.program("maturin"))
    }

    /// `cargo build`, with zig as the C compiler and linker. It brings stubs of every old glibc.
    pub(super) fn zigbuild(&self) -> Command {
        let mut command = Command::new(self.program("cargo-zigbuild"));
        command.arg("zigbuild").env("CARGO_ZIGBUILD_PYTHON_PATH", self.python());
        for cache in ["CARGO_ZIGBUILD_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"] {
            command.env(cache, self.dir.join("zig"));
        }
        command
    }

    fn program(&self, name: &str) -> PathBuf {
        self.dir.join(PROGRAMS).join(name).with_extension(std::env::consts::EXE_EXTENSION)
    }
}
