//! What the environment says: where the user's configuration and data are, and which agent runs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use holo_ledger::Workspace;

use crate::Error;

/// Variables that coding agents set for the commands they run, and the name to record for each.
const CLIENTS: [(&str, &str); 3] =
    [("CLAUDECODE", "claude-code"), ("CODEX_SANDBOX", "codex"), ("CURSOR_AGENT", "cursor")];

/// The workspace that contains `dir`, with the user's configuration.
pub fn workspace(dir: &Path) -> Result<Workspace, holo_ledger::Error> {
    Ok(config_dir().into_iter().fold(Workspace::discover(dir)?, Workspace::with_config))
}

/// Where guards, keys and allowed commands are kept: with the user, never in a workspace or a store.
pub fn config_dir() -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("holo"));
    variable("HOLO_CONFIG_DIR").map(PathBuf::from).or_else(usual)
}

/// Where the user's large files are kept, which can all be fetched again.
pub fn data_dir() -> Result<PathBuf, Error> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir().join("holo"));
    variable("HOLO_DATA_DIR").map(PathBuf::from).or_else(usual).ok_or(Error::NoHome)
}

/// The environment variable `name`, unless it is empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The agent that this process runs under.
pub(crate) fn client() -> Option<String> {
    let detected = || CLIENTS.iter().find_map(|(name, client)| variable(name).and(Some(*client)));
    let named = variable("HOLO_CLIENT").map(|name| name.to_string_lossy().into_owned());
    named.or_else(|| detected().map(str::to_owned))
}
