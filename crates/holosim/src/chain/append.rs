//! The approved append of holosim's command line, and recovering what verifies of a broken chain.

use std::fs::File;
use std::path::Path;

use holo_disk::Disk;
use jiff::Timestamp;

use super::fixed_point::ACTIVE_HASH;
use super::read::{VerifiedPrefix, utf8};
use super::{Entry, Error, LockedChain, Warning};
use crate::json::{self, Escape, Object, Value};

/// These words are part of what holosim hashes.
const NOTICE: &str = "This record declares permission for one exact operational target. \
    It does not prove truth or the issuer's identity.";

/// Text to append, and who is said to have approved it. Nothing authenticates that.
#[derive(Debug, Clone, Copy)]
pub struct Append<'a> {
    text: &'a str,
    reviewer: &'a str,
    reference: &'a str,
    compress: bool,
}

/// The result of an [`Append`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Appended {
    /// Whether the entry is on disk. If not, it was blocked and the reply says why.
    pub committed: bool,
    /// What holosim's `append` prints.
    pub reply: Value,
    /// The warnings about the chain.
    pub warnings: Vec<Warning>,
}

impl<'a> Append<'a> {
    /// An approval `reference` works once in a chain.
    pub fn new(text: &'a str, reviewer: &'a str, reference: &'a str) -> Self {
        let (reviewer, reference) = (json::trim(reviewer), json::trim(reference));
        Self { text, reviewer, reference, compress: true }
    }

    /// Whether to store the entry compressed where that is shorter, which is the default.
    pub fn compressing(self, compress: bool) -> Self {
        Self { compress, ..self }
    }

    /// Verifies the chain at `path` and appends to it, durably.
    pub fn to(self, path: &Path, now: Timestamp) -> Result<Appended, Error> {
        if let Some(reason) = self.reason_to_block() {
            return Ok(self.blocked(reason));
        }
        let locked = LockedChain::open(path)?;
        // An entry that is left compressed could hide a use of the reference.
        locked.chain().lineage()?;
        if locked.chain().entries.iter().any(|entry| self.was_consumed_by(entry)) {
            return Ok(self.blocked("authorization has already been consumed"));
        }
        let authorization = self.authorization()?;
        let (entry, warnings) = locked.append(self.wrapped(&authorization), self.compress, now)?;
        let reply = self
            .reply(Some(entry))
            .with("operational_authorization", authorization)
            .with("write_authority", "EXTERNAL_HUMAN");
        Ok(Appended { committed: true, reply: reply.into(), warnings })
    }

    fn reason_to_block(self) -> Option<&'static str> {
        let is_digest = self.reference.len() == 64
            && self.reference.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        if self.reviewer.is_empty() || self.reference.is_empty() {
            return Some("a reviewer and an approval reference are required");
        }
        is_digest.then_some("a digest is not an approval reference")
    }

    fn was_consumed_by(self, entry: &Entry) -> bool {
        let used = &entry.value["operational_authorization"]["authorization_id"];
        entry.is_wrapped() && used.as_str() == Some(self.reference)
    }

    fn authority(self, accepted: bool) -> Object {
        Object::new()
            .with("accepted", accepted)
            .with("source", "external_human")
            .with("reviewer", self.reviewer)
            .with("approval_reference", self.reference)
    }

    fn authorization(self) -> Result<Value, json::Error> {
        let authorization = Object::of_type("holo_operational_authorization")
            .with("authorization_id", self.reference)
            .with("authority_type", "EXTERNAL_AUTHORIZER")
            .with("actor_id", self.reviewer)
            .with("action", "SERVICE_APPEND")
            .with("target_sha256", json::hash(self.text)?)
            .with("approval_reference", self.reference)
            .with("decision", "AUTHORIZED")
            .with("write_authority", "EXACT_TARGET_ONLY")
            .with("execution_authority", "NONE")
            .with("promotion_authority", "NONE")
            .with("trust_root_authority", "NONE")
            .with("truth_claimed", false)
            .with("interpretation_notice", NOTICE);
        json::seal(&authorization, "authorization_hash")
    }

    /// The entry's content: the text, with its approval.
    fn wrapped(self, authorization: &Value) -> String {
        let wrapper = Object::new()
            .with("type", "service_append")
            .with("source", "HoloService")
            .with("active_hash", ACTIVE_HASH)
            .with("content_sha256", authorization["target_sha256"].clone())
            .with("content", self.text)
            .with("authority", self.authority(true))
            .with("operational_authorization", authorization.clone());
        Value::from(wrapper).spaced(Escape::Raw)
    }

    fn reply(self, entry: Option<Value>) -> Object {
        let committed = entry.is_some();
        Object::new()
            .with("status", if committed { "COMMITTED" } else { "BLOCKED" })
            .with("commit_performed", committed)
            .with("mutation", entry.clone().map(|entry| Object::new().with("append", entry)))
            .with("entry", entry)
            .with("slot", Value::Null)
            .with("authority", self.authority(committed))
    }

    fn blocked(self, reason: &str) -> Appended {
        let reply = self.reply(None).with("write_authority", "NONE").with("reason", reason);
        Appended { committed: false, reply: reply.into(), warnings: Vec::new() }
    }
}

/// Copies the entries of the file `from` that verify to the new file `to`, and counts them.
pub fn recover(from: &Path, to: &Path) -> Result<usize, Error> {
    let bytes = holo_disk::read_if_present(from)?.ok_or_else(|| Error::NoFile(from.to_owned()))?;
    let text = utf8(&bytes)?;
    let lines = VerifiedPrefix::of(&text).lines;
    File::create_new(to).map_err(holo_disk::Error::during("create", to))?;
    let disk = Disk::default();
    disk.append(to, lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())?;
    disk.sync(to)?;
    disk.sync_parent(to)?;
    Ok(lines.len())
}
