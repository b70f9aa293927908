//! The simulator keeps what is synced, and reaches every outcome for what is not.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::file::SECTOR;
use super::{Effect, Fault, Simulator};
use crate::{Disk, Op};

type Work = fn(&Disk, &Path) -> Result<(), crate::Error>;

/// What power cuts leave after `work`, starting from the file `a` holding `old`.
fn outcomes(work: Work, is_dropped: fn(Op<'_>) -> bool) -> BTreeSet<String> {
    let outcome = |seed| {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("a"), "old").unwrap();
        let simulator = Simulator::new(dir.path(), seed).unwrap();
        simulator.drop_silently(is_dropped);
        work(&simulator.disk(), dir.path()).unwrap();
        simulator.cut_power().unwrap();
        let show =
            |name| Some(format!("{name}={}", fs::read_to_string(dir.path().join(name)).ok()?));
        ["a", "b"].into_iter().filter_map(show).collect::<Vec<_>>().join(" ")
    };
    (0..128).map(outcome).collect()
}

#[track_caller]
fn check(work: Work, expected: &[&str]) {
    assert_eq!(Vec::from_iter(outcomes(work, |_| false)), expected);
}

fn replace(disk: &Disk, dir: &Path) -> Result<(), crate::Error> {
    disk.replace(&dir.join("a"), |_| b"new".to_vec())?;
    disk.sync_dir(dir)
}

#[test]
fn unsynced_bytes_are_kept_lost_or_zeroed() {
    check(|disk, dir| disk.append(&dir.join("a"), b"!"), &["a=old", "a=old\0", "a=old!"]);
}

#[test]
fn a_synced_file_can_still_lose_its_name() {
    let work: Work = |disk, dir| disk.append(&dir.join("b"), b"!").and(disk.sync(&dir.join("b")));
    check(work, &["a=old", "a=old b=!"]);
}

#[test]
fn names_are_lost_independently() {
    let work: Work = |disk, dir| disk.append(&dir.join("b"), b"").and(disk.remove(&dir.join("a")));
    check(work, &["", "a=old", "a=old b=", "b="]);
}

#[test]
fn a_rename_is_whole_or_lost() {
    check(|disk, dir| disk.rename(&dir.join("a"), &dir.join("b")), &["a=old", "b=old"]);
}

#[test]
fn a_write_that_bypasses_the_disk_is_uncertain_until_synced() {
    fn write(dir: &Path) -> Result<(), crate::Error> {
        fs::write(dir.join("a"), "new").map_err(crate::Error::during("write", dir))
    }
    check(|_, dir| write(dir), &["a=new", "a=old"]);
    check(|disk, dir| write(dir).and(disk.sync(&dir.join("a"))), &["a=new"]);
}

#[test]
fn a_later_sector_can_outlive_an_earlier_one() {
    let torn = outcomes(|disk, dir| disk.append(&dir.join("a"), &[b'!'; SECTOR]), |_| false);
    assert!(torn.iter().any(|outcome| outcome.ends_with("\0!!!")));
}

#[test]
fn replacing_holds() {
    check(replace, &["a=new"]);
}

#[test]
fn replacing_bites_without_either_sync() {
    assert!(outcomes(replace, |op| matches!(op, Op::Sync(_))).contains("a="));
    assert!(outcomes(replace, |op| matches!(op, Op::SyncDir(_))).contains("a=old"));
}

#[test]
fn a_fault_strikes_where_and_how_it_is_told() {
    for fault in Fault::each(1) {
        let dir = tempfile::tempdir().unwrap();
        let (simulator, file) = (Simulator::new(dir.path(), 3).unwrap(), dir.path().join("a"));
        simulator.inject(fault);
        let done =
            [b'a', b'b', b'c'].map(|byte| simulator.disk().append(&file, &[byte; 99]).is_ok());
        assert_eq!(done, [true, false, !fault.lasting]);
        let written = fs::read_to_string(&file).unwrap().matches('b').count();
        let expected = match fault.effect {
            Effect::Nothing => 0..1,
            Effect::Partial => 1..99,
            Effect::Whole => 99..100,
        };
        assert!(expected.contains(&written), "{fault:?} wrote {written}");
        assert!(simulator.heal().is_some());
        simulator.disk().sync(&file).unwrap();
    }
}
