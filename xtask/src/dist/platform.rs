//! The platforms that have packages, and the oldest systems on which those run.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::glibc::Glibc;
use crate::process;

/// The oldest that Rust supports, and the one that `manylinux2014` names.
pub(super) const OLDEST_GLIBC: Glibc = Glibc { major: 2, minor: 17 };
/// The first to run on Apple's own processors.
pub(super) const OLDEST_MACOS: &str = "11.0";

/// `.github/workflows/release.yml` has a runner for each.
pub(super) const PLATFORMS: [Platform; 5] = [
    Platform { target: "aarch64-apple-darwin", os: Os::Mac, cpu: "arm64" },
    Platform { target: "x86_64-apple-darwin", os: Os::Mac, cpu: "x64" },
    Platform { target: "aarch64-unknown-linux-gnu", os: Os::Linux, cpu: "arm64" },
    Platform { target: "x86_64-unknown-linux-gnu", os: Os::Linux, cpu: "x64" },
    Platform { target: "x86_64-pc-windows-msvc", os: Os::Windows, cpu: "x64" },
];

#[derive(Debug)]
pub(super) struct Platform {
    /// As Rust spells it.
    pub(super) target: &'static str,
    pub(super) os: Os,
    /// As Node spells it.
    pub(super) cpu: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Os {
    Linux,
    Mac,
    Windows,
}

impl Platform {
    pub(super) fn host(root: &Path) -> Result<&'static Self> {
        let mut rustc = Command::new("rustc");
        let target = process::output(rustc.args(["--print", "host-tuple"]).current_dir(root))?;
        Self::find(str::from_utf8(&target)?.trim())
    }

    fn find(target: &str) -> Result<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.target == target).with_context(|| {
            let known = PLATFORMS.map(|platform| platform.target).join(", ");
            format!("{target} has no packages, so use `cargo install`; these have: {known}")
        })
    }

    /// The binary's file name.
    pub(super) fn holo(&self) -> &'static str {
        if self.os == Os::Windows { "holo.exe" } else { "holo" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_target_is_found() -> Result<()> {
        assert_eq!(Platform::find("x86_64-pc-windows-msvc")?.holo(), "holo.exe");
        Ok(())
    }

    #[test]
    fn another_target_is_named() {
        let error = Platform::find("x86_64-unknown-linux-musl").expect_err("it has no packages");
        assert!(error.to_string().starts_with("x86_64-unknown-linux-musl has no packages"));
    }
}
