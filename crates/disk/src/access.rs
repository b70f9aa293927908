//! Makes files private to their owner. On Windows they keep the permissions of their folder.

use std::fs::OpenOptions;
use std::path::Path;

use crate::Error;
use crate::error::Result;

/// Creates an empty file that only its owner can open, unless there is a file already.
pub fn create_private(path: &Path) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop).map_err(Error::during("create", path))
}

/// Takes away others' access to a file or directory, and says whether it did. Where it is not this
/// user's to change, or the file system has no modes, nothing happens.
pub fn make_private(path: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::fs::{Permissions, set_permissions};
        use std::os::unix::fs::PermissionsExt;
        let Ok(metadata) = path.symlink_metadata() else { return false };
        let mode = metadata.permissions().mode();
        !metadata.is_symlink()
            && mode & 0o077 != 0
            && set_permissions(path, Permissions::from_mode(mode & !0o077)).is_ok()
    }
    #[cfg(not(unix))]
    {
        let _ = path;
        false
    }
}

/// The number that the system knows this user by, where it has such numbers.
pub fn user_number() -> Option<u32> {
    #[cfg(unix)]
    let number = Some(rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    let number = None;
    number
}

/// The number of this user, if `path` belongs to another and is closed to this one.
pub fn shut_out_user(path: &Path) -> Option<u32> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let user = user_number()?;
        let is_theirs = path.metadata().is_ok_and(|metadata| metadata.uid() != user);
        // Ownership alone would mislead on file systems that show every file as one user's.
        let is_denied =
            |error: std::io::Error| error.kind() == std::io::ErrorKind::PermissionDenied;
        (is_theirs && std::fs::File::open(path).is_err_and(is_denied)).then_some(user)
    }
    #[cfg(not(unix))]
    {
        let _ = path;
        None
    }
}
