//! The store as a whole. Segments are tiny here, so that every test crosses several.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use holo_chain::{Draft, Entry, EntryId, MAX_SEEN, Notice, Refs, Strand};
use holo_receipts::{Body, Claim, Explanation, Kind, Provenance, Record};
use jiff::Timestamp;
use tempfile::TempDir;

use crate::{Cursor, Error, Loss, Repair, Store, Tag};

pub(crate) struct Replica {
    dir: TempDir,
    pub(crate) store: Store,
}

fn fresh() -> Strand {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    // Spread out, so that the order of names is not the order of writing.
    Strand::from_bytes(
        NEXT.fetch_add(1, Ordering::Relaxed).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes(),
    )
}

pub(crate) fn draft(record: Record, refs: Refs) -> Draft {
    Body::new(Provenance::default(), record, [0; 16]).draft(refs, Timestamp::UNIX_EPOCH).unwrap()
}

pub(crate) fn claim(text: &str) -> Draft {
    draft(Record::Claim(Claim { text: text.into(), ..Claim::default() }), Refs::default())
}

pub(crate) fn because() -> Explanation {
    Explanation { origin: None, reason: "because".into() }
}

pub(crate) fn under(root: EntryId) -> Refs {
    Refs { roots: vec![root], ..Refs::default() }
}

pub(crate) fn admit(loss: Loss) -> Draft {
    draft(Record::Loss(because()), Refs { lost: loss.lost, roots: loss.roots, ..Refs::default() })
}

/// Whether any file under `path` has `text` in it.
pub(crate) fn holds_bytes(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds_bytes(&entry.unwrap().path(), text)),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
    }
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_tree(&from, &to);
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
}

impl Replica {
    pub(crate) fn new() -> Self {
        let dir = TempDir::new().unwrap();
        Self { store: Store::create(dir.path()).unwrap(), dir }
    }

    fn duplicate(&self) -> Self {
        let copy = Self::new();
        copy_tree(self.dir.path(), copy.dir.path());
        copy
    }

    pub(crate) fn append(&self, drafts: impl IntoIterator<Item = Draft>) -> Vec<EntryId> {
        let mut writer = self.store.write(fresh()).unwrap();
        let ids = drafts.into_iter().map(|draft| writer.append(draft).unwrap().id).collect();
        writer.commit().unwrap();
        ids
    }

    pub(crate) fn fill(&self, label: &str, count: usize) -> Vec<EntryId> {
        self.append((0..count).map(|n| claim(&format!("{label} {n}"))))
    }

    /// Earliest first.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let all = self.store.read().unwrap().raw_page(Tag::Any, &mut Cursor::default(), usize::MAX);
        all.unwrap().into_iter().rev().collect()
    }

    pub(crate) fn merge(&self, entries: &[Entry]) -> Result<(), Error> {
        let mut writer = self.store.write(fresh())?;
        entries.iter().try_for_each(|entry| writer.merge(entry, &BTreeSet::new()).map(drop))?;
        writer.commit().map(drop)
    }

    fn repair(&self, donor: Option<&Self>) -> Repair {
        let donor = donor.map(|copy| &copy.store);
        self.store.repair_from(donor.as_slice(), fresh(), |loss| Ok(admit(loss))).unwrap()
    }

    fn edit_segment(&self, at: usize, edit: impl FnOnce(&mut Vec<String>)) {
        let path = &self.store.files().unwrap()[at].path;
        let text = fs::read_to_string(path).unwrap();
        let mut lines = text.split_inclusive('\n').map(str::to_owned).collect();
        edit(&mut lines);
        fs::write(path, lines.concat()).unwrap();
    }

    /// Checks that the log verifies, and that the index agrees with it and with a new index.
    fn check(&self) -> Vec<Notice> {
        let report = self.store.verify().unwrap().report;
        assert_eq!(report.problems, []);
        let events = || self.store.read().unwrap().tagged(Tag::Any).unwrap();
        let before = events();
        assert_eq!(
            (self.store.read().unwrap().head(), before.len() as u64),
            (report.head, report.entries)
        );
        self.store.reindex().unwrap();
        assert_eq!(events(), before);
        report.notices
    }

    fn holds_bytes(&self, text: &str) -> bool {
        holds_bytes(self.dir.path(), text)
    }
}

#[test]
fn single_and_bulk_writes_roll_over_segments() {
    let copy = Replica::new();
    let ids =
        [copy.fill("a", 1), copy.fill("b", 1), copy.fill("c", 60), copy.fill("d", 1)].concat();
    assert!(copy.store.files().unwrap().len() > 3);
    assert_eq!(copy.entries().iter().map(Entry::id).collect::<Vec<_>>(), ids);
    assert_eq!(copy.store.read().unwrap().strands().len(), 1);
    copy.check();
}

