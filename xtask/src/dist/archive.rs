//! The archive: the binary with its completions, man pages and licences.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Artifact, NAME, Release};
use crate::process;

/// Each shell, and the file name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "holo.bash"),
    ("elvish", "holo.elv"),
    ("fish", "holo.fish"),
    ("powershell", "_holo.ps1"),
    ("zsh", "_holo"),
];

pub(super) fn pack(release: &Release) -> Result<Artifact> {
    let Release { root, package, platform, binaries, licences } = release;
    let mut contents = licences.clone();
    contents.add_program(platform.holo(), &binaries.holo)?;
    contents.add_file("README.md", &root.join("README.md"))?;
    for (shell, file) in COMPLETIONS {
        let script = process::output(Command::new(&binaries.holo).args(["completions", shell]))?;
        contents.add(Path::new("completions").join(file), script);
    }
    let pages = tempfile::tempdir()?;
    process::output(Command::new(&binaries.holo).args(["manual", "--man"]).arg(pages.path()))?;
    for page in crate::list(pages.path())? {
        contents.add_file(Path::new("man/man1").join(page.strip_prefix(&pages)?), &page)?;
    }
    // `[package.metadata.binstall]` in the command line's manifest has the same pattern.
    let folder = format!("{NAME}-{}-v{}", platform.target, package.version);
    Ok(Artifact { name: format!("{folder}.tar.gz"), bytes: contents.to_tarball(&folder)? })
}
