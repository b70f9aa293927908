//! The durable host, on real files.
#![allow(clippy::unwrap_used, reason = "test support")]

mod faults;

use std::fs;
use std::path::Path;

use holo_agent::host::{Engine, Error, Home};
use holo_cycle::{Cycle, Halt, Integrate, Offer, Publish, Root, Run, Stop};
use jiff::Timestamp;
use tempfile::tempdir;

/// Counts, and sends each number out.
struct Count;

impl Cycle for Count {
    type Output = u64;

    fn kind(&self) -> &'static str {
        "count"
    }

    fn run(&mut self, lease: &mut Run) -> Result<u64, Halt> {
        Ok(lease.shared("count")?.unwrap_or(0) + 1)
    }

    fn publish(&mut self, lease: &mut Publish, count: &u64) -> Result<(), Halt> {
        lease.share("count", count)?;
        lease.send("ledger", count).map(drop)
    }

    fn integrate(&mut self, lease: &mut Integrate, count: &u64) -> Result<(), Halt> {
        lease.keep("count", count)
    }
}

/// Puts the digest of a text on the chain, and the text itself in the state.
struct ShareText(&'static str);

impl Cycle for ShareText {
    type Output = ();

    fn kind(&self) -> &'static str {
        "share_text"
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(lease.emit("text", lease.digest(&self.0)?)?)
    }

    fn run(&mut self, _: &mut Run) -> Result<(), Halt> {
        Ok(())
    }

    fn publish(&mut self, lease: &mut Publish, (): &()) -> Result<(), Halt> {
        lease.share("text", &self.0)
    }
}

fn home(store: &Path) -> Home {
    let home = Home::new(store, "wake").unwrap();
    home.seed([1; 16]).clock(|| Timestamp::UNIX_EPOCH).segment_bytes(2_000)
}

fn turn(engine: &mut Engine) {
    engine.run(&mut Count).unwrap();
    engine.run(&mut Root::new()).unwrap();
}

fn segments(home: &Home) -> Vec<(String, Vec<u8>)> {
    let files = fs::read_dir(home.dir().join("journal")).unwrap().map(Result::unwrap);
    let read = |it: fs::DirEntry| (it.path().display().to_string(), fs::read(it.path()).unwrap());
    let mut files: Vec<_> = files.map(read).collect();
    files.sort();
    files
}

#[test]
fn a_reboot_changes_no_state_and_no_event() {
    let run = |reboot: fn(Engine, &Home) -> Engine| {
        let dir = tempdir().unwrap();
        let home = home(dir.path());
        let mut engine = home.open().unwrap();
        turn(&mut engine);
        turn(&mut reboot(engine, &home));
        let events: Vec<_> = home.read().unwrap().unwrap().events().map(Result::unwrap).collect();
        let events: Vec<_> = events.into_iter().filter(|it| !it.event.is_marker()).collect();
        (events, home.checkpoints().load().unwrap().unwrap().checkpoint.files.remove("state.json"))
    };
    let unbroken = run(|engine, _| engine);
    assert!(unbroken.1.is_some());
    let stopped = run(|engine, home| {
        engine.stop().unwrap();
        home.clone().seed([2; 16]).open().unwrap()
    });
    let killed = run(|engine, home| {
        drop(engine);
        home.open().unwrap()
    });
    assert_eq!((&stopped, &killed), (&unbroken, &unbroken));
}

#[test]
fn each_name_has_one_writer_and_any_number_of_readers() {
    let dir = tempdir().unwrap();
    let wake = home(dir.path());
    assert!(wake.read().unwrap().is_none() && Home::all(dir.path()).unwrap().is_empty());
    let mut engine = wake.open().unwrap();
    let _chat = Home::new(dir.path(), "chat").unwrap().open().unwrap();
    assert!(matches!(wake.open(), Err(Error::Busy(_))));
    assert!(matches!(Home::new(dir.path(), "../log"), Err(Error::BadName(_))));
    turn(&mut engine);
    let seen = wake.read().unwrap().unwrap();
    turn(&mut engine);
    let cycles: Vec<_> = seen.cycles(9).unwrap().into_iter().map(|it| it.receipt.kind).collect();
    assert_eq!(cycles, ["root", "count"]);
    assert!(seen.probe().iter().all(|gate| gate.passed));
    assert_eq!(Home::all(dir.path()).unwrap().len(), 2);
}

#[test]
fn a_waiting_writer_takes_over_where_the_first_left_off() {
    let dir = tempdir().unwrap();
    let home = home(dir.path());
    let mut first = home.open().unwrap();
    std::thread::scope(|scope| {
        let second = scope.spawn(|| home.open_when_free().unwrap());
        turn(&mut first);
        first.stop().unwrap();
        assert_eq!(second.join().unwrap().view().turns().unwrap(), 2);
    });
}

