//! Lets only one of several copies of a hook act on an event.
//!
//! Copilot, Cursor and VS Code run the hooks in `.claude/` besides their own, and Claude Code runs
//! a plugin's besides the project's. Two copies would give the packet twice, and the second guard
//! would deny a command whose permit the first had spent.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use holo_identity::Digest;
use holo_ledger::Ledger;
use serde_json::{Value, json};

use super::{Call, Event, cache_files};
use crate::{Client, Homes, Reach, Role, Site, layout};

/// Longer than a client takes to run the hooks of one event.
const KEPT_FOR: Duration = Duration::from_mins(2);

/// Whether another copy of the session-start hook has answered this very call.
pub fn is_duplicate_start(ledger: &Ledger, call: &Call) -> bool {
    if call.client() == Client::ClaudeCode && !call.session().is_empty() {
        return is_answered_from_elsewhere(ledger, call).unwrap_or(false);
    }
    let mut marker = Marker::open(ledger, call, Event::SessionStart);
    let is_duplicate = marker.is_set();
    marker.set();
    is_duplicate
}

/// Claude Code's calls do not tell one compaction of a session from the next. So the copy that
/// answers first also answers the like calls that soon follow, and the others answer none of them.
fn is_answered_from_elsewhere(ledger: &Ledger, call: &Call) -> io::Result<bool> {
    let origin = format!("{:?}", call.environment.origin);
    let mut file = lock_file_of(ledger, call)?;
    let answerer = io::read_to_string(&file)?;
    if !answerer.is_empty() && answerer != origin {
        return Ok(true);
    }
    file.rewind()?;
    file.write_all(origin.as_bytes())?;
    Ok(false)
}

/// A file that says that an event was dealt with. Other copies of the hook wait while it is open.
pub(super) struct Marker(Option<File>);

impl Marker {
    /// One that is never set, unless there are several copies and the call tells its event from
    /// any other.
    pub(super) fn open(ledger: &Ledger, call: &Call, event: Event) -> Self {
        if event_ids(call).iter().all(Option::is_none) || copies(ledger, call.client(), event) < 2 {
            return Self(None);
        }
        Self(lock_file_of(ledger, call).ok())
    }

    pub(super) fn is_set(&self) -> bool {
        self.0.as_ref().is_some_and(|file| file.metadata().is_ok_and(|file| file.len() > 0))
    }

    /// If this fails, the next copy acts as though it were the first.
    pub(super) fn set(&mut self) {
        if let Some(file) = &mut self.0 {
            let _ = file.write_all(b"done\n");
        }
    }
}

fn event_ids(call: &Call) -> [Option<&Value>; 3] {
    [&call.timestamp, &call.tool_use_id, &call.generation_id].map(Option::as_ref)
}

/// The file that every copy of a hook opens for this call, once no other has it.
fn lock_file_of(ledger: &Ledger, call: &Call) -> io::Result<File> {
    let (who, ids) = ([call.session(), call.agent()], event_ids(call));
    let identity = json!([who, ids, call.hook_event_name, call.source, call.command()]);
    let name = Digest::of(identity.to_string().as_bytes()).to_string();
    let dir = ledger.cache_dir().join("calls");
    cache_files::remove_old(&dir, KEPT_FOR);
    cache_files::lock(&dir, &name)
}

/// How many of the files that `caller` reads here have the hook.
fn copies(ledger: &Ledger, caller: Client, event: Event) -> usize {
    let owners: &[Client] = match caller {
        Client::Copilot | Client::VsCode => &[Client::Copilot, Client::VsCode, Client::ClaudeCode],
        Client::Cursor => &[Client::Cursor, Client::ClaudeCode],
        _ => &[caller],
    };
    let site = Site::new(ledger.workspace(), Homes::find());
    let mut found = Vec::new();
    for &owner in owners {
        for reach in [Reach::Shared, Reach::Local] {
            let parts = layout::parts(owner, reach, &site).unwrap_or_default();
            let hooks = parts.into_iter().filter(|part| part.role == Role::from(event));
            found.extend(hooks.filter_map(|part| Some((part.find()?.command, part.path))));
        }
    }
    // Claude Code runs a line once, however many files have it.
    if caller == Client::ClaudeCode {
        found.sort();
        found.dedup_by(|a, b| a.0 == b.0);
    }
    let mut files: Vec<_> = found.into_iter().map(|(_, path)| path).collect();
    files.sort();
    files.dedup();
    files.len()
}
