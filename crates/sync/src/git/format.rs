//! The tree that a remote's ref holds. Every later release reads format 1:
//!
//! ```text
//! holo.json             {"format":1,"head":[the head of all the chunks together]}
//! log/a/b/ab….jsonl     one run of one strand, line for line as in a log, named for its last id
//! ```
//!
//! That id vouches for every entry of the chunk, with its body or without.

use holo_chain::{Entry, EntryId, MAX_ENTRY_BYTES};
use holo_store::Run;
use serde::{Deserialize, Serialize};

use crate::SyncError;
use crate::error::Result;
use crate::parcel::CHUNK_BYTES;

pub(super) const MANIFEST: &str = "holo.json";
pub(super) const LOG: &str = "log/";

/// No file of ours is longer, so none that is gets read into memory.
pub(super) const MAX_FILE_BYTES: u64 = 4 << 20;
const FORMAT: u32 = 1;
const _: () = assert!(((CHUNK_BYTES + MAX_ENTRY_BYTES) as u64) < MAX_FILE_BYTES);

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    head: Vec<EntryId>,
}

pub(super) fn write_manifest(head: Vec<EntryId>) -> String {
    let json = serde_json::to_string(&Manifest { format: FORMAT, head });
    json.expect("it has only strings and numbers") + "\n"
}

/// The head that the manifest of `place` names.
pub(super) fn read_manifest(bytes: &[u8], place: &str) -> Result<Vec<EntryId>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let illegible = |error: serde_json::Error| SyncError::NotALedger {
        place: place.to_owned(),
        why: format!("{MANIFEST} is not legible: {error}"),
    };
    match serde_json::from_slice(bytes).map_err(illegible)? {
        Versioned { format } if format > FORMAT => {
            Err(SyncError::Newer { place: place.into(), format })
        }
        _ => Ok(serde_json::from_slice::<Manifest>(bytes).map_err(illegible)?.head),
    }
}

/// Where the chunk that ends with `tip` is.
pub(super) fn path(tip: EntryId) -> String {
    let id = tip.to_string();
    format!("{LOG}{}/{}/{id}.jsonl", &id[..1], &id[1..2])
}

/// The entry that a chunk at `file` must end with, if a chunk can be there.
pub(super) fn tip(file: &str) -> Option<EntryId> {
    let tip = file.rsplit('/').next()?.strip_suffix(".jsonl")?.parse().ok()?;
    (path(tip) == file).then_some(tip)
}

/// The entries of a chunk, or what is wrong with it.
pub(super) fn read_chunk(bytes: &[u8], tip: EntryId) -> Result<(Run, Vec<Entry>), String> {
    let (mut run, mut entries) = (None::<Run>, Vec::new());
    let lines = bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|&byte| byte == b'\n');
    for (line, number) in lines.zip(1..) {
        let entry = Entry::parse(line).map_err(|error| format!("line {number}: {error}"))?;
        let next = Run::of(&entry);
        if run.as_mut().is_some_and(|run| !run.join(next)) {
            return Err(format!("line {number}: it does not follow the line above"));
        }
        run.get_or_insert(next);
        entries.push(entry);
    }
    let run = run.filter(|run| run.tip() == tip);
    Ok((run.ok_or("it does not end with the entry that it is named for")?, entries))
}
