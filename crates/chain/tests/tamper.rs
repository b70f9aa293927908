//! Whatever is done to a log, verification names the file and the line.
#![allow(clippy::unwrap_used)]

use holo_chain::*;
use holo_identity::{Digest, to_canonical};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const FILES: [&str; 3] = ["a1", "a5", "b1"];

fn seal(kind: &'static str, refs: Refs, at: Position, seen: &[&Entry]) -> Entry {
    let body = to_canonical(&json!({"text": format!("née \"{at:?}\"\n")})).unwrap();
    let draft = Draft { kind, time: jiff::Timestamp::UNIX_EPOCH, refs, body };
    Entry::seal(draft, at, seen.iter().map(|entry| entry.id()).collect()).unwrap()
}

fn start(name: u8) -> Position {
    Position::start(Strand::from_bytes([name; 8]))
}

fn run(at: Position, seen: &[&Entry]) -> Vec<Entry> {
    let first = seal("claim", Refs::default(), at, seen);
    let next = |last: &Entry| Some(seal("claim", Refs::default(), last.next(), &[]));
    std::iter::successors(Some(first), next).take(4).collect()
}

/// Strand a in two segments, the second of which has seen strand b.
struct Log {
    entries: [Vec<Entry>; 3],
    files: [Vec<Vec<u8>>; 3],
}

impl Log {
    fn new() -> Self {
        let (a1, b1) = (run(start(1), &[]), run(start(2), &[]));
        let a5 = run(a1[3].next(), &[&b1[3]]);
        let entries = [a1, a5, b1];
        Self { files: entries.each_ref().map(|file| file.iter().map(line).collect()), entries }
    }

    fn tip(&self) -> &Entry {
        &self.entries[1][3]
    }

    fn append(&mut self, kind: &'static str, refs: Refs) {
        self.files[1].push(line(&seal(kind, refs, self.tip().next(), &[])));
    }

    fn verify(&self) -> Report {
        let files = self.files.each_ref().map(|lines| lines.concat());
        let anchor = Anchor { file: "a5".into(), id: self.tip().id(), line: 4 };
        verify(FILES.into_iter().zip(files.iter().map(Vec::as_slice)), &[anchor])
    }

    fn problems(&self) -> Vec<String> {
        let show = |at: &Problem| format!("{}:{} {}", at.file, at.line, at.fault.code());
        self.verify().problems.iter().map(show).collect()
    }

    fn blames(&self, file: usize, line: usize) -> bool {
        self.problems().iter().any(|at| at.starts_with(&format!("{}:{} ", FILES[file], line + 1)))
    }
}

fn line(entry: &Entry) -> Vec<u8> {
    format!("{}\n", entry.line()).into_bytes()
}

/// Edits a header and gives it a fresh id, as a forger would.
fn reheader(entry: &Entry, edit: impl FnOnce(&mut Value)) -> Result<Entry, EntryError> {
    let mut value: Value = serde_json::from_str(entry.line()).unwrap();
    edit(&mut value["header"]);
    value["id"] = json!(Digest::tagged("holo/entry", &to_canonical(&value["header"]).unwrap()));
    Entry::parse(&to_canonical(&value).unwrap())
}

#[test]
fn an_untouched_log_verifies() {
    let log = Log::new();
    let report = log.verify();
    assert_eq!((report.entries, report.head), (12, vec![log.tip().id()]));
    assert_eq!((report.problems, report.notices), (vec![], vec![]));
}

#[test]
fn a_deleted_segment_or_strand_shows() {
    for (file, expected) in
        ["a5:1 missing_link", "a5:4 cut", "a5:1 missing_link"].iter().enumerate()
    {
        let mut log = Log::new();
        log.files[file].clear();
        assert_eq!(log.problems(), [*expected]);
    }
}

