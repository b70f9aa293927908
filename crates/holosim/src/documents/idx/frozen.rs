//! Parses and writes the text of an IDX, and checks a packet against it.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use holo_identity::Digest;

use super::receipt::Mismatch;
use super::{Packet, Receipt, Slot};
use crate::documents::text::lines;
use crate::json::{sha256, trim};

// The header is read like any other line, so its key ends at the first `=`.
const HEADER: &str = "IDX:v";
const ACTIVE_HASH: &str = "ACTIVE_HASH";

/// A frozen IDX. It parses from, and displays as, holosim's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Idx {
    version: NonZeroU64,
    active_hash: String,
    slots: Vec<FrozenSlot>,
}

/// Why a text is not an IDX, or why one cannot be written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum IdxError {
    #[error("the IDX has no {0}")]
    Missing(String),
    #[error("the IDX has {0} twice")]
    RepeatedKey(String),
    #[error("the IDX header must be IDX:v=VERSION;n=COUNT, each a whole number from 1")]
    Header,
    #[error("the IDX has a slot {0} that its header does not count")]
    UncountedSlot(String),
    #[error("the IDX slot {0} must be NAME@HASH")]
    MalformedSlot(String),
    #[error("the IDX has two slots named {0}")]
    RepeatedName(String),
    #[error("an IDX cannot hold {0:?}: no @, line break or outer space is allowed there")]
    Unwritable(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct FrozenSlot {
    name: String,
    /// Any text, though only a lowercase SHA-256 can ever match.
    hash: String,
}

impl Idx {
    /// Freezes each `(name, payload)`, in order. Without an `active_hash`, it is derived from them.
    pub fn freeze<'a>(
        version: NonZeroU64,
        active_hash: Option<&str>,
        slots: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, IdxError> {
        let freeze =
            |(name, payload)| Ok(FrozenSlot { name: writable(name)?, hash: sha256(payload) });
        let slots: Vec<_> = slots.into_iter().map(freeze).collect::<Result<_, IdxError>>()?;
        let active_hash = if let Some(given) = active_hash {
            writable(given)?
        } else {
            let bindings: Vec<_> = slots.iter().map(FrozenSlot::to_string).collect();
            format!("{:.16}", Digest::of(bindings.join("\n").as_bytes()))
        };
        // Reading it back applies every other rule.
        Self { version, active_hash, slots }.to_string().parse()
    }

    /// The names of the slots, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|slot| slot.name.as_str())
    }

    /// A packet of `slots` under this IDX's version and active hash.
    pub fn packet(&self, slots: Vec<Slot>) -> Packet {
        Packet { version: self.version, active_hash: self.active_hash.clone(), slots }
    }

    /// Admits the packet, or names the first way in which it differs.
    pub fn check(&self, packet: &Packet) -> Receipt {
        Receipt::of(self.mismatch(packet))
    }

    fn mismatch(&self, packet: &Packet) -> Option<Mismatch> {
        if self.version != packet.version {
            return Some(Mismatch::Version(self.version, packet.version));
        }
        if self.active_hash != packet.active_hash {
            let (frozen, given) = (self.active_hash.clone(), packet.active_hash.clone());
            return Some(Mismatch::ActiveHash(frozen, given));
        }
        let frozen: Vec<_> = self.names().collect();
        let given: Vec<_> = packet.slots.iter().map(|slot| slot.name.as_str()).collect();
        if frozen != given {
            let missing = first_outside(&frozen, &given).map(Mismatch::Missing);
            let stray =
                missing.or_else(|| first_outside(&given, &frozen).map(Mismatch::Unexpected));
            return stray.or_else(|| Some(Mismatch::Order(frozen.join(","), given.join(","))));
        }
        self.slots.iter().zip(&packet.slots).find_map(|(frozen, slot)| {
            let observed = sha256(&slot.payload);
            (observed != frozen.hash)
                .then(|| Mismatch::Hash(slot.name.clone(), frozen.hash.clone(), observed))
        })
    }
}

impl FromStr for Idx {
    type Err = IdxError;