#[test]
fn the_journal_is_a_chain_of_bounded_segments_without_text() {
    let dir = tempdir().unwrap();
    let home = home(dir.path());
    let mut engine = home.open().unwrap();
    engine.run(&mut ShareText("secret")).unwrap();
    turn(&mut engine);
    engine.stop().unwrap();
    assert_eq!(home.open().unwrap().view().shared("text").unwrap(), Some("secret".to_owned()));
    let files = segments(&home);
    let report = holo_chain::verify(files.iter().map(|(name, it)| (&name[..], &it[..])), &[]);
    assert_eq!(report.problems, []);
    assert_eq!(report.entries, home.read().unwrap().unwrap().verify().unwrap());
    assert!(files.len() > 2 && files.iter().all(|(_, bytes)| bytes.len() < 5_000));
    assert!(!files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("secret")));
}

#[test]
fn an_altered_removed_reordered_or_cut_entry_is_found() {
    let dir = tempdir().unwrap();
    let home = home(dir.path()).segment_bytes(1 << 20);
    turn(&mut home.open().unwrap());
    let (path, bytes) = segments(&home).remove(0);
    let edits: [fn(&mut Vec<String>); 4] = [
        |lines| lines[1] = lines[1].replace("offer", "other"),
        |lines| drop(lines.remove(1)),
        |lines| lines.swap(1, 2),
        |lines| drop(lines.pop()),
    ];
    for edit in edits {
        let mut lines = String::from_utf8_lossy(&bytes).lines().map(String::from).collect();
        edit(&mut lines);
        fs::write(&path, lines.join("\n") + "\n").unwrap();
        assert!(matches!(home.open(), Err(Error::Damaged { .. })));
    }
}

#[test]
fn boot_reads_only_the_last_segment_and_verify_reads_all() {
    let dir = tempdir().unwrap();
    let home = home(dir.path());
    turn(&mut home.open().unwrap());
    fs::remove_file(&segments(&home)[0].0).unwrap();
    home.open().unwrap();
    assert!(matches!(home.read().unwrap().unwrap().verify(), Err(Error::Damaged { .. })));
}

#[test]
fn a_lost_checkpoint_is_not_taken_for_a_new_engine() {
    let dir = tempdir().unwrap();
    let home = home(dir.path());
    turn(&mut home.open().unwrap());
    let state = home.checkpoints();
    let newest = state.generations().unwrap().pop().unwrap();
    fs::remove_dir_all(state.dir().join(newest.to_string())).unwrap();
    assert!(matches!(home.open(), Err(Error::Checkpoint(_))));
    home.fall_back().unwrap();
    assert_eq!(home.open().unwrap().interrupted()[0].kind, "root");
    fs::remove_dir_all(state.dir()).unwrap();
    assert!(matches!(home.open(), Err(Error::Damaged { .. })));
}

#[test]
fn old_segments_are_dropped_and_the_rest_still_verifies() {
    let dir = tempdir().unwrap();
    let home = home(dir.path()).segment_bytes(1).segments_kept(3);
    let mut engine = home.open().unwrap();
    (0..4).for_each(|_| turn(&mut engine));
    drop(engine);
    let (files, verify) = (segments(&home), || home.read().unwrap().unwrap().verify());
    assert_eq!(files.len(), 4);
    verify().unwrap();

    // The one beyond those three is there for the checkpoint before.
    let state = home.checkpoints();
    let newest = state.generations().unwrap().pop().unwrap();
    fs::remove_dir_all(state.dir().join(newest.to_string())).unwrap();
    home.fall_back().unwrap();
    verify().unwrap();
    fs::remove_file(&files[0].0).unwrap();
    assert!(matches!(verify(), Err(Error::Damaged { .. })));

    fs::remove_dir_all(state.dir()).unwrap();
    assert!(matches!(home.open(), Err(Error::Damaged { .. })));
}

#[test]
fn a_later_format_is_refused_and_another_revision_only_warns() {
    let dir = tempdir().unwrap();
    let home = home(dir.path());
    turn(&mut home.open().unwrap());
    let warns = || home.read().unwrap().unwrap().revision_warning().is_some();
    assert!(!warns());
    let mut checkpoint = home.checkpoints().load().unwrap().unwrap().checkpoint;
    checkpoint.revision = "another".into();
    home.checkpoints().commit(&checkpoint).unwrap();
    assert!(warns());

    let later = checkpoint.with_file("format", "2").with_file("state.json", "[]");
    home.checkpoints().commit(&later).unwrap();
    assert!(matches!(home.open(), Err(Error::Newer(2))));
    assert_eq!(home.checkpoints().load().unwrap().unwrap().checkpoint, later);
}
