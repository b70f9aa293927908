//! The wheel: the Python package, and the binary as a script, which installers put on the `PATH`.
//!
//! `maturin build` would compile the extension again, and cannot add another crate's binary. So
//! maturin writes the metadata and tags from `pyproject.toml`, and `wheel pack` packs the files.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::contents::Contents;
use super::licences::THIRD_PARTY;
use super::platform::{OLDEST_GLIBC, OLDEST_MACOS, Os};
use super::tools::Tools;
use super::{Artifact, Release};
use crate::process;

/// `uvx holo-invariant` runs the command that is named like the package.
const ENTRY_POINTS: &str = "[console_scripts]\nholo-invariant = _holo_invariant_alias:main\n";

pub(super) fn pack(release: &Release, tools: &Tools) -> Result<Artifact> {
    let Release { root, platform, binaries, licences, .. } = release;
    let (unpacked, packed) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let dist_info = write_metadata(release, tools, unpacked.path())?;
    licences.write_into(&dist_info.join("licenses"))?;
    fs_err::write(dist_info.join("entry_points.txt"), ENTRY_POINTS)?;

    let mut contents = sources(&root.join("crates/python/python"))?;
    let extension = if platform.os == Os::Windows { "_native.pyd" } else { "_native.abi3.so" };
    contents.add_program(Path::new("holo_invariant").join(extension), &binaries.extension)?;
    contents.add_file("_holo_invariant_alias.py", &root.join("packaging/wheel/alias.py"))?;
    let data = dist_info.strip_prefix(&unpacked)?.with_extension("data");
    contents.add_program(data.join("scripts").join(platform.holo()), &binaries.holo)?;
    contents.write_into(unpacked.path())?;

    let mut wheel = Command::new(tools.python());
    wheel.args(["-m", "wheel", "pack", "--dest-dir"]).args([packed.path(), unpacked.path()]);
    process::output(&mut wheel)?;
    let wheel = only_entry(packed.path())?;
    let name = wheel.strip_prefix(&packed)?.display().to_string();
    Ok(Artifact { name, bytes: fs_err::read(wheel)? })
}

/// Returns the `.dist-info` folder that it makes in `dir`.
fn write_metadata(release: &Release, tools: &Tools, dir: &Path) -> Result<PathBuf> {
    let mut maturin = tools.maturin();
    maturin.args(["pep517", "write-dist-info", "--locked", "--metadata-directory"]).arg(dir);
    maturin.arg("--interpreter").arg(tools.python());
    maturin.args(["--target", release.platform.target]);
    maturin.arg(format!("--compatibility=manylinux_{}_{}", OLDEST_GLIBC.major, OLDEST_GLIBC.minor));
    maturin.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
    process::output(maturin.current_dir(release.root.join("crates/python")))?;

    // maturin names only the licence files that it finds among the sources.
    let dist_info = only_entry(dir)?;
    let metadata = fs_err::read_to_string(dist_info.join("METADATA"))?;
    let named = format!("\nLicense-File: {THIRD_PARTY}\nLicense-File:");
    fs_err::write(dist_info.join("METADATA"), metadata.replacen("\nLicense-File:", &named, 1))?;
    Ok(dist_info)
}

/// The files in `dir` that git does not ignore, which leaves out bytecode and local builds.
fn sources(dir: &Path) -> Result<Contents> {
    let mut contents = Contents::default();
    for entry in ignore::WalkBuilder::new(dir).git_global(false).build() {
        let path = entry?.into_path();
        if path.is_file() {
            contents.add_file(path.strip_prefix(dir)?, &path)?;
        }
    }
    Ok(contents)
}

fn only_entry(dir: &Path) -> Result<PathBuf> {
    match crate::list(dir)?.as_slice() {
        [entry] => Ok(entry.clone()),
        entries => bail!("expected one entry in {}, but found {entries:?}", dir.display()),
    }
}