    fn from_str(text: &str) -> Result<Self, IdxError> {
        // Clients paste the text of a file into a request, with any byte order mark.
        let text = &*holo_text::decode_verbatim(text.as_bytes()).unwrap_or(text.into());
        let mut fields = unique(lines(text).filter_map(|(_, line)| field(trim(line))))?;
        let header = fields.remove(HEADER).ok_or(IdxError::Missing("header IDX:v=".into()))?;
        let (version, count) = version_and_count(header)?;

        let (mut slots, mut names) = (Vec::new(), HashSet::new());
        for key in (1..=count.get()).map(|number| format!("S{number}")) {
            let binding = fields.remove(&*key).ok_or(IdxError::Missing(format!("slot {key}")))?;
            let parts =
                binding.split_once('@').filter(|(name, hash)| !name.is_empty() && !hash.is_empty());
            let (name, hash) = parts.ok_or(IdxError::MalformedSlot(key))?;
            if !names.insert(name) {
                return Err(IdxError::RepeatedName(name.into()));
            }
            slots.push(FrozenSlot { name: name.into(), hash: hash.into() });
        }
        if let Some(&key) = fields.keys().find(|key| is_slot(key)) {
            return Err(IdxError::UncountedSlot(key.into()));
        }
        let active_hash = fields.remove(ACTIVE_HASH).filter(|value| !value.is_empty());
        let active_hash = active_hash.ok_or(IdxError::Missing(ACTIVE_HASH.into()))?.into();
        Ok(Self { version, active_hash, slots })
    }
}

impl fmt::Display for Idx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}={};n={}", self.version, self.slots.len())?;
        for (number, slot) in (1..).zip(&self.slots) {
            // A slot's line splits at its first colon, if it has one.
            let separator = if slot.name.contains(':') { ':' } else { '=' };
            writeln!(f, "S{number}{separator}{slot}")?;
        }
        writeln!(f, "{ACTIVE_HASH}={}", self.active_hash)
    }
}

impl fmt::Display for FrozenSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.hash)
    }
}

fn writable(text: &str) -> Result<String, IdxError> {
    let reads_back = !text.contains('@') && trim(text) == text && lines(text).count() == 1;
    if reads_back { Ok(text.into()) } else { Err(IdxError::Unwritable(text.into())) }
}

fn first_outside(names: &[&str], others: &[&str]) -> Option<String> {
    let others: HashSet<_> = others.iter().collect();
    names.iter().find(|name| !others.contains(name)).map(|&name| name.to_owned())
}

/// The key and value of a line, unless it is a comment or has neither separator.
fn field(line: &str) -> Option<(&str, &str)> {
    let separator = if line.contains(':') && line.contains('@') { ':' } else { '=' };
    line.split_once(separator).filter(|_| !line.starts_with('#'))
}

fn unique<'a>(
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<BTreeMap<&'a str, &'a str>, IdxError> {
    let mut fields = BTreeMap::new();
    for (key, value) in pairs {
        if fields.insert(trim(key), trim(value)).is_some() {
            return Err(IdxError::RepeatedKey(trim(key).into()));
        }
    }
    Ok(fields)
}

/// From `1;n=2`.
fn version_and_count(header: &str) -> Result<(NonZeroU64, NonZeroU64), IdxError> {
    let mut parts = header.split(';');
    let version = parts.next().and_then(|version| trim(version).parse().ok());
    let pairs: Option<Vec<_>> = parts.map(|part| part.split_once('=')).collect();
    let count = unique(pairs.ok_or(IdxError::Header)?)?.get("n").and_then(|n| n.parse().ok());
    version.zip(count).ok_or(IdxError::Header)
}

fn is_slot(key: &str) -> bool {
    let number = key.strip_prefix('S').unwrap_or_default();
    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn freeze(names: &[&str]) -> Result<Idx, IdxError> {
        Idx::freeze(NonZeroU64::MIN, None, names.iter().map(|&name| (name, "text")))
    }

    #[test]
    fn a_name_reads_back_as_it_was_frozen_or_is_refused() {
        let names = ["docs/a b.md", "C:/rules", "a=b", "#1", "café"];
        assert_eq!(freeze(&names).unwrap().names().collect::<Vec<_>>(), names);
        for name in ["a@b", " a", "a\u{1f}", "a\nS2=b", "a\u{2028}b"] {
            assert_eq!(freeze(&[name]), Err(IdxError::Unwritable(name.into())));
        }
        assert_eq!(freeze(&["a", "a"]), Err(IdxError::RepeatedName("a".into())));
        assert_eq!(freeze(&[""]), Err(IdxError::MalformedSlot("S1".into())));
    }

    #[test]
    fn a_derived_active_hash_follows_the_slots() {
        let active = |names| freeze(names).unwrap().active_hash;
        assert_eq!(active(&["a", "b"]), active(&["a", "b"]));
        assert_ne!(active(&["a", "b"]), active(&["b", "a"]));
    }
}
