//! Builds what people install, for the platform at hand: an archive, two npm packages and a wheel.
//! All carry the same binary. Nothing is published.

mod archive;
mod binaries;
mod contents;
mod glibc;
mod licences;
mod npm;
mod platform;
mod tools;
mod wheel;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{MetadataCommand, Package};
use sha2::{Digest, Sha256};

use self::binaries::Binaries;
use self::contents::Contents;
use self::platform::Platform;
use self::tools::Tools;

/// The name on crates.io, on npm and on the Python Package Index.
const NAME: &str = "holo-invariant";

/// What every package is made from.
struct Release<'a> {
    root: &'a Path,
    /// The command line's crate, whose version and description all packages share.
    package: &'a Package,
    platform: &'a Platform,
    binaries: Binaries,
    licences: Contents,
}

/// A finished package.
struct Artifact {
    name: String,
    bytes: Vec<u8>,
}

pub(crate) fn run(root: &Path, out: &Path, profile: &str) -> Result<()> {
    let platform = Platform::host(root)?;
    // Before the build, so that a wrong path does not cost minutes.
    prepare(out).context("--out must be a folder that can be written to")?;
    let filter = ["--locked", "--filter-platform", platform.target].map(String::from);
    let metadata = MetadataCommand::new().current_dir(root).other_options(filter).exec()?;
    let package = metadata.packages.iter().find(|package| package.name == NAME);
    let package = package.context("the workspace lacks the command line's crate")?;

    let tools = Tools::install(root, metadata.target_directory.join("dist").as_std_path())?;
    let binaries = Binaries::build(root, platform, profile, &tools)?;
    let licences = licences::collect(root, binaries.dependencies(&metadata))?;
    let release = Release { root, package, platform, binaries, licences };
    let artifacts = [
        archive::pack(&release)?,
        npm::pack_launcher(&release)?,
        npm::pack_binary(&release)?,
        wheel::pack(&release, &tools)?,
    ];
    for artifact in artifacts {
        println!("dist: {}", artifact.save(out)?.display());
    }
    Ok(())
}

/// Creates `out` if need be. A new folder hides itself from git; one that exists is not ours.
fn prepare(out: &Path) -> Result<()> {
    if !out.is_dir() {
        fs_err::create_dir_all(out)?;
        fs_err::write(out.join(".gitignore"), "*\n")?;
    }
    tempfile::tempfile_in(out)?;
    Ok(())
}

impl Artifact {
    /// Each has a checksum file of its own, so that several platforms can share one folder.
    fn save(&self, out: &Path) -> Result<PathBuf> {
        let Self { name, bytes } = self;
        let digest = const_hex::encode(Sha256::digest(bytes));
        fs_err::write(out.join(name), bytes)?;
        fs_err::write(out.join(format!("{name}.sha256")), format!("{digest}  {name}\n"))?;
        Ok(out.join(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_hides_from_git() -> Result<()> {
        let parent = tempfile::tempdir()?;
        let out = parent.path().join("new/dist");
        prepare(&out)?;
        assert_eq!(fs_err::read_to_string(out.join(".gitignore"))?, "*\n");
        Ok(())
    }

    #[test]
    fn a_folder_that_exists_gains_only_the_packages() -> Result<()> {
        let out = tempfile::tempdir()?;
        fs_err::write(out.path().join("theirs"), "")?;
        prepare(out.path())?;
        Artifact { name: "ours".into(), bytes: Vec::new() }.save(out.path())?;
        let expected = ["ours", "ours.sha256", "theirs"].map(|name| out.path().join(name));
        assert_eq!(crate::list(out.path())?, expected);
        Ok(())
    }

    #[test]
    fn a_file_is_refused_and_kept() -> Result<()> {
        let file = tempfile::NamedTempFile::new()?;
        assert!(prepare(file.path()).is_err());
        assert!(file.path().is_file());
        Ok(())
    }
}
