//! Lets only one of several copies of a hook act on an event.
//!
//! Copilot, Cursor and VS Code run the hooks in `.claude/` besides their own. Two copies would give
//! the packet twice, and the second guard would deny a command whose permit the first had spent.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use holo_identity::Digest;
use holo_ledger::Ledger;
use serde_json::json;

use super::{Call, Event, cache_files};
use crate::{Client, Homes, Reach, Role, Site, layout};

/// Longer than a client takes to run the hooks of one event.
const KEPT_FOR: Duration = Duration::from_mins(2);

/// Whether another copy of the session-start hook has answered this very call.
pub fn is_duplicate_start(ledger: &Ledger, call: &Call) -> bool {
    let mut marker = Marker::open(ledger, call, Event::SessionStart);
    let is_duplicate = marker.is_set();
    marker.set();
    is_duplicate
}

/// A file that says that an event was dealt with. Other copies of the hook wait while it is open.
pub(super) struct Marker(Option<File>);

impl Marker {
    /// One that is never set, unless there are several copies and the call tells its event from
    /// any other.
    pub(super) fn open(ledger: &Ledger, call: &Call, event: Event) -> Self {
        let ids = [&call.timestamp, &call.tool_use_id, &call.generation_id];
        if ids.iter().all(|id| id.is_none()) || copies(ledger, call.client(), event) < 2 {
            return Self(None);
        }
        let who = [call.session(), call.agent()];
        let identity = json!([who, ids, call.hook_event_name, call.source, call.command()]);
        let name = Digest::of(identity.to_string().as_bytes()).to_string();
        let dir = ledger.cache_dir().join("calls");
        cache_files::remove_old(&dir, KEPT_FOR);
        Self(cache_files::lock(&dir, &name).ok())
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
