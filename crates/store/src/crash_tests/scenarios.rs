//! The things that are done to a store. Each gives the same entries every time.

use std::collections::BTreeSet;
use std::fs;

use holo_chain::{Draft, Entry, EntryId, Position, Strand};
use holo_receipts::Record;

use crate::error::Result;
use crate::files::log::SEGMENT_BYTES;
use crate::tests::{admit, because, claim, draft, under};
use crate::{Store, Writer};

/// The text of the claim that gets erased.
pub(super) const SECRET: &str = "zebrafish";
/// What the damaged line says, which repair must keep somewhere.
pub(super) const DAMAGE: &str = "vandalised";

pub(super) struct Scenario {
    /// What has been acknowledged beforehand. Without it, there is no store yet.
    pub(super) prepare: Option<fn(&Store) -> Result<()>>,
    /// What is interrupted. It is handed a strand that nobody has used.
    pub(super) act: fn(&Store, Strand) -> Result<()>,
    pub(super) again: Again,
}

/// Whether someone whose attempt failed would simply make it again.
#[derive(PartialEq)]
pub(super) enum Again {
    /// No: that could write it twice.
    Never,
    Harmless,
    /// Nothing else works until it has succeeded.
    Needed,
}

pub(super) const CREATE: Scenario =
    Scenario { prepare: None, act: |_, _| Ok(()), again: Again::Harmless };

pub(super) const APPEND: Scenario = Scenario {
    prepare: Some(begin),
    act: |store, strand| append(store, strand, [long_claim("one")]),
    again: Again::Never,
};

pub(super) const APPEND_SEVERAL: Scenario =
    Scenario { act: |store, strand| append(store, strand, notes("few", 3)), ..APPEND };

pub(super) const APPEND_PRIVATE: Scenario = Scenario {
    act: |store, strand| {
        write(store, strand, |writer| writer.append_private(long_claim("mine")).map(drop))
    },
    ..APPEND
};

pub(super) const ROLL: Scenario = Scenario {
    prepare: Some(|store| {
        let filler = claim(&"x".repeat(SEGMENT_BYTES.try_into().unwrap()));
        begin(store).and_then(|()| append(store, OURS, [filler]))
    }),
    ..APPEND
};

pub(super) const IMPORT: Scenario =
    Scenario { act: |store, strand| append(store, strand, notes("bulk", 24)), ..APPEND };

pub(super) const ERASE: Scenario = Scenario {
    prepare: Some(|store| {
        begin(store)?;
        // The text is also in a line that was set aside, and in the cache.
        crate::files::set_aside::keep(&store.layout, "torn", &secret().line().as_bytes()[1..])?;
        store.disk().create_dir(&store.cache_dir())?;
        Ok(store.disk().append(&store.cache_dir().join("copy"), SECRET.as_bytes())?)
    }),
    act: |store, strand| append(store, strand, [erasure()]),
    again: Again::Never,
};

pub(super) const HOLD: Scenario =
    Scenario { prepare: Some(begin), act: hold, again: Again::Harmless };

pub(super) const RELEASE: Scenario = Scenario {
    prepare: Some(|store| begin(store).and_then(|()| hold(store, OURS))),
    act: |store, strand| {
        write(store, strand, |writer| {
            writer.release(secret().id());
            Ok(())
        })
    },
    again: Again::Harmless,
};

pub(super) const MERGE: Scenario = Scenario {
    prepare: Some(|store| begin(store).and_then(|()| merge(store, OURS, &theirs()[..2]))),
    act: |store, strand| merge(store, strand, &theirs()),
    again: Again::Harmless,
};

pub(super) const REFILL: Scenario = Scenario {
    prepare: Some(|store| {
        begin(store)?;
        merge(store, OURS, &theirs())?;
        let segment = store.files()?.pop().unwrap();
        store.disk().remove(&segment.path)?;
        repair(store, None, Strand::from_bytes([2; 8]))
    }),
    ..MERGE
};

pub(super) const REPAIR: Scenario = Scenario {
    prepare: Some(damage),
    act: |store, strand| repair(store, None, strand),
    again: Again::Needed,
};

pub(super) const REPAIR_FROM_DONOR: Scenario = Scenario {
    act: |store, strand| {
        // Only a donor's log is read.
        let dir = tempfile::tempdir().unwrap();
        let lines: Vec<_> = theirs().iter().map(|entry| entry.line().to_owned()).collect();
        fs::create_dir(dir.path().join("log")).unwrap();
        fs::write(dir.path().join("log/all.jsonl"), lines.join("\n")).unwrap();
        repair(store, Some(&Store::open(dir.path())?), strand)
    },
    ..REPAIR
};

const OURS: Strand = Strand::from_bytes([1; 8]);

/// Long enough to lie in several sectors.
pub(super) fn long_claim(label: &str) -> Draft {
    claim(&format!("{label} {}", "and so on ".repeat(70)))
}

pub(super) fn secret_id() -> EntryId {
    secret().id()
}

fn secret() -> Entry {
    Entry::seal(claim(SECRET), Position::start(OURS), Vec::new()).unwrap()
}

fn erasure() -> Draft {
    draft(Record::Erasure(because()), under(secret_id()))
}

fn notes(label: &str, count: usize) -> impl Iterator<Item = Draft> {
    (0..count).map(move |n| claim(&format!("{label} {n}")))
}

/// Three other strands that take turns, each having seen the entry before.
fn theirs() -> Vec<Entry> {
    let mut places = [3, 4, 5].map(|n| Position::start(Strand::from_bytes([n; 8])));
    let mut last = secret_id();
    let seal = |(n, draft): (usize, Draft)| {
        let entry = Entry::seal(draft, places[n % 3], vec![last]).unwrap();
        (places[n % 3], last) = (entry.next(), entry.id());
        entry
    };
    notes("theirs", 7).enumerate().map(seal).collect()
}

fn begin(store: &Store) -> Result<()> {
    append(store, OURS, [claim(SECRET), claim("kept")])
}

fn damage(store: &Store) -> Result<()> {
    begin(store)?;
    merge(store, OURS, &theirs())?;
    let path = store.files()?.pop().unwrap().path;
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen("theirs", DAMAGE, 1)).unwrap();
    Ok(store.disk().apply(holo_disk::Op::SyncAll(&path))?)
}

fn hold(store: &Store, strand: Strand) -> Result<()> {
    let at = Position::start(Strand::from_bytes([6; 8]));
    let erasure = Entry::seal(erasure(), at, vec![secret_id()])?;
    write(store, strand, |writer| {
        writer.hold(secret_id());
        writer.merge(&erasure, &BTreeSet::new()).map(drop)
    })
}

fn repair(store: &Store, donor: Option<&Store>, strand: Strand) -> Result<()> {
    store.repair_from(donor.as_slice(), strand, |loss| Ok(admit(loss))).map(drop)
}

fn append(store: &Store, strand: Strand, drafts: impl IntoIterator<Item = Draft>) -> Result<()> {
    write(store, strand, |writer| {
        drafts.into_iter().try_for_each(|draft| writer.append(draft).map(drop))
    })
}

fn merge(store: &Store, strand: Strand, entries: &[Entry]) -> Result<()> {
    let none = BTreeSet::new();
    write(store, strand, |writer| {
        entries.iter().try_for_each(|entry| writer.merge(entry, &none).map(drop))
    })
}

pub(super) fn write<T>(
    store: &Store,
    strand: Strand,
    work: impl FnOnce(&mut Writer) -> Result<T>,
) -> Result<T> {
    let mut writer = store.write(strand)?;
    let done = work(&mut writer)?;
    writer.commit().map(|_| done)
}
