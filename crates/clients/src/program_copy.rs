//! The copy of itself that holo keeps for a user who has not installed it. What `uvx` or `npx` runs
//! lies in a cache, and may be gone tomorrow.

use std::path::PathBuf;
use std::{env, fs, io};

use holo_disk::Disk;

use crate::edit::{COPY_DIR, PROGRAM};
use crate::{Action, Error, Site};

/// The running program, and the place for its copy.
#[derive(Debug)]
pub(crate) struct ProgramCopy {
    original: PathBuf,
    pub(crate) path: PathBuf,
}

impl ProgramCopy {
    /// `None` unless `site` has both a program and a home directory.
    pub(crate) fn of(site: &Site) -> Option<Self> {
        let dir = site.homes.as_ref()?.home.join(COPY_DIR);
        let path = dir.join(PROGRAM).with_extension(env::consts::EXE_EXTENSION);
        Some(Self { original: site.program.clone()?, path })
    }

    /// Whether there is a copy that can be started, of whichever version.
    pub(crate) fn can_run(&self) -> bool {
        which::which(&self.path).is_ok()
    }

    /// What it takes to have a copy of this very program.
    pub(crate) fn action(&self) -> Result<Action, Error> {
        if !self.path.exists() {
            return Ok(Action::Create);
        }
        let original = self.read_original()?;
        let is_current = self.can_run() && fs::read(&self.path).is_ok_and(|copy| copy == original);
        Ok(if is_current { Action::Keep } else { Action::Update })
    }

    /// Replaces the copy in one step, so that a server or hook that runs it is not disturbed.
    pub(crate) fn write(&self) -> Result<(), Error> {
        let bytes = self.read_original()?;
        self.replace_with(&bytes)
            .map_err(|source| Error::Unwritable { path: self.path.clone(), source })
    }

    fn replace_with(&self, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
        // On a private disk it does not take the old copy's mode, which may be what is wrong.
        let staged = Disk::default().private().stage(&self.path, bytes);
        let staged = staged.map_err(|error| error.source)?;
        #[cfg(unix)]
        fs::set_permissions(
            staged.temporary(),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )?;
        staged.commit().map_err(|error| error.source)
    }

    fn read_original(&self) -> Result<Vec<u8>, Error> {
        fs::read(&self.original)
            .map_err(|source| Error::Unreadable { path: self.original.clone(), source })
    }
}