#[test]
fn a_writer_reads_its_own_entries_and_leaves_nothing_unless_it_commits() {
    let copy = Replica::new();
    copy.fill("kept", 2);
    let mut writer = copy.store.write(fresh()).unwrap();
    let ids: Vec<_> =
        (0..60).map(|n| writer.append(claim(&format!("doubtful {n}"))).unwrap().id).collect();
    assert!(ids.iter().all(|&id| writer.event(id).unwrap().is_some()));
    drop(writer);
    assert_eq!(copy.entries().len(), 2);
    assert!(!copy.store.layout.staging().exists());
}

#[test]
fn a_commit_cut_short_is_finished_and_a_staged_one_forgotten() {
    for (folder, expected) in [("committed", 42), ("staging", 2)] {
        let copy = Replica::new();
        copy.fill("a", 2);
        let ahead = copy.duplicate();
        ahead.fill("b", 40);
        copy_tree(&ahead.store.layout.log(), &copy.dir.path().join(folder));
        assert_eq!(copy.entries().len(), expected, "{folder}");
        copy.fill("c", 1);
        assert!(!copy.dir.path().join(folder).exists());
        copy.check();
    }
}

#[test]
fn an_index_that_fell_behind_catches_up() {
    let copy = Replica::new();
    copy.fill("a", 3);
    let (index, old) = (copy.store.layout.index(), copy.dir.path().join("old"));
    fs::rename(&index, &old).unwrap();
    copy.fill("b", 30);
    fs::rename(&old, &index).unwrap();
    assert_eq!(copy.entries().len(), 33);
    copy.check();
}

#[test]
fn a_store_kept_open_sees_what_another_handle_did() {
    let kept = Replica::new();
    let root = kept.fill("zebrafish", 1)[0];
    let other = Store::open(kept.dir.path()).unwrap();
    for (entries, draft) in
        [(2, claim("more")), (3, draft(Record::Erasure(because()), under(root)))]
    {
        let mut writer = other.write(fresh()).unwrap();
        writer.append(draft).unwrap();
        writer.commit().unwrap();
        assert_eq!(kept.entries().len(), entries);
    }
    assert_eq!(kept.entries()[0].body(), None);
    kept.fill("after", 1);
    kept.check();
}

#[test]
fn an_edited_index_is_not_believed() {
    let copy = Replica::new();
    copy.fill("a", 3);
    rusqlite::Connection::open(copy.store.layout.index())
        .unwrap()
        .execute("DELETE FROM tags", [])
        .unwrap();
    assert_eq!(copy.store.read().unwrap().tagged(Tag::Kind(Kind::Claim)).unwrap().len(), 3);
}

#[test]
fn an_edit_that_fakes_the_stamp_is_caught_when_read() {
    let copy = Replica::new();
    let id = copy.fill("port 8080", 1)[0];
    let path = copy.store.files().unwrap().remove(0).path;
    let modified = path.metadata().unwrap().modified().unwrap();
    copy.edit_segment(0, |lines| lines[0] = lines[0].replace("port 8080", "port 9090"));
    fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    assert!(matches!(copy.store.read().unwrap().event(id), Err(Error::Damaged(_))));
}

#[test]
fn copies_start_their_own_strands_and_converge() {
    let first = Replica::new();
    first.fill("shared", 3);
    let second = first.duplicate();
    for round in 0..4 {
        first.fill(&format!("first {round}"), 7);
        second.fill(&format!("second {round}"), 5);
        first.merge(&second.entries()).unwrap();
        second.merge(&first.entries()).unwrap();
    }
    assert_eq!(first.entries(), second.entries());
    assert_eq!(first.store.read().unwrap().strands().len(), 2);
    assert_eq!([first.check(), second.check()], [[], []]);
}

#[test]
fn a_fork_keeps_both_sides_and_ends_the_strand() {
    let copy = Replica::new();
    copy.fill("a", 3);
    let rival = Entry::seal(claim("rival"), copy.entries()[0].next(), Vec::new()).unwrap();
    copy.merge(std::slice::from_ref(&rival)).unwrap();
    copy.fill("b", 1);
    assert_eq!(copy.check(), [Notice::Fork { strand: rival.header().strand, seq: 2 }]);
    let view = copy.store.read().unwrap();
    assert_eq!((view.strands().len(), view.at(rival.header().strand, 2).unwrap().len()), (2, 2));
}

#[test]
fn merging_refuses_a_gap_or_a_body_stripped_without_erasure() {
    let (source, copy) = (Replica::new(), Replica::new());
    source.fill("a", 2);
    let entries = source.entries();
    assert!(matches!(copy.merge(&entries[1..]), Err(Error::Unlinked { .. })));
    assert!(matches!(copy.merge(&[entries[0].clone().strip()]), Err(Error::Unsound(_))));
    assert_eq!(copy.entries(), []);
}

