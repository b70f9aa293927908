//! What needs a permit: kinds of write in one store, and commands anywhere.

use holo_chain::EntryId;
use holo_permits::Action;
use holo_store::Store;
use serde::{Deserialize, Serialize};

use super::config::Config;
use crate::error::{AuthorityError, Result};
use crate::{Error, Ledger};

const FILE: &str = "guards.json";

/// The guards in force for one store.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Guards {
    /// The guarded writes.
    pub writes: Vec<Guard>,
    /// The patterns of guarded commands. They apply in every workspace.
    pub commands: Vec<String>,
}

/// One kind of write that needs a permit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Guard {
    /// The write.
    pub action: Action,
    /// The head when the guard was set. What these entries had seen needed no permit.
    pub since: Vec<EntryId>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Saved {
    commands: Vec<String>,
    writes: Vec<SavedGuard>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGuard {
    action: Action,
    since: Vec<EntryId>,
    store: Place,
}

/// Which store. A guard follows one that is moved, or that is reached by another URL, and stays
/// for one that is replaced.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    identity: Option<String>,
    path: String,
}

impl Guards {
    /// The writes that can be guarded. Every other action always needs a permit.
    pub const WRITES: [Action; 5] =
        [Action::Remember, Action::Correct, Action::Retract, Action::Erase, Action::Reopen];

    /// The guard on `action`, if there is one.
    pub fn on(&self, action: Action) -> Option<&Guard> {
        self.writes.iter().find(|guard| guard.action == action)
    }
}

impl Ledger {
    /// The guards in force, read afresh: none, if the workspace has no configuration directory.
    pub fn guards(&self) -> Result<Guards> {
        let Ok(config) = self.config() else { return Ok(Guards::default()) };
        let saved = config.load::<Saved>(FILE)?;
        if saved.writes.is_empty() {
            return Ok(Guards { writes: Vec::new(), commands: saved.commands });
        }
        let here = Place::of(&self.store)?;
        let ours = saved.writes.into_iter().filter(|guard| guard.store.is(&here));
        let writes = ours.map(|SavedGuard { action, since, .. }| Guard { action, since }).collect();
        Ok(Guards { writes, commands: saved.commands })
    }
}

impl Config {
    /// The patterns of guarded commands.
    pub fn guarded_commands(&self) -> Result<Vec<String>> {
        Ok(self.load::<Saved>(FILE)?.commands)
    }

    /// Demands a permit for `action` in `ledger` from its present head on. Returns whether that is news.
    pub fn guard(&self, ledger: &Ledger, action: Action) -> Result<bool> {
        if !Guards::WRITES.contains(&action) {
            return Err(AuthorityError::Unguardable(action).into());
        }
        // Held until the guard is saved, so that no write slips in after its head.
        let snapshot = ledger.store.read()?;
        let store = Place::of(&ledger.store)?;
        self.change_guards(|saved| {
            let is_new = !saved.writes.iter().any(|guard| guard.covers(action, &store));
            if is_new {
                saved.writes.push(SavedGuard { action, since: snapshot.head(), store });
            }
            is_new
        })
    }

    /// Takes back [`guard`](Self::guard). Returns whether there was one. Only a person should.
    pub fn unguard(&self, ledger: &Ledger, action: Action) -> Result<bool> {
        let store = Place::of(&ledger.store)?;
        self.change_guards(|saved| {
            saved.writes.extract_if(.., |guard| guard.covers(action, &store)).count() > 0
        })
    }

    /// Demands a permit for commands that match `pattern`. Returns whether that is news.
    pub fn guard_command(&self, pattern: &str) -> Result<bool> {
        if pattern.trim().is_empty() {
            return Err(Error::Empty("pattern"));
        }
        self.change_guards(|saved| {
            let is_new = !saved.commands.iter().any(|known| known == pattern);
            saved.commands.extend(is_new.then(|| pattern.to_owned()));
            is_new
        })
    }

    /// Takes back [`guard_command`](Self::guard_command). Returns whether there was such a guard.
    pub fn unguard_command(&self, pattern: &str) -> Result<bool> {
        self.change_guards(|saved| {
            saved.commands.extract_if(.., |known| known == pattern).count() > 0
        })
    }

    fn change_guards(&self, change: impl FnOnce(&mut Saved) -> bool) -> Result<bool> {
        let lock = self.lock()?;
        let mut saved = self.load(FILE)?;
        let changed = change(&mut saved);
        if changed {
            self.save(&lock, FILE, &saved)?;
        }
        Ok(changed)
    }
}

impl SavedGuard {
    fn covers(&self, action: Action, store: &Place) -> bool {
        self.action == action && self.store.is(store)
    }
}

impl Place {
    fn of(store: &Store) -> Result<Self> {
        let path = store.dir().canonicalize().unwrap_or_else(|_| store.dir().to_owned());
        let database = store.mirrored()?.map(|name| format!("database {name}"));
        let identity = database.or_else(|| holo_disk::identify(&path));
        Ok(Self { identity, path: path.display().to_string() })
    }

    fn is(&self, other: &Self) -> bool {
        self.path == other.path || (self.identity.is_some() && self.identity == other.identity)
    }
}
