//! What loads from each shape that a state directory can have.

use std::fs;

use super::{State, turn};
use crate::{Checkpoint, Cut, Error, Generation};

#[test]
fn first_commit_holds() {
    let state = State::after(0);
    let mut checkpoint = turn(1).with_file("floats", f64::NAN.to_le_bytes()).with_file("empty", "");
    (checkpoint.engine, checkpoint.predecessor) = (Some("new".into()), Some("old".into()));
    assert_eq!(state.commit(&checkpoint).unwrap(), Generation(0));
    assert_eq!(state.ls(""), "current gen-0000 lock");
    assert_eq!(state.loaded(), Some(checkpoint));
}

#[test]
fn first_commit_bites_until_it_is_done() {
    let state = State::after(0);
    assert_eq!(state.loaded(), None);
    assert!(!state.dir().exists());
    state.plant(Cut::TornPointer, &turn(1)).unwrap();
    assert_eq!(state.loaded(), None);
}

#[test]
fn advance_holds_past_four_digits() {
    let state = State::after(1);
    fs::rename(state.file("gen-0000"), state.file("gen-9999")).unwrap();
    state.put("current", "\u{feff} gen-9999\r\n\r\n");
    assert_eq!(state.commit(&turn(2)).unwrap().to_string(), "gen-10000");
    assert_eq!(state.generations().unwrap(), [Generation(9999), Generation(10_000)]);
    assert_eq!(state.loaded(), Some(turn(2)));
}

#[test]
fn advance_bites_on_a_malformed_pointer() {
    for pointer in ["", "gen-1", "gen-+001", "gen-00001", "../gen-0001", "gen-18446744073709551615"]
    {
        let state = State::after(2);
        state.put("current", pointer);
        assert!(matches!(state.load(), Err(Error::BadPointer(_))), "{pointer}");
        assert!(matches!(state.commit(&turn(3)), Err(Error::BadPointer(_))), "{pointer}");
    }
}

#[test]
fn each_cut_leaves_exactly_its_shape() {
    let shapes = [
        ("current gen-0000 gen-0001 lock", "a b", 1),
        ("current gen-0000 gen-0001 lock", "a b manifest.json", 1),
        (".current.*.tmp current gen-0000 gen-0001 lock", "a b manifest.json", 1),
        ("current gen-0000 gen-0001 lock", "a b manifest.json", 2),
    ];
    for (cut, (outside, inside, loads)) in Cut::ALL.into_iter().zip(shapes) {
        let state = State::after(1);
        state.plant(cut, &turn(2)).unwrap();
        assert_eq!([state.ls(""), state.ls("gen-0001")], [outside, inside], "{cut}");
        assert_eq!(state.loaded(), Some(turn(loads)), "{cut}");
    }
}

#[test]
fn orphan_holds_near_and_far() {
    let state = State::after(1);
    state.plant(Cut::FullGenerationBeforeSwap, &turn(9).with_file("uncommitted", "!")).unwrap();
    state.put("gen-9997/manifest.json", "junk");
    assert_eq!(state.loaded(), Some(turn(1)));
    assert_eq!(state.commit(&turn(2)).unwrap(), Generation(1));
    assert_eq!(state.ls("gen-0001"), "a b manifest.json");
}

#[test]
fn orphan_bites_once_the_pointer_names_it() {
    let state = State::after(1);
    state.plant(Cut::PartialGeneration, &turn(2)).unwrap();
    state.put("current", "gen-0001");
    assert!(matches!(state.load(), Err(Error::Corrupt { .. })));
}

#[test]
fn torn_pointer_holds_and_bites_once_it_is_renamed() {
    let state = State::after(1);
    state.plant(Cut::TornPointer, &turn(2)).unwrap();
    assert_eq!(state.loaded(), Some(turn(1)));
    let temporary = state.file(&format!(".current.{}.tmp", std::process::id()));
    fs::rename(temporary, state.file("current")).unwrap();
    assert_eq!(state.loaded(), Some(turn(2)));
}

#[test]
fn no_mixing_holds() {
    let state = State::after(1);
    let smaller = Checkpoint::new(2, "r1").with_file("a", "only");
    state.commit(&smaller).unwrap();
    state.put("gen-0001/late", "not listed");
    assert_eq!(state.loaded(), Some(smaller));
}

#[test]
fn no_mixing_bites_on_a_file_of_another_generation() {
    let state = State::after(2);
    fs::copy(state.file("gen-0000/a"), state.file("gen-0001/a")).unwrap();
    assert!(matches!(state.load(), Err(Error::Corrupt { path, .. }) if path.ends_with("a")));
}

#[test]
fn any_changed_byte_of_a_manifest_is_refused() {
    let state = State::after(1);
    let manifest = fs::read(state.file("gen-0000/manifest.json")).unwrap();
    for at in 0..manifest.len() {
        let mut changed = manifest.clone();
        changed[at] ^= 1;
        state.put("gen-0000/manifest.json", changed);
        assert!(state.load().is_err(), "byte {at}");
    }
}

