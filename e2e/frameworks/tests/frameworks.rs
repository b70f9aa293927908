//! Runs the Python tests beside this package. They need `python3` with `venv`, and `temporal`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs};

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const REQUIREMENTS: &str = include_str!("../requirements.txt");

#[test]
#[ignore = "needs Python, PyPI and the Temporal CLI: run `cargo xtask e2e frameworks`"]
fn the_adapters_work_with_the_real_frameworks() {
    assert!(env::var_os("HOLO").is_some(), "set HOLO to the binary under test");
    run(Command::new(python()).args(["-m", "unittest", "--verbose"]));
}

/// The interpreter of a virtual environment, which is made again when the requirements change.
fn python() -> PathBuf {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frameworks-venv");
    let (python, installed) = (venv.join("bin/python"), venv.join("requirements.txt"));
    if !python.exists() || fs::read_to_string(&installed).ok().as_deref() != Some(REQUIREMENTS) {
        run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&venv));
        // Most modules are never imported, so compiling them all is wasted.
        let install = ["install", "--quiet", "--no-compile", "--no-deps", "-r", "requirements.txt"];
        run(Command::new(&python).args(["-m", "pip"]).args(install));
        fs::write(installed, REQUIREMENTS).expect("a writable target directory");
    }
    python
}

fn run(command: &mut Command) {
    let status = command.current_dir(HERE).status();
    assert!(status.as_ref().is_ok_and(ExitStatus::success), "{command:?}: {status:?}");
}
