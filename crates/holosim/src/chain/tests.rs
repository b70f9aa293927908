use std::fs;

use jiff::Timestamp;

use super::entry::{GENESIS, link};
use super::*;
use crate::json::{self, Escape, Value};

impl Script {
    /// Sets a field of the last line, without hashing it again.
    fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        let last = self.lines.pop().unwrap();
        self.lines.push(last.as_object().unwrap().clone().with(key, value).into());
        self
    }

    fn chain(&self) -> Chain {
        Chain::parse(self.text().as_bytes()).unwrap()
    }
}

fn saying(text: &str) -> Script {
    Script::default().say(text)
}

fn packed(bytes: &[u8]) -> String {
    const_hex::encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1))
}

fn column(rows: &Value, key: &str) -> String {
    let cells = rows.as_array().unwrap().iter().map(|row| row[key].clone());
    cells.collect::<Value>().compact(Escape::Raw)
}

fn indexed(script: &Script, key: &str) -> String {
    column(&script.chain().lineage().unwrap().claim_index(), key)
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    Chain::parse(text.as_ref()).unwrap_err().to_string()
}

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

#[test]
fn the_preimage_is_ascii_and_sorted() {
    let preimage =
        r#"{"content":"\u00e9","idx":1,"timestamp":"2025-01-01T00:00:00.250000+00:00Z"}"#;
    assert_eq!(saying("é").chain().head_hash(), json::sha256(format!("{GENESIS}{preimage}")));
}