#[test]
fn legacy_read_holds_without_a_write() {
    let state = State::flat();
    let loaded = state.load().unwrap().unwrap();
    assert_eq!((loaded.checkpoint, loaded.generation, loaded.schema_version), (turn(1), None, 0));
    assert_eq!(state.ls(""), "a b manifest.json");
}

#[test]
fn legacy_read_bites_once_there_is_a_pointer() {
    let state = State::flat();
    state.put("current", "gen-0004");
    assert!(matches!(state.load(), Err(Error::Missing(_))));
    assert!(matches!(state.commit(&turn(2)), Err(Error::Missing(_))));
}

#[test]
fn migration_holds_and_happens_once() {
    let state = State::flat();
    assert_eq!(state.commit(&turn(2)).unwrap(), Generation(1));
    assert_eq!(state.ls(""), "a b current gen-0000 gen-0001 lock manifest.json");
    state.put("a", "changed since");
    state.put("current", "gen-0000");
    assert_eq!(state.commit(&turn(2)).unwrap(), Generation(1));
    state.put("current", "gen-0000");
    assert_eq!(state.loaded(), Some(turn(1)));
}

#[test]
fn migration_bites_on_a_corrupt_manifest() {
    let state = State::flat();
    state.put("manifest.json", "{");
    assert!(matches!(state.commit(&turn(2)), Err(Error::Corrupt { .. })));
    assert_eq!(state.generations().unwrap(), []);
}

#[test]
fn an_older_schema_loads_and_a_newer_is_left_alone() {
    let state = State::after(2);
    state.put("gen-0001/manifest.json", r#"{"schema_version": 1, "turn_count": 2}"#);
    assert_eq!(state.loaded().unwrap().files, turn(2).files);
    state.put("gen-0001/manifest.json", r#"{"schema_version": 3, "turn_count": "any"}"#);
    assert!(matches!(state.load(), Err(Error::Newer(3))));
    assert!(matches!(state.commit(&turn(3)), Err(Error::Newer(3))));
    assert!(matches!(state.fall_back(), Err(Error::Newer(3))));
}

#[test]
fn another_revision_only_warns() {
    assert_eq!(turn(1).revision_warning("r1"), None);
    assert!(turn(1).revision_warning("r2").unwrap().contains("\"r1\""));
}

#[test]
fn sweeping_holds_for_old_generations_orphans_and_temporaries() {
    let state = State::after(4);
    state.put("gen-9997/manifest.json", "junk");
    state.put(".current.7f.tmp", "gen-9997");
    state.commit(&turn(5)).unwrap();
    assert_eq!(state.ls(""), "current gen-0003 gen-0004 lock");
}

#[test]
fn sweeping_bites_nothing_foreign() {
    let state = State::after(3);
    for name in ["gen-1/x", "gen-old/x", ".notes.tmp"] {
        state.put(name, "");
    }
    state.commit(&turn(4)).unwrap();
    assert_eq!(state.ls(""), ".notes.tmp current gen-0002 gen-0003 gen-1 gen-old lock");
}

#[test]
fn falling_back_holds_for_each_kind_of_damage() {
    for (name, content) in [("gen-0001/a", "!"), ("gen-0001/manifest.json", ""), ("current", "?")] {
        let state = State::after(2);
        state.put(name, content);
        assert!(state.load().unwrap_err().is_damage());
        assert_eq!(state.fall_back().unwrap().checkpoint, turn(1));
        assert_eq!(state.commit(&turn(2)).unwrap(), Generation(1));
        assert_eq!(state.fall_back().unwrap().checkpoint, turn(2));
    }
}

#[test]
fn falling_back_bites_rather_than_take_an_orphan() {
    let state = State::after(1);
    state.plant(Cut::FullGenerationBeforeSwap, &turn(2)).unwrap();
    fs::remove_dir_all(state.file("gen-0000")).unwrap();
    assert!(matches!(state.fall_back(), Err(Error::NoFallback(_))));
}

#[test]
fn a_bad_name_is_refused_before_anything_is_written() {
    let state = State::after(0);
    for name in ["", "..", "a/b", "A", ".a", "manifest.json", &"n".repeat(300)] {
        assert!(matches!(state.commit(&turn(1).with_file(name, "")), Err(Error::BadName(_))));
    }
    assert!(!state.dir().exists());
}

#[cfg(unix)]
#[test]
fn the_pointer_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let state = State::after(1);
    fs::set_permissions(state.file("current"), fs::Permissions::from_mode(0o640)).unwrap();
    state.commit(&turn(2)).unwrap();
    assert_eq!(state.file("current").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn racing_commits_each_get_a_generation_and_loads_stay_whole() {
    let state = State::after(1);
    std::thread::scope(|scope| {
        for n in 2..6 {
            let state = &state;
            scope.spawn(move || {
                state.commit(&turn(n)).unwrap();
                let loaded = state.loaded().unwrap();
                assert_eq!(loaded, turn(loaded.turn_count));
            });
        }
    });
    assert_eq!(state.generations().unwrap(), [Generation(3), Generation(4)]);
}
