//! The digest in an imported entry's header, by which a later import finds its claim again.
//!
//! Headers outlive erasure and travel to every copy. So the digest of a note's text is keyed with
//! a secret that stays in this store: without it, nobody can test a guess at what was erased.

use std::path::PathBuf;

use holo_claims::{Claim, Event, History, fold_case, normalize};
use holo_disk::Disk;
use holo_identity::Digest;
use holo_receipts::Scope;
use holo_store::{Snapshot, Tag};

use crate::Ledger;
use crate::error::Result;
use crate::read::{entries_from, fold_claims};

const KEY_FILE: &str = "import.key";

/// This store's secret for the digests of notes.
pub(crate) struct OriginKey {
    secret: [u8; 16],
    /// Where it has yet to be saved, if it is new.
    unsaved: Option<PathBuf>,
}

impl OriginKey {
    /// Call it under the write lock. Each user of a store has a key of their own.
    pub(crate) fn of(ledger: &Ledger) -> Self {
        let mut path = ledger.dir().join(KEY_FILE);
        if let Some(user) = holo_disk::shut_out_user(&path) {
            path.set_file_name(format!("{KEY_FILE}-{user}"));
        }
        match std::fs::read(&path).ok().and_then(|bytes| bytes.try_into().ok()) {
            Some(secret) => Self { secret, unsaved: None },
            None => Self { secret: ledger.sources.random(), unsaved: Some(path) },
        }
    }

    /// Makes a new key durable, for its owner alone. Do so under the write lock, before
    /// committing a digest made with it.
    pub(crate) fn save(&self) -> Result<()> {
        let Some(path) = &self.unsaved else { return Ok(()) };
        let disk = Disk::default().private();
        let saved = disk.replace(path, |_| self.secret.into());
        let durable = saved.and_then(|()| disk.sync_parent(path));
        Ok(durable.map_err(holo_store::Error::from)?)
    }

    /// Identifies a note that has no id of its own.
    // SHA-256("holo/origin/keyed", 0x00, secret, scope, "\n", normalized text)
    pub(crate) fn digest(&self, scope: Option<&Scope>, text: &str) -> Digest {
        let note = wording(scope.map_or("", Scope::as_str), &normalize(text));
        Digest::tagged("holo/origin/keyed", &[&self.secret, note.as_bytes()].concat())
    }

    /// The claims that came from a note that is known by `text`.
    ///
    /// holo 0.1.0 took its digests with no key and all case folded. What was erased under one of
    /// those keeps every spelling out, since nothing tells which it was.
    pub(crate) fn claims_saying(
        &self,
        snapshot: &Snapshot,
        scope: Option<&Scope>,
        text: &str,
    ) -> Result<Vec<Claim>> {
        let (exact, folded) = (normalize(text), fold_case(text));
        let mut claims = claims_from(snapshot, self.digest(scope, text))?;
        claims.extend(claims_from(snapshot, unkeyed(scope.map_or("", Scope::as_str), &folded))?);
        claims.retain(|claim| {
            let texts = claim.history().events().iter().filter_map(Event::text);
            let mut spellings = texts.filter(|said| fold_case(said).ends_with(&folded)).peekable();
            spellings.peek().is_none()
                || spellings.any(|said| said.ends_with(text) || normalize(said).ends_with(&exact))
        });
        Ok(claims)
    }
}

/// Identifies an item by the id that its source gave it, the same on every copy.
pub(crate) fn of_item(format: &str, id: &str) -> Digest {
    Digest::tagged("holo/origin/item", format!("{format}\n{id}").as_bytes())
}

/// The claims that came from the item `origin`, or were found to say the same.
pub(crate) fn claims_from(snapshot: &Snapshot, origin: Digest) -> Result<Vec<Claim>> {
    // Nearly every item is new, and this is the cheapest way to learn that.
    if !snapshot.has(Tag::Origin(origin))? {
        return Ok(Vec::new());
    }
    let events = entries_from(snapshot, origin)?;
    Ok(fold_claims(snapshot.histories(events.iter().map(|event| event.roots()[0]))?))
}

/// Whether a header in `history` has an unkeyed digest of one of its texts.
pub(crate) fn confirms_a_guess(history: &History) -> bool {
    let events = history.events();
    let is_stored = |digest| events.iter().any(|event| event.refs.origin == Some(digest));
    events.iter().any(|event| {
        let Some(folded) = event.text().map(fold_case) else { return false };
        // The digest took the source's own scope, which is the end of the claim's.
        let scope = event.scope().map_or("", Scope::as_str);
        let inner = scope.match_indices('/').map(|(slash, _)| &scope[slash + 1..]);
        inner.chain([scope, ""]).any(|scope| is_stored(unkeyed(scope, &folded)))
    })
}

fn unkeyed(scope: &str, folded: &str) -> Digest {
    Digest::tagged("holo/origin/note", wording(scope, folded).as_bytes())
}

fn wording(scope: &str, text: &str) -> String {
    format!("{scope}\n{text}")
}
