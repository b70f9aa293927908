//! Reads what `get_state_history` yields into a tree of checkpoints.

use std::collections::{BTreeMap, HashMap};

use holo_identity::{Digest, to_canonical};
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::adapters::{AdapterError, Result, filled, parse};

/// What `LangGraph` calls the one channel of a state that is not a mapping.
const ROOT_CHANNEL: &str = "__root__";

/// All the checkpoints of one thread, with every parent link resolved.
#[derive(Debug, Clone)]
pub struct History {
    thread: String,
    namespace: String,
    /// Earliest first, so a parent comes before its children.
    checkpoints: Vec<Checkpoint>,
}

/// The state of a graph between two steps.
#[derive(Debug, Clone, Serialize)]
pub struct Checkpoint {
    /// The id that `LangGraph` gave it.
    pub id: String,
    /// The checkpoint that it follows.
    pub parent: Option<String>,
    /// Those that follow it, earliest first. All but the first are forks.
    pub children: Vec<String>,
    /// Covers its id, time, state and next nodes, and the same of all its ancestors.
    pub digest: Digest,
    /// The nodes that would run next.
    pub next: Vec<String>,
    /// When it was saved.
    pub time: Timestamp,
    /// The value of each channel, in RFC 8785 form.
    #[serde(skip)]
    pub(super) channels: BTreeMap<String, String>,
    #[serde(skip)]
    parent_at: Option<usize>,
}

/// A `StateSnapshot`. Its metadata is whatever the caller of the graph put there, so none is read.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    config: Config,
    created_at: Timestamp,
    next: Vec<String>,
    parent_config: Option<Config>,
    values: Value,
    #[serde(rename = "interrupts")]
    _interrupts: Option<IgnoredAny>,
    #[serde(rename = "metadata")]
    _metadata: Option<IgnoredAny>,
    #[serde(rename = "tasks")]
    _tasks: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Config {
    configurable: Address,
}

#[derive(Deserialize)]
struct Address {
    checkpoint_id: String,
    #[serde(default)]
    checkpoint_ns: String,
    thread_id: String,
}

impl History {
    /// Reads a JSON list of state snapshots, in any order.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut saved: Vec<Saved> = parse("a list of state snapshots", json)?;
        saved.sort_by_cached_key(|snapshot| {
            (snapshot.created_at, snapshot.config.configurable.checkpoint_id.clone())
        });
        let first = &saved.first().ok_or_else(|| broken("it is empty"))?.config.configurable;
        let (thread, namespace) = (first.thread_id.clone(), first.checkpoint_ns.clone());
        let mut history = Self { thread, namespace, checkpoints: Vec::new() };
        let mut places = HashMap::new();
        for snapshot in saved {
            history.add(snapshot, &mut places)?;
        }
        Ok(history)
    }

    /// The thread's id.
    pub fn thread(&self) -> &str {
        &self.thread
    }

    /// The subgraph that the checkpoints belong to; empty for the graph itself.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Every checkpoint, earliest first.
    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// The checkpoints that branch off from a parent which already had a child.
    pub fn forks(&self) -> impl Iterator<Item = &Checkpoint> {
        let is_fork = |checkpoint: &&Checkpoint| {
            self.parent(checkpoint).is_some_and(|up| up.children[0] != checkpoint.id)
        };
        self.checkpoints.iter().filter(is_fork)
    }

    /// The one checkpoint whose id starts with `id`, or else the latest.
    pub fn find(&self, id: Option<&str>) -> Result<&Checkpoint> {
        let prefix = id.unwrap_or_default();
        let mut named =
            self.checkpoints.iter().rev().filter(|checkpoint| checkpoint.id.starts_with(prefix));
        let found = named.next().filter(|_| id.is_none() || named.next().is_none());
        found.ok_or_else(|| AdapterError::UnknownCheckpoint(prefix.to_owned()))
    }

    /// The channels that `checkpoint` has otherwise than its parent, each with its value as JSON.
    pub fn writes<'a>(&'a self, checkpoint: &'a Checkpoint) -> Vec<(&'a str, &'a str)> {
        let before = |name| self.parent(checkpoint).and_then(|parent| parent.channels.get(name));
        let written = checkpoint.channels.iter().filter(|&(name, now)| before(name) != Some(now));
        written.map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }

    pub(super) fn parent(&self, checkpoint: &Checkpoint) -> Option<&Checkpoint> {
        self.checkpoints.get(checkpoint.parent_at?)
    }

    /// Identifies the thread.
    pub(super) fn environment(&self) -> Result<Digest> {
        let name = to_canonical(&(&self.thread, &self.namespace))?;
        Ok(Digest::tagged("holo/langgraph/thread", &name))
    }

    fn add(&mut self, saved: Saved, places: &mut HashMap<String, usize>) -> Result<()> {
        let id = self.own(saved.config)?;
        let parent = saved.parent_config.map(|config| self.own(config)).transpose()?;
        let place = |parent: &String| {
            let missing = || broken(format!("{id} follows {parent}, which is missing or later"));
            places.get(parent).copied().ok_or_else(missing)
        };
        let parent_at = parent.as_ref().map(place).transpose()?;
        if places.insert(id.clone(), self.checkpoints.len()).is_some() {
            return Err(broken(format!("{id} is there twice")));
        }

        let (next, time, channels) = (saved.next, saved.created_at, channels(saved.values)?);
        let link =
            parent_at.map_or_else(|| self.environment(), |at| Ok(self.checkpoints[at].digest))?;
        // digest = SHA-256(tag, 0x00, [the parent's digest or the thread's, id, time, next, channels])
        let covered = to_canonical(&(link, &id, time, &next, &channels))?;
        let digest = Digest::tagged("holo/langgraph/checkpoint", &covered);
        if let Some(at) = parent_at {
            self.checkpoints[at].children.push(id.clone());
        }
        let children = Vec::new();
        let checkpoint =
            Checkpoint { id, parent, children, digest, next, time, channels, parent_at };
        self.checkpoints.push(checkpoint);
        Ok(())
    }

    /// The id in `config`, which must be of this thread.
    fn own(&self, Config { configurable: address }: Config) -> Result<String> {
        filled([("checkpoint_id", &address.checkpoint_id), ("thread_id", &address.thread_id)])?;
        if address.thread_id != self.thread || address.checkpoint_ns != self.namespace {
            let id = address.checkpoint_id;
            return Err(broken(format!("{id} is of another thread or subgraph")));
        }
        Ok(address.checkpoint_id)
    }
}

fn channels(values: Value) -> Result<BTreeMap<String, String>> {
    let named: Vec<_> = match values {
        Value::Object(channels) => channels.into_iter().collect(),
        whole => vec![(ROOT_CHANNEL.to_owned(), whole)],
    };
    let encode = |(name, value): (String, Value)| {
        Ok((name, String::from_utf8_lossy(&to_canonical(&value)?).into_owned()))
    };
    named.into_iter().map(encode).collect()
}

fn broken(why: impl Into<String>) -> AdapterError {
    AdapterError::History(why.into())
}
