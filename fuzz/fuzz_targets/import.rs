//! Importers: a file is refused whole, or imported once however often it is offered.
#![no_main]

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use holo_disk::{Device, Disk, Op};
use holo_interop::{Error, Source};
use holo_ledger::{Import, Ledger, Workspace};
use holo_store::Store;
use tempfile::TempDir;

/// A real import is slow, so only one input in this many gets more than a dry run.
const SAMPLE: usize = 8;

static EMPTY: LazyLock<(Ledger, TempDir)> = LazyLock::new(ledger);

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(expected) = import(file, &EMPTY.0, true) else { return };
    if expected == 0 || !file.len().is_multiple_of(SAMPLE) {
        return;
    }
    let [(first, _first_dir), (second, _second_dir)] = [ledger(), ledger()];
    assert_eq!(import(file, &first, false).unwrap(), expected);
    let verified = first.verify().unwrap();
    assert!(verified.is_ok());
    assert_eq!(import(file, &first, false).unwrap(), 0);

    let mut export = Vec::new();
    first.upkeep().export(&mut export).unwrap();
    import(&export, &second, false).unwrap();
    assert_eq!(second.verify().unwrap().head, verified.head);
});

fn import(file: &[u8], ledger: &Ledger, dry_run: bool) -> Result<u64, Error> {
    let mut how = Import::default();
    how.dry_run = dry_run;
    Ok(Source::open(file, Path::new("-"), None)?.import(ledger, &how)?.tally.imported)
}

fn ledger() -> (Ledger, TempDir) {
    let dir = TempDir::new().unwrap();
    let store = Store::create_on(Disk::on(Arc::new(Unsynced)), &dir.path().join(".holo")).unwrap();
    (Ledger::on(Workspace::at(dir.path()).unwrap(), store), dir)
}

struct Unsynced;

impl Device for Unsynced {
    fn apply(&self, op: Op<'_>) -> io::Result<()> {
        match op {
            Op::Sync(_) | Op::SyncAll(_) | Op::SyncDir(_) => Ok(()),
            op => op.perform(),
        }
    }
}
