//! The log's contract. Each test runs on files and on PostgreSQL.

use std::fmt::Write;

use holo_ledger::{Correct, Import, Remember, Status, bulk_notes};

use crate::fleet::{Fleet, remember, texts};

macro_rules! on_both {
    ($($test:ident),+ $(,)?) => {
        mod on_files {
            $(#[test] fn $test() { super::$test(&super::Fleet::on_files()) })+
        }
        mod on_postgres {
            $(#[test] #[ignore = "needs PostgreSQL"] fn $test() { super::$test(&super::Fleet::on_postgres()) })+
        }
    };
}

on_both!(
    what_is_acknowledged_is_seen_everywhere_byte_for_byte,
    racing_writers_lose_nothing,
    of_racing_corrections_one_wins,
    a_bulk_write_is_all_or_nothing,
    an_erasure_leaves_no_text,
    an_export_comes_back_with_the_same_ids,
);

fn what_is_acknowledged_is_seen_everywhere_byte_for_byte(fleet: &Fleet) {
    let (writer, reader) = (fleet.host(), fleet.host());
    assert!(texts(&reader).is_empty());
    let text = "'); DROP TABLE holo_log; -- \\N \0 $$ 1e2 \u{1f980}\r\n{\"a\":1,\"a\":2}";
    let id = remember(&writer, text);
    assert_eq!(reader.claim(&id).expect("it is there").text.as_deref(), Some(text));
    assert!(reader.remember(&Remember::new(text)).expect("it is known").duplicate);
    assert_eq!(reader.verify().expect("a report").entries, 1);
}

fn racing_writers_lose_nothing(fleet: &Fleet) {
    let written = fleet.race(8, |host, ledger| {
        let write = |n| {
            let id = remember(ledger, &format!("Host {host} saw event {n}"));
            assert!(ledger.claim(&id).is_ok());
            remember(ledger, &format!("Everyone saw event {n}"));
            id
        };
        (0..10).map(write).collect::<Vec<_>>()
    });
    let reader = fleet.host();
    assert!(written.iter().flatten().all(|id| reader.claim(id).is_ok()));
    let report = reader.verify().expect("a report");
    assert_eq!((report.status, report.entries, report.head.len()), ("ok", 8 * 10 + 10, 1));
}

fn of_racing_corrections_one_wins(fleet: &Fleet) {
    let id = remember(&fleet.host(), "The port is 8080");
    let outcomes = fleet.race(8, |n, ledger| {
        let correction = Correct::new(format!("The port is {n}"), "it moved");
        ledger.correct(&id, &correction).err().map(|error| error.code().as_str())
    });
    assert_eq!(outcomes.iter().filter(|it| it.is_none()).count(), 1);
    assert_eq!(outcomes.iter().filter(|it| **it == Some("not_current")).count(), 7);
    assert_eq!(texts(&fleet.host()).len(), 1);
}

fn a_bulk_write_is_all_or_nothing(fleet: &Fleet) {
    let (writer, idle) = (fleet.host(), fleet.host());
    remember(&idle, "Before");
    let mut notes = String::new();
    (0..1200).try_for_each(|n| writeln!(notes, r#"{{"text":"Note {n}"}}"#)).expect("a string");
    let import = |notes: &str| writer.import(bulk_notes(notes.as_bytes()), &Import::default());

    assert!(import(&format!("{notes}not json\n")).is_err());
    assert_eq!(texts(&fleet.host()), ["Before"]);
    assert_eq!(import(&notes).expect("it is written").imported, 1200);
    remember(&idle, "After");
    assert_eq!(texts(&fleet.host()).len(), 1202);
}

fn an_erasure_leaves_no_text(fleet: &Fleet) {
    let (first, second) = (fleet.host(), fleet.host());
    let id = remember(&first, "The codeword is marzipan");
    second.correct(&id, &Correct::new("The codeword is nougat", "rotated")).expect("a version");
    assert!(fleet.everything().contains("marzipan"));

    first.erase(&id, "it should not be here").expect("an erasure");
    for host in [second, fleet.host()] {
        assert_eq!(host.claim(&id).expect("its id survives").status, Status::Erased);
        assert!(host.verify().expect("a report").is_ok());
    }
    let everything = fleet.everything();
    assert!(!everything.contains("marzipan") && !everything.contains("nougat"));
}

fn an_export_comes_back_with_the_same_ids(fleet: &Fleet) {
    let (elsewhere, ledger) = (Fleet::on_files(), fleet.host());
    let (own, foreign) = (remember(&ledger, "Ours"), remember(&elsewhere.host(), "Theirs"));
    let mut export = Vec::new();
    elsewhere.host().export(&mut export).expect("an export");
    ledger.restore(&export[..], &Import::default()).expect("it is merged");
    let mut expected = [own, foreign];
    expected.sort();
    let head = fleet.host().verify().expect("a report").head;
    assert_eq!(head.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);

    remember(&fleet.host(), "Both");
    assert_eq!(ledger.verify().expect("a report").head.len(), 1);
}