#[test]
fn a_torn_line_and_a_missing_newline_are_not_damage() {
    let mut log = Log::new();
    log.files[1][3].pop();
    log.files[2].push(br#"{"body":{"te"#.to_vec());
    let report = log.verify();
    assert_eq!((report.entries, report.problems), (12, vec![]));
    assert_eq!(report.notices, [Notice::Torn { file: "b1".into(), line: 5 }]);
}

#[test]
fn only_an_erasure_of_its_root_licenses_a_missing_body() {
    for (erased, expected) in [(1, vec![]), (2, vec!["a1:2 missing_body"])] {
        let mut log = Log::new();
        log.files[0][1] = line(&log.entries[0][1].clone().strip());
        log.append(ERASURE, Refs { roots: vec![log.entries[0][erased].id()], ..Refs::default() });
        assert_eq!(log.problems(), expected);
    }
}

#[test]
fn an_erasure_that_left_the_text_is_pointed_out() {
    let mut log = Log::new();
    log.append(ERASURE, Refs { roots: vec![log.entries[0][1].id()], ..Refs::default() });
    assert_eq!(log.verify().notices, [Notice::Unerased(1)]);
    log.files[0][1] = line(&log.entries[0][1].clone().strip());
    assert_eq!(log.verify().notices, []);
}

#[test]
fn a_loss_entry_explains_exactly_what_it_names() {
    let mut log = Log::new();
    log.files[0].pop();
    let lost: Vec<_> = log.verify().missing.into_iter().collect();
    assert_eq!(lost, [log.entries[0][3].id()]);
    log.append(LOSS, Refs { lost, ..Refs::default() });
    assert!(log.verify().is_ok());
    assert_eq!(log.verify().notices, [Notice::Lost(1)]);
    log.files[2].pop();
    assert_eq!(log.problems(), ["a5:1 missing_link"]);
}

#[test]
fn a_fork_keeps_both_sides_and_is_reported() {
    let mut log = Log::new();
    let rival = seal("question", Refs::default(), log.entries[0][1].next(), &[]);
    let rival_line = line(&rival);
    let files = std::mem::take(&mut log.files[0]).concat();
    let report = verify([("a1", &files[..]), ("fork", &rival_line[..])], &[]);
    assert_eq!((report.problems.len(), report.head.len()), (0, 2));
    assert_eq!(report.notices, [Notice::Fork { strand: rival.header().strand, seq: 3 }]);
}

#[test]
fn the_header_is_closed_at_this_version_and_open_after_it() {
    let log = Log::new();
    let code = |edit: &[(&str, Value)]| {
        let edit = |header: &mut Value| edit.iter().for_each(|(key, to)| header[key] = to.clone());
        reheader(log.tip(), edit).map_or_else(|error| error.code().as_str(), |_| "ok")
    };
    assert_eq!(code(&[("kind", json!("from-the-future"))]), "ok");
    assert_eq!(code(&[("approved", json!(true)), ("v", json!(2))]), "ok");
    let id = log.tip().id();
    for edit in [
        ("approved", json!(true)),
        ("v", json!(0)),
        ("seq", json!(0)),
        ("seq", json!(1)),
        ("prev", Value::Null),
        ("refs", json!([])),
        ("seen", json!([id, id])),
        ("time", json!("yesterday")),
    ] {
        assert_eq!(code(std::slice::from_ref(&edit)), "malformed_entry", "{edit:?}");
    }
}

#[test]
fn a_rehashed_entry_breaks_the_link_after_it() {
    let mut log = Log::new();
    let forged = reheader(&log.entries[0][1], |header| header["kind"] = json!("question"));
    log.files[0][1] = line(&forged.unwrap());
    assert_eq!(log.problems(), ["a1:3 broken_link"]);
}

#[test]
fn a_header_survives_damage_to_its_body() {
    let entry = Log::new().tip().clone();
    let damaged = entry.line().replace("née", "\"");
    assert_eq!(Entry::salvage(damaged.as_bytes()), Some(entry.clone().strip()));
    assert_eq!(Entry::salvage(entry.line().replace("claim", "clam").as_bytes()), None);
}

#[test]
fn an_oversized_entry_is_never_sealed() {
    let body = to_canonical(&json!({"text": "x".repeat(MAX_ENTRY_BYTES)})).unwrap();
    let draft =
        Draft { kind: "claim", time: jiff::Timestamp::UNIX_EPOCH, refs: Refs::default(), body };
    assert_eq!(Entry::seal(draft, start(1), vec![]), Err(EntryError::TooLarge));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_changed_byte_is_blamed_on_its_line(file in 0..3_usize, line in 0..4_usize, at: Index, flip in 1..=255_u8) {
        let mut log = Log::new();
        let bytes = &mut log.files[file][line];
        let at = at.index(bytes.len());
        bytes[at] ^= flip;
        // Without its newline a last line reads as torn, and is missed by what links to it.
        let torn = line == 3 && at == bytes.len() - 1;
        let caught = if torn { !log.verify().is_ok() } else { log.blames(file, line) };
        prop_assert!(caught);
    }

    #[test]
    fn any_removed_line_shows(file in 0..3_usize, line in 0..4_usize) {
        let mut log = Log::new();
        log.files[file].remove(line);
        prop_assert!(log.verify().missing.contains(&log.entries[file][line].id()));
        prop_assert!(if line < 3 { log.blames(file, line) } else { !log.verify().is_ok() }, "{:?}", log.problems());
    }

    #[test]
    fn any_repeated_line_shows(from in 0..3_usize, line in 0..4_usize, file in 0..3_usize, to in 0..=4_usize) {
        let mut log = Log::new();
        log.files[file].insert(to, log.files[from][line].clone());
        prop_assert!(log.problems().iter().any(|problem| problem.ends_with("repeated")));
    }

    #[test]
    fn any_swapped_lines_show(file in 0..3_usize, first in 0..4_usize, apart in 1..4_usize) {
        let mut log = Log::new();
        log.files[file].swap(first, (first + apart) % 4);
        prop_assert!(log.problems().iter().any(|problem| problem.starts_with(FILES[file])));
    }

    #[test]
    fn any_cut_past_the_final_newline_shows(file in 0..3_usize, keep: Index) {
        let mut log = Log::new();
        let bytes = log.files[file].concat();
        log.files[file] = vec![bytes[..keep.index(bytes.len() - 1)].to_vec()];
        prop_assert!(!log.verify().is_ok());
    }
}