#[test]
fn a_wide_head_is_narrowed_by_merge_entries() {
    let copy = Replica::new();
    let lone =
        |_| Entry::seal(claim("lone"), holo_chain::Position::start(fresh()), Vec::new()).unwrap();
    copy.merge(&(0..2 * MAX_SEEN + 5).map(lone).collect::<Vec<_>>()).unwrap();
    let last = copy.fill("a", 1);
    assert!(copy.entries().iter().all(|entry| entry.header().seen.len() <= MAX_SEEN));
    let view = copy.store.read().unwrap();
    assert_eq!((view.head(), view.count(Some(Kind::Merge))), (last, 2));
    drop(view);
    copy.check();
}

#[test]
fn looking_back_shows_what_an_entry_had_seen() {
    let (ours, theirs) = (Replica::new(), Replica::new());
    let (early, seen) = (ours.fill("early", 20), theirs.fill("seen", 20));
    ours.merge(&theirs.entries()).unwrap();
    let (at, unseen) = (ours.fill("at", 1)[0], theirs.fill("unseen", 2));
    ours.merge(&theirs.entries()).unwrap();
    let late = ours.fill("late", 1);

    let visible = |view: &crate::Snapshot| {
        [early[0], seen[19], unseen[0], late[0]].map(|id| view.contains(id).unwrap())
    };
    let mut view = ours.store.read().unwrap();
    assert_eq!(view.looking_back(at, visible).unwrap(), (3, [true, true, false, false]));
    assert_eq!(visible(&view), [true; 4]);
}

#[test]
fn erasure_reaches_a_version_that_arrives_later() {
    let ours = Replica::new();
    let root = ours.fill("zebrafish", 1)[0];
    let theirs = ours.duplicate();
    let reason = serde_json::from_str(r#"{"reason":"zebrafish again"}"#).unwrap();
    theirs
        .append([draft(Record::Retraction(reason), Refs { replaces: vec![root], ..under(root) })]);
    assert!(ours.holds_bytes("zebrafish"));

    ours.append([draft(Record::Erasure(because()), under(root))]);
    ours.merge(&theirs.entries()).unwrap();
    theirs.merge(&ours.entries()).unwrap();
    for copy in [ours, theirs] {
        assert!(!copy.holds_bytes("zebrafish"));
        assert_eq!(copy.entries().len(), 3);
        copy.check();
    }
}

#[test]
fn an_erasure_cut_short_hides_the_text_and_is_finished_by_the_next_write() {
    let copy = Replica::new();
    let root = copy.fill("zebrafish", 1)[0];
    let erasure = Entry::seal(
        draft(Record::Erasure(because()), under(root)),
        copy.entries()[0].next(),
        Vec::new(),
    );
    copy.edit_segment(0, |lines| lines.push(format!("{}\n", erasure.unwrap().line())));
    assert_eq!(copy.store.read().unwrap().histories([root]).unwrap()[0].events()[0].text(), None);
    assert!(copy.holds_bytes("zebrafish"));
    copy.fill("other", 1);
    assert!(!copy.holds_bytes("zebrafish"));
}

#[test]
fn any_damage_is_refused_then_repaired_with_or_without_a_donor() {
    let damages: [fn(&mut Vec<String>); 8] = [
        |lines| lines[1] = lines[1].replace("note", "nope"),
        |lines| lines[1] = lines[1].replace("header", "heater"),
        |lines| drop(lines.remove(0)),
        |lines| drop(lines.drain(1..3)),
        |lines| drop(lines.pop()),
        |lines| lines.swap(0, 2),
        |lines| lines.push(lines[0].clone()),
        Vec::clear,
    ];
    let whole = Replica::new();
    whole.fill("note", 30);
    let newest = whole.store.files().unwrap().len() - 1;
    for (damage, segment) in damages.into_iter().flat_map(|damage| [(damage, 0), (damage, newest)])
    {
        let [refilled, alone] = [whole.duplicate(), whole.duplicate()];
        for copy in [&refilled, &alone] {
            copy.edit_segment(segment, damage);
            assert!(matches!(copy.store.read(), Err(Error::Damaged(_))));
        }
        assert_eq!(refilled.repair(Some(&whole)).lost, []);
        assert_eq!(refilled.entries(), whole.entries());

        let lost = alone.repair(None).lost;
        let kept: Vec<_> =
            alone.entries().into_iter().filter(|entry| entry.body().is_some()).collect();
        let gone = whole.entries().into_iter().filter(|entry| !kept.contains(entry));
        assert_eq!(
            gone.map(|entry| entry.id()).collect::<BTreeSet<_>>(),
            lost.into_iter().collect()
        );
        alone.fill("after", 1);
        alone.check();

        alone.repair(Some(&whole));
        assert!(whole.entries().iter().all(|entry| alone.entries().contains(entry)));
        alone.check();
    }
}

#[test]
fn a_line_that_was_only_reformatted_loses_nothing() {
    let copy = Replica::new();
    copy.fill("note", 3);
    let entries = copy.entries();
    copy.edit_segment(0, |lines| {
        for line in lines {
            *line = line.replace('\n', "\r\n").replacen(':', ": ", 1);
        }
    });
    assert_eq!(copy.repair(None).set_aside.len(), 1);
    assert_eq!(copy.entries(), entries);
}
