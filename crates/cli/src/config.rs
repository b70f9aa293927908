//! Where the user's configuration, key and data are, and the workspace that uses them.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use holo_codes::ErrorCode;
use holo_ledger::Workspace;
use holo_ledger::authority::{AuthorityError, Config};

use crate::failure::Failure;

/// The workspace that contains `dir`, with the user's configuration.
pub(crate) fn workspace(dir: &Path) -> Result<Workspace, Failure> {
    Ok(config_dir().into_iter().fold(Workspace::discover(dir)?, Workspace::with_config))
}

/// Where allowed commands are kept: with the user, never in a workspace or a store.
pub(crate) fn config_dir() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("holo"));
    variable("HOLO_CONFIG_DIR").map(PathBuf::from).or_else(usual)
}

/// Where this host keeps its mirrors of databases.
pub(crate) fn mirrors() -> Result<PathBuf, Failure> {
    Ok(data_dir()?.join("mirrors"))
}

/// Where the user's large files are kept, which can all be fetched again.
pub(crate) fn data_dir() -> Result<PathBuf, Failure> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir().join("holo"));
    variable("HOLO_DATA_DIR").map(PathBuf::from).or_else(usual).ok_or_else(|| {
        Failure::environment(ErrorCode::Io, "there is no home directory to keep holo's data in")
            .with_hint("set HOLO_DATA_DIR")
    })
}

pub(crate) fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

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
