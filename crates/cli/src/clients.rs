//! Finding the coding agents' settings for this workspace and this user.

use std::path::{self, Path, PathBuf};

use etcetera::BaseStrategy;
use holo_clients::{Client, Homes, Reach, Site, Wiring, enforces_guards};

use crate::config::{variable, workspace};
use crate::context::Context;
use crate::failure::Failure;

/// The clients that are set up here without the hook, and where the rest of each setup is.
pub(crate) fn unhooked(site: &Site) -> Vec<(Client, Reach)> {
    let open = Client::ALL.into_iter().filter(|&client| !enforces_guards(client, site));
    open.filter_map(|client| Some((client, Wiring::find(client, site).first()?.reach))).collect()
}

/// This workspace and this user.
pub(crate) fn site(context: &Context) -> Result<Site, Failure> {
    let site = Site::new(&workspace(Path::new("."))?, homes());
    if let Some(database) = context.database()? {
        return Ok(site.with_store(database.public_url().into()));
    }
    let Some(store) = &context.store else { return Ok(site) };
    Ok(site.with_store(path::absolute(store).map_err(|error| Failure::unreadable(store, &error))?))
}

fn homes() -> Option<Homes> {
    let moved = |name| variable(name).map(PathBuf::from);
    let usual = etcetera::choose_base_strategy().ok()?;
    let home = usual.home_dir();
    let applications = if cfg!(target_os = "macos") {
        home.join("Library/Application Support")
    } else {
        usual.config_dir()
    };
    Some(Homes {
        claude: moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.to_owned()),
        codex: moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
        cursor: home.join(".cursor"),
        vscode: applications.join("Code").join("User"),
    })
}
