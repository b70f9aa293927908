//! Checks which glibc a Linux binary asks for.

use std::fmt;

use anyhow::{Result, ensure};
use object::Endianness;
use object::read::elf::ElfFile64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Glibc {
    pub(super) major: u32,
    pub(super) minor: u32,
}

impl Glibc {
    /// Fails if this release's loader would refuse `elf`.
    pub(super) fn check(self, elf: &[u8]) -> Result<()> {
        let mut lacking = needed_versions(elf)?;
        lacking.retain(|version| self.lacks(version));
        ensure!(lacking.is_empty(), "it needs {}, which glibc {self} lacks", lacking.join(", "));
        Ok(())
    }

    /// A version that has no number, such as `GLIBC_ABI_DT_RELR`, counts as too new.
    fn lacks(self, version: &str) -> bool {
        version
            .strip_prefix("GLIBC_")
            .is_some_and(|number| Self::parse(number).is_none_or(|needed| needed > self))
    }

    fn parse(number: &str) -> Option<Self> {
        let mut parts = number.split('.').map(str::parse);
        Some(Self { major: parts.next()?.ok()?, minor: parts.next()?.ok()? })
    }
}

impl fmt::Display for Glibc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The symbol versions that `elf` requires of the libraries that it loads.
fn needed_versions(elf: &[u8]) -> Result<Vec<&str>> {
    let file = ElfFile64::<Endianness>::parse(elf)?;
    let (sections, endian) = (file.elf_section_table(), file.endian());
    let mut names = Vec::new();
    if let Some((libraries, link)) = sections.gnu_verneed(endian, elf)? {
        let strings = sections.strings(endian, elf, link)?;
        for library in libraries {
            let (_, versions) = library?;
            for version in versions {
                names.push(str::from_utf8(version?.name(endian, strings)?)?);
            }
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        let glibc = Glibc { major: 2, minor: 17 };
        for version in ["GLIBC_2.2.5", "GLIBC_2.9", "GLIBC_2.17", "GCC_3.0"] {
            assert!(!glibc.lacks(version), "{version}");
        }
        for version in ["GLIBC_2.18", "GLIBC_2.100", "GLIBC_3.0", "GLIBC_ABI_DT_RELR"] {
            assert!(glibc.lacks(version), "{version}");
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
    fn a_real_binary_is_refused_only_by_an_older_glibc() -> Result<()> {
        let elf = fs_err::read(std::env::current_exe()?)?;
        Glibc { major: 3, minor: 0 }.check(&elf)?;
        let error = Glibc { major: 2, minor: 0 }.check(&elf).expect_err("too old for Rust");
        assert!(error.to_string().starts_with("it needs GLIBC_2."), "{error}");
        Ok(())
    }

    #[test]
    fn another_format_is_refused() {
        assert!(Glibc { major: 3, minor: 0 }.check(b"#!/bin/sh\n").is_err());
    }
}
