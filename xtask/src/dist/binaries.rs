//! Compiles the command and Python's extension module.
//!
//! One run of cargo builds both. In two runs their dependencies would get different features, and
//! so be compiled twice.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package, PackageId};

use super::NAME;
use super::platform::{OLDEST_GLIBC, OLDEST_MACOS, Os, Platform};
use super::tools::Tools;
use crate::process;

pub(super) struct Binaries {
    pub(super) holo: PathBuf,
    pub(super) extension: PathBuf,
    compiled: BTreeSet<PackageId>,
}

impl Binaries {
    pub(super) fn build(
        root: &Path,
        platform: &Platform,
        profile: &str,
        tools: &Tools,
    ) -> Result<Self> {
        let mut cargo = cargo_build(platform, tools);
        cargo.args([
            "--locked",
            "--profile",
            profile,
            "--package",
            NAME,
            "--package",
            "holo-python",
        ]);
        let built = process::artifacts(cargo.current_dir(root))?;

        let holo = built.iter().find_map(|artifact| artifact.executable.as_ref());
        let extension = built
            .iter()
            .filter(|artifact| artifact.manifest_path.ends_with("crates/python/Cargo.toml"))
            .flat_map(|artifact| &artifact.filenames)
            .find(|file| file.extension() == Some(DLL_EXTENSION));
        let binaries = Self {
            holo: holo.context("cargo built no holo")?.into(),
            extension: extension.context("cargo built no extension module")?.into(),
            compiled: built.iter().map(|artifact| artifact.package_id.clone()).collect(),
        };
        if platform.os == Os::Linux {
            for path in [&binaries.holo, &binaries.extension] {
                OLDEST_GLIBC
                    .check(&fs_err::read(path)?)
                    .with_context(|| format!("{} cannot be shipped", path.display()))?;
            }
        }
        Ok(binaries)
    }

    /// Other people's crates that were compiled. Macros and build scripts count, since they can
    /// put code and data into a binary.
    pub(super) fn dependencies<'a>(
        &self,
        metadata: &'a Metadata,
    ) -> impl Iterator<Item = &'a Package> {
        let packages = metadata.packages.iter();
        packages.filter(|package| package.source.is_some() && self.compiled.contains(&package.id))
    }
}

/// A build whose products run on older systems than this one.
fn cargo_build(platform: &Platform, tools: &Tools) -> Command {
    let target = platform.target;
    if platform.os == Os::Linux {
        let mut cargo = tools.zigbuild();
        cargo.arg(format!("--target={target}.{OLDEST_GLIBC}"));
        return cargo;
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--target", target]).env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
    // Windows does not come with Visual C++'s runtime.
    cargo.arg("--config=target.'cfg(windows)'.rustflags = ['-Ctarget-feature=+crt-static']");
    cargo
}
