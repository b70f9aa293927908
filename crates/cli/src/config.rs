//! Where the user's trusted keys, guards and signing key are.

use std::path::PathBuf;

pub(crate) use holo_host::{config_dir, variable, workspace};
use holo_ledger::authority::{AuthorityError, Config};

use crate::failure::Failure;

/// The user's trusted keys and guards.
pub(crate) fn config() -> Result<Config, Failure> {
    config_dir().map(Config::at).ok_or_else(no_config)
}

/// Where the key is that signs when none is named.
pub(crate) fn default_key() -> Result<PathBuf, Failure> {
    Ok(config_dir().ok_or_else(no_config)?.join("key"))
}

fn no_config() -> Failure {
    holo_ledger::Error::from(AuthorityError::NoConfig).into()
}
