//! The files of a package. The same files make the same tarball on any machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

/// In 1985, as npm dates what it packs. Some tools take a time of zero for a missing one.
const MODIFIED: u64 = 499_162_500;

#[derive(Default, Clone)]
pub(super) struct Contents(BTreeMap<PathBuf, File>);

#[derive(Clone)]
struct File {
    bytes: Vec<u8>,
    mode: u32,
}

impl Contents {
    pub(super) fn add(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), File { bytes: bytes.into(), mode: 0o644 });
    }

    pub(super) fn add_file(&mut self, name: impl Into<PathBuf>, source: &Path) -> Result<()> {
        self.add(name, fs_err::read(source)?);
        Ok(())
    }

    pub(super) fn add_program(&mut self, name: impl Into<PathBuf>, source: &Path) -> Result<()> {
        self.0.insert(name.into(), File { bytes: fs_err::read(source)?, mode: 0o755 });
        Ok(())
    }

    /// A gzipped tarball that unpacks into `folder`.
    pub(super) fn to_tarball(&self, folder: &str) -> Result<Vec<u8>> {
        let mut tarball = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (name, File { bytes, mode }) in &self.0 {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(tar::EntryType::Regular);
            header.set_size(bytes.len().try_into()?);
            header.set_mode(*mode);
            header.set_mtime(MODIFIED);
            header.set_uid(0);
            header.set_gid(0);
            tarball.append_data(&mut header, Path::new(folder).join(name), bytes.as_slice())?;
        }
        Ok(tarball.into_inner()?.finish()?)
    }

    pub(super) fn write_into(&self, dir: &Path) -> Result<()> {
        for (name, file) in &self.0 {
            let path = dir.join(name);
            fs_err::create_dir_all(path.parent().unwrap_or(dir))?;
            fs_err::write(&path, &file.bytes)?;
            #[cfg(unix)]
            fs_err::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(file.mode))?;
        }
        Ok(())
    }
}
