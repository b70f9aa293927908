//! holosim's documents on the command line. `fixtures/holosim` has the cases for each rule.

mod forgery;

use std::fs;

use serde_json::json;

use crate::support::{Repo, Run, assert_has, assert_lacks, each, text};

const MARKER: &str = "| | █†█ Holo/Sim █†█\n";
const IDX_CHECK: [&str; 5] = ["idx-check", "--idx", "frozen.idx", "--packet", "-"];

fn sample(name: &str) -> String {
    let path = format!("{}/../../fixtures/holosim/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).expect("a sample")
}

fn run(repo: &Repo, line: &str) -> Run {
    repo.run(&line.split(' ').collect::<Vec<_>>())
}

/// As Windows PowerShell redirects it.
fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A folder with a chain of three entries, a fork of it at the second, and its prefixes.
fn with_chains() -> Repo {
    let (repo, chain) = (Repo::without_git(), sample("chain.jsonl"));
    for (name, entries) in [("empty", 0), ("one", 1), ("two", 2), ("three", 3)] {
        repo.write(name, chain.split_inclusive('\n').take(entries).collect::<String>());
    }
    repo.write("fork", sample("fork.jsonl"));
    repo.write("tampered", chain.replace("Tuesdays", "Mondays"));
    repo
}

#[test]
fn frozen_files_are_admitted_until_one_changes() {
    let repo = Repo::without_git();
    repo.write("rules.md", "abc");
    repo.write("docs/notes.md", "café\u{7f}\u{9b}\n");
    run(&repo, "idx freeze rules.md notes=docs/notes.md --active-hash v1 --out frozen.idx")
        .exits(0);
    assert_has(&run(&repo, "idx freeze rules.md --out ./rules.md").stderr, "that it freezes");
    assert_eq!(repo.read("rules.md"), "abc");
    assert_has(&repo.read("frozen.idx"), "IDX:v=1;n=2\nS1=rules.md@ba7816bf8f01cfea");
    let check = || {
        let packet = run(&repo, "idx packet --idx frozen.idx notes=docs/notes.md").exits(0).stdout;
        assert_lacks(&packet, "\u{9b}");
        repo.pipe(&IDX_CHECK, packet)
    };
    let passed = "{\n  \"status\": \"PASS\",\n  \"code\": \"IDX_MATCH\",\n  \"fused\": false,\n  \
        \"slot\": null,\n  \"expected\": null,\n  \"observed\": null\n}\n";
    assert_eq!(check().exits(0).stdout, passed);

    for file in ["docs/notes.md", "frozen.idx"] {
        repo.write(file, utf16(&repo.read(file)));
    }
    check().exits(0);
    repo.write("docs/notes.md", "cafe\n");
    let receipt = check().exits(1).json();
    assert_eq!([&receipt["code"], &receipt["slot"]], ["SLOT_HASH_MISMATCH", "notes"]);
}

#[test]
fn bad_input_to_idx_check_is_an_error_receipt() {
    let repo = Repo::without_git();
    let error =
        |packet: &str| text(&repo.pipe(&IDX_CHECK, packet).exits(2).json()["error"]).to_owned();
    assert_has(&error("{}"), "cannot read frozen.idx");
    repo.write("frozen.idx", "IDX:v=1;n=2\nS1=a@h\nACTIVE_HASH=x\n");
    assert_has(&error("{}"), "has no slot S2");
    repo.write("frozen.idx", "IDX:v=1;n=1\nS1=a@h\nACTIVE_HASH=x\n");
    assert_has(&error("{"), "line 1");
    assert_has(
        &error(r#"{"version": 1, "active_hash": "x", "slots": [{"name": "a"}]}"#),
        "payload",
    );

    let extra =
        r#"{"version": 1, "active_hash": "x", "slots": [{"name": "a", "payload": ""}], "z": 0}"#;
    assert_eq!(repo.pipe(&IDX_CHECK, extra).exits(1).json()["code"], "SLOT_HASH_MISMATCH");
}

#[test]
fn an_idx_cannot_draw_an_outside_file_into_its_packet() {
    let repo = Repo::without_git();
    repo.write("../home/diary", "private");
    run(&repo, "idx freeze ../home/diary --out frozen.idx").exits(0);
    let packet = ["idx", "packet", "--idx", "frozen.idx"];
    assert_has(&repo.refuses(&packet, 2, "unknown_slot"), "not a file under this directory");
    assert_has(&repo.ok(&[&packet[..], &["../home/diary"]].concat()), "private");
    repo.refuses(&[&packet[..], &["diary=../home/diary"]].concat(), 2, "unknown_slot");
    repo.refuses(&["idx", "freeze", "a@b=frozen.idx"], 2, "invalid_idx");
}

#[test]
fn rail_validate_exits_as_holosim_does() {
    let repo = Repo::without_git();
    let validate = || run(&repo, "spine rail-validate Spine.md");
    repo.write("Spine.md", format!("{MARKER}| café\n"));
    assert_has(&validate().exits(2).stdout, "\"text\": \"| café\"");
    run(&repo, "spine rail-validate Spine.md --minimum-depth 1").exits(0);
    repo.write("Spine.md", utf16(MARKER));
    assert_eq!(validate().exits(0).json()["valid"], true);
    repo.write("Spine.md", "| | no marker\n");
    assert_has(&validate().exits(1).stderr, "Holo/Sim");
    repo.write("Spine.md", b"\xff");
    assert_has(&validate().exits(1).stderr, "invalid UTF-8");
}

#[test]
fn a_file_named_like_a_spine_needs_the_header_or_an_analysis_that_has_it() {
    let repo = Repo::without_store();
    repo.write("Core.md", utf16(MARKER));
    for ignored in ["README.md", "core.md", "Loop.txt", "venv/Loop.md"] {
        repo.write(ignored, "plain");
    }
    assert_eq!(repo.json(&["check-spines"]), json!({"checked": 1, "problems": []}));

    repo.write("raw/Loop.md", "as it was captured");
    repo.write("Late_Spine.md", " ".repeat(5000) + MARKER);
    let failing =
        |exit| each(&repo.json_exiting(exit, &["check-spines"])["problems"], "file").join(" ");
    assert_eq!(failing(1), "Late_Spine.md raw/Loop.md");
    let analyse = |source| {
        let frame = format!("{MARKER}SOURCE_FILE: {source}\nSOURCE_ROLE: RAW_EVIDENCE_TRACE\n");
        repo.write("raw/Loop_Analysis.md", frame);
    };
    analyse("Loop.md");
    assert_eq!(failing(1), "Late_Spine.md raw/Loop.md");
    analyse("raw/Loop.md");
    assert_eq!(failing(1), "Late_Spine.md");
}

#[test]
fn the_master_index_lists_the_project_and_needs_no_store() {
    let repo = Repo::without_store();
    for file in
        ["b.toml", "a/x y.py", "a.md", "image.png", ".venv/lib.py", "Master_Index_Auto_1.md"]
    {
        repo.write(file, "abc");
    }
    let file = fs::File::options().write(true).open(repo.path("b.toml")).expect("a file");
    file.set_modified(std::time::UNIX_EPOCH).expect("a time");
    let reply = repo.json(&["-C", "a", "index", "--markdown"]);
    assert_eq!(each(&reply["files"], "path"), ["a/x y.py", "a.md", "b.toml"]);

    let index = repo.read("Master_Index_Auto.md");
    assert!(index.ends_with("- [b.toml](b.toml) | Last: 1970-01-01 | Hash: ba7816bf8f01cfea...\n"));
    repo.ok(&["index", "--markdown"]);
    assert_eq!(repo.read("Master_Index_Auto.md"), index);
    fs::remove_file(repo.path("Master_Index_Auto_1.md")).expect("a removal");
    assert_eq!(repo.json(&["check-spines"])["checked"], 1);
    repo.refuses(&["index"], 2, "no_store");
}

#[test]
fn lucidity_prints_its_receipt_or_says_what_was_changed() {
    let (repo, analysis) = (Repo::without_git(), sample("analysis.json"));
    let lucidity = |input: &[u8]| repo.pipe(&["lucidity", "--analysis", "-"], input);
    assert_eq!(lucidity(&utf16(&analysis)).exits(0).stdout, sample("analysis.lucidity.json"));
    for (input, cause) in [
        (analysis.replace("Build 2", "Build 3"), "receipt_hash"),
        (sample("handoff.json"), "`type`"),
        (String::new(), "line 1"),
    ] {
        let reply = lucidity(input.as_bytes()).exits(2).json();
        assert_eq!([&reply["status"], &reply["code"]], ["ERROR", "LUCIDITY_ANALYSIS_INVALID"]);
        assert_has(text(&reply["error"]), cause);
    }
}

#[test]
fn the_gate_allows_only_at_the_bound_head_and_tells_a_fork_from_growth() {
    const CHECK: &str = "head check --binding binding --contract contract";
    let repo = with_chains();
    let step = |line, file| repo.write(file, run(&repo, line).exits(0).stdout);
    repo.write("kernel", r#"{"day": "Friday", "ratio": 1.0, "big": 123456789012345678901}"#);
    step("head contract --id c1 --subject builds --kernel kernel --require day", "contract");
    assert_has(&repo.read("contract"), "\"ratio\": 1.0,\n    \"big\": 123456789012345678901");
    step("--file two head bind --id b1 --contract contract", "binding");

    let check = |chain| run(&repo, &format!("--file {chain} {CHECK}"));
    for (chain, status, exit) in [
        ("two", "CURRENT", 0),
        ("three", "STALE", 1),
        ("fork", "INVALID", 1),
        ("one", "UNKNOWN", 1),
        ("empty", "UNKNOWN", 1),
    ] {
        let gate =
            repo.pipe(&["head", "gate", "-"], check(chain).exits(exit).stdout).exits(exit).json();
        assert_eq!(gate["head_status"], status, "{chain}");
    }
    for line in [CHECK, "head bind --id b1 --contract contract"] {
        assert_has(&run(&repo, &format!("--file typo {line}")).exits(2).stderr, "no chain at typo");
    }
    assert_has(&check("tampered").exits(1).stderr, "line 1");
    let vouched = format!("{CHECK} --head-hash other --head-idx 3");
    assert_eq!(run(&repo, &vouched).exits(1).json()["status"], "STALE");
    assert_has(&run(&repo, &format!("--file two {vouched}")).exits(2).stderr, "not both");
    assert_has(&run(&repo, "head bind --id b1 --contract contract").exits(2).stderr, "no head");
    assert_has(&run(&repo, "head gate binding").exits(2).stderr, "continuity_head_binding_check");
    let unknown =
        run(&repo, "head contract --id c1 --subject builds --kernel kernel --require hour");
    assert_has(&unknown.exits(2).stderr, "a key of recall_kernel");
}

#[test]
fn a_holosim_handoff_resumes_without_a_store_and_says_what_was_not_checked() {
    let (repo, handoff) = (with_chains(), sample("handoff.json"));
    repo.write("handoff", utf16(&handoff));
    let resumed = run(&repo, "resume handoff").exits(0);
    assert_eq!(resumed.stdout, sample("handoff.resumed.json"));
    assert_has(&resumed.stderr, "--file");

    assert_eq!(run(&repo, "--file two resume handoff").exits(0).stderr, "");
    for (chain, reason) in [("three", "newer_verified_head_exists"), ("fork", "hash_mismatch")] {
        assert_has(
            &repo.refuses(&["--file", chain, "resume", "handoff"], 1, "not_current"),
            reason,
        );
    }
    repo.refuses(&["--file", "typo", "resume", "handoff"], 2, "unreadable_input");
    for damaged in [&handoff.replace("Edit ci.yml", "Deploy"), &handoff[..200]] {
        repo.write("handoff", damaged);
        repo.refuses(&["resume", "handoff"], 2, "invalid_document");
    }
}

#[test]
fn a_native_handoff_is_not_taken_for_holosims() {
    let repo = Repo::new();
    run(&repo, "handoff --objective operator_resume_handoff --out handoff").exits(0);
    let packet = repo.json(&["resume", "handoff"]);
    assert_eq!(packet["gate"]["status"], "current");
    repo.refuses(&["--file", "two", "resume", "handoff"], 2, "usage");
}