#[test]
fn every_way_of_saving_the_file_has_the_same_head() {
    let script = saying("a\u{2028}é").say("b");
    let text = script.text();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n \u{1c}\n").into(),
        text.trim_end().into(),
        format!("\u{feff}{text}").into(),
        text.replace(&format!(r#""prev_hash": "{GENESIS}", "#), "").into(),
        utf16,
    ] {
        assert_eq!(Chain::parse(&saved).unwrap().head_hash(), script.chain().head_hash());
    }
}

#[test]
fn a_fault_is_named_by_its_physical_line() {
    let text = saying("a").say("é").text().replacen('\n', "\r\n\r\n", 1);
    assert_eq!(refusal(text.replace('é', "e")), "Hash mismatch at line 3");
    assert_eq!(refusal(text.replace(GENESIS, "0")), "Hash mismatch at line 1");
    assert_eq!(refusal(text.replace("\"hash", "\"hush")), "Missing `hash` at line 1");
    let torn = &text.as_bytes()[..=text.find('é').unwrap()];
    assert_eq!(refusal(torn), "Torn last entry at line 3");
    assert_eq!(refusal([torn, b"\n"].concat()), "Invalid UTF-8 at line 3");

    let renumbered = saying("a").set("idx", 2);
    let hash = link(GENESIS, &renumbered.lines[0]);
    assert_eq!(refusal(renumbered.set("hash", hash).text()), "Index not monotonic at line 1");
}

#[test]
fn what_is_not_hashed_is_warned_of() {
    let warnings = |script: Script| script.chain().warnings;
    assert_eq!(warnings(saying("a").set("original_size", 1)), []);
    assert_eq!(warnings(saying("a").set("original_size", 2)), [Warning::Size(1)]);
    assert_eq!(warnings(saying("a").set("ok", true)), [Warning::Extra(1, "ok".into())]);
    assert_eq!(warnings(saying("a").set("type", "zip")), [Warning::UnknownType(1)]);
    assert_eq!(warnings(saying(&packed(b"a"))), [Warning::Compressed(1)]);
    let decoy = saying("a").text().replacen('{', r#"{"content": "b", "#, 1);
    let chain = Chain::parse(decoy.as_bytes()).unwrap();
    assert_eq!(chain.warnings, [Warning::Repeated(1, "content".into())]);
}

#[test]
fn relabelling_a_correction_does_not_cancel_it() {
    let script = saying("a").correct(1, "\"b\"").set("type", "compressed");
    assert_eq!(script.chain().warnings, [Warning::NotCompressed(2)]);
    assert_eq!(indexed(&script, "content"), r#"["b"]"#);
    assert!(matches!(script.chain().search("x", 9), Err(Error::Unsearchable(2))));
}

#[test]
fn compressed_entries_inflate_up_to_a_limit() {
    let script = saying(&packed("[\"Été\"]".as_bytes()).to_uppercase()).set("type", "compressed");
    assert_eq!(indexed(&script, "content"), r#"[["Été"]]"#);
    assert_eq!(column(&script.chain().search(" éTÉ ", 9).unwrap(), "idx"), "[1]");

    let line = saying(&packed(&[b'a'; 100])).set("type", "compressed").lines.remove(0);
    for (mut budget, expected) in [(100, vec![]), (99, vec![Warning::TooLarge(1)])] {
        let mut warnings = Vec::new();
        let entry = Entry::decode(1, String::new(), line.clone(), &mut budget, &mut warnings);
        assert_eq!(warnings, expected);
        assert_eq!(Chain { entries: vec![entry], warnings }.lineage().is_ok(), expected.is_empty());
    }
}

#[test]
fn a_check_goes_stale_even_if_the_text_comes_back() {
    let held = saying("a").say("z").check(1, "a", None, "HELD");
    assert_eq!(indexed(&held, "status"), r#"["HELD","UNCHECKED"]"#);
    let restored = held.correct(1, "\"b\"").correct(1, "\"a\"");
    assert_eq!(indexed(&restored, "status"), r#"["STALE","UNCHECKED"]"#);
    let chain = restored.check(1, "a", Some(5), "FAILED").chain();
    let lineage = chain.lineage().unwrap();
    assert_eq!(column(&lineage.claim_index(), "revalidated_by"), "[6,null]");
    assert_eq!(column(&lineage.revalidations(1), "current"), "[false,true]");
    assert_eq!(column(&lineage.corrections(1), "content"), r#"["b","a"]"#);
    assert_eq!(column(&lineage.effective_state(), "idx"), "[1,2,3,6]");
    assert_eq!(column(&lineage.topology()["edges"], "source"), "[1,2,3,4,5,1,1,1,1]");
}

#[test]
fn a_malformed_record_changes_nothing() {
    let corrected = || saying("a").correct(1, "\"b\"");
    for script in [
        corrected().say(r#"{"_holo_record_type": "holo_correction"}"#),
        corrected().correct(2, "\"c\""),
        corrected().check(1, "a", None, "HELD"),
        corrected().check(1, "b", None, "HELD"),
        corrected().check(1, "b", Some(2), "FINE"),
    ] {
        assert!(matches!(script.chain().warnings[..], [Warning::Record(3, _)]));
        assert_eq!(indexed(&script, "content"), r#"["b"]"#);
        assert_eq!(indexed(&script, "status"), r#"["UNCHECKED"]"#);
    }
}

#[test]
fn what_the_command_line_wrote_is_indexed_once_it_has_a_history() {
    let wrapped = saying(r#"{"type": "service_append", "content": "a"}"#);
    assert_eq!(indexed(&wrapped, "idx"), "[]");
    assert_eq!(indexed(&wrapped.correct(1, "\"b\""), "content"), r#"["b"]"#);
}

#[test]
fn entries_age() {
    let chain = saying(&"é".repeat(121)).say("b").chain();
    assert_eq!(column(&chain.review(at("2025-04-02T00:00:00Z")), "idx"), "[]");
    let now = at("2025-04-02T00:00:01Z");
    assert_eq!(column(&chain.review(now), "snippet"), format!("[\"{}...\"]", "é".repeat(120)));
    assert_eq!(chain.health(now)["chain_age_days"], Value::from(91));
    assert_ne!(chain.health(now)["recommendation"], Value::from("Healthy"));
}

#[test]
fn appends_from_many_threads_make_one_chain() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("chain.jsonl");
    let append =
        |reference| Append::new("a", "ops", reference).to(&path, Timestamp::now()).unwrap();
    std::thread::scope(|scope| {
        for reference in ["r1", "r2", "r3", "r3", " r3 "] {
            scope.spawn(move || append(reference));
        }
    });
    assert_eq!(Chain::open(&path).unwrap().entries().len(), 3);
    for refused in ["r1", " ", GENESIS] {
        assert!(!append(refused).committed, "{refused}");
    }
}

#[test]
fn an_append_completes_the_last_line_as_the_others_end() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("chain.jsonl");
    fs::write(&path, saying("a").say("b").text().replace('\n', "\r\n").trim_end()).unwrap();
    let text = "again ".repeat(400);
    Append::new(&text, "ops", "r").to(&path, at("2025-02-01T00:00:00Z")).unwrap();

    let chain = Chain::open(&path).unwrap();
    assert_eq!(chain.warnings, []);
    let head = chain.head().unwrap();
    assert_eq!(head.statement().as_str(), Some(text.as_str()));
    assert_eq!(head.label().as_str(), Some("compressed"));
    assert_eq!(head.stored["timestamp"].as_str(), Some("2025-02-01T00:00:00+00:00Z"));
    assert_eq!(fs::read_to_string(&path).unwrap().matches("\r\n").count(), 3);
}

#[test]
fn losing_what_was_appended_is_reported() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("chain.jsonl");
    fs::write(&path, saying("a").text()).unwrap();
    Append::new("b", "ops", "r").to(&path, Timestamp::now()).unwrap();
    for replaced in [saying("a"), saying("a").say("c").say("d")] {
        fs::write(&path, replaced.text()).unwrap();
        assert!(matches!(Chain::open(&path), Err(Error::Cut { idx: 2, .. })));
    }
    fs::remove_file(&path).unwrap();
    assert!(matches!(Chain::open(&path), Err(Error::Cut { idx: 2, .. })));
    assert!(matches!(LockedChain::open(&path), Err(Error::Cut { idx: 2, .. })));
}

#[test]
fn an_empty_file_is_a_chain_and_a_missing_one_is_not() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("chain.jsonl");
    assert!(matches!(Chain::open(&path), Err(Error::NoFile(named)) if named == path));
    fs::write(&path, "").unwrap();
    assert!(Chain::open(&path).unwrap().entries().is_empty());
}

#[test]
fn the_constants_have_holosims_hash() {
    assert_eq!(json::hash(&fixed_point::specification()).unwrap(), fixed_point::HASH);
}
