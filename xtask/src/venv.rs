//! A Python virtual environment with pinned packages, which is kept between runs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process;

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub(crate) struct Venv {
    dir: PathBuf,
}

impl Venv {
    /// Makes one in `dir` with just what `requirements` lists, unless that is what it has.
    pub(crate) fn install(dir: PathBuf, requirements: &Path) -> Result<Self> {
        let (installed, venv) = (dir.join("requirements.txt"), Self { dir });
        let wanted = fs_err::read(requirements)?;
        if venv.python().exists() && fs_err::read(&installed).is_ok_and(|found| found == wanted) {
            return Ok(venv);
        }
        eprintln!("installing {} in {}", requirements.display(), venv.dir.display());
        process::run(Command::new(SYSTEM_PYTHON).args(["-m", "venv", "--clear"]).arg(&venv.dir))
            .context("this needs Python 3.11 or later with `venv`, on Debian from python3-venv")?;
        process::run(venv.pip_install().arg("--requirement").arg(requirements))?;
        fs_err::write(installed, wanted)?;
        Ok(venv)
    }

    pub(crate) fn pip_install(&self) -> Command {
        let mut pip = Command::new(self.python());
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        // Most modules are never imported, so compiling them all is wasted.
        pip.args(["--no-deps", "--only-binary=:all:", "--no-compile"]);
        pip
    }

    pub(crate) fn python(&self) -> PathBuf {
        self.program("python")
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.programs().join(name).with_extension(std::env::consts::EXE_EXTENSION)
    }

    pub(crate) fn programs(&self) -> PathBuf {
        self.dir.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }
}
