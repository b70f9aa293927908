//! Starting `holo sync` from a hook, without waiting for it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use holo_ledger::Ledger;

use crate::context::Context;

/// Edits come in bursts, and a remote should not hear of each.
const INTERVAL: Duration = Duration::from_mins(1);

/// Whether no hook has started a sync lately. If so, that is no longer true.
pub(crate) fn take_turn(ledger: &Ledger) -> bool {
    let mark = ledger.cache_dir().join("synced");
    let age = mark.metadata().ok().and_then(|mark| mark.modified().ok()?.elapsed().ok());
    age.is_none_or(|age| age >= INTERVAL)
        && fs::create_dir_all(ledger.cache_dir()).and_then(|()| fs::write(mark, "\n")).is_ok()
}

/// Starts `holo sync` in `dir`, holding nothing open that the hook's client would wait on.
pub(crate) fn start_sync(context: &Context, dir: &Path) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["sync", "--background"]).current_dir(dir);
    if let Some(store) = context.store_dir() {
        command.env("HOLO_STORE", std::path::absolute(store)?);
    }
    if let Ok(Some(database)) = context.database() {
        // One that came from the environment is inherited, with its password.
        let inherited = env::var("HOLO_STORE").ok().and_then(|url| url.parse().ok());
        if inherited.is_none_or(|inherited: holo_postgres::Database| {
            inherited.public_url() != database.public_url()
        }) {
            command.env("HOLO_STORE", database.public_url());
        }
    }
    // Some clients end a hook's whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}
