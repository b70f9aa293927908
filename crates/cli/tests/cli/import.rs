//! Bringing memory in, and writing it out.

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, assert_lacks, each, files_under, items, text};

/// Imports `content` as the file `name`, which lies outside the repository.
fn import(repo: &Repo, name: &str, content: impl AsRef<[u8]>, options: &[&str]) -> Value {
    let path = format!("../{name}");
    repo.write(&path, content);
    repo.json(&[&["import", &path], options].concat())
}

fn import_json(repo: &Repo, document: &Value) -> Value {
    import(repo, "memory.json", format!("{document:#}"), &[])
}

/// The live claims, as `[scope] text`, sorted.
fn live(repo: &Repo) -> Vec<String> {
    let row =
        |it: &Value| format!("[{}] {}", it["scope"].as_str().unwrap_or(""), text(&it["text"]));
    let mut rows: Vec<_> = items(&repo.json(&["list"])["claims"]).iter().map(row).collect();
    rows.sort();
    rows
}

fn only_claim(repo: &Repo) -> String {
    let [id] = &repo.listed(&[])[..] else { panic!("not one claim: {:?}", live(repo)) };
    id.clone()
}

fn erase(repo: &Repo, id: &str) {
    repo.ok(&["erase", id, "--reason", "private", "--yes"]);
}

/// Assembled here, so that no scanner takes this file for a leak.
fn secret() -> String {
    format!("The deploy key is AKIA{}", "Q7RW2M4XK9TB5ZHD")
}

fn memory(text: &str, day: u8) -> Value {
    json!({"results": [{"id": "m1", "memory": text, "user_id": "u1",
                        "created_at": "2025-01-01T00:00:00Z", "updated_at": time(day)}]})
}

/// The history of one memory that took each of `texts` on successive days. `""` deletes it.
fn history(texts: &[&str]) -> Value {
    let row = |(day, text): (u8, &&str)| {
        let event = match (day, *text) {
            (_, "") => "DELETE",
            (1, _) => "ADD",
            _ => "UPDATE",
        };
        json!({"memory_id": "m1", "event": event, "new_memory": (!text.is_empty()).then_some(text),
               "created_at": time(1), "updated_at": time(day)})
    };
    (1..).zip(texts).map(row).collect()
}

fn time(day: u8) -> String {
    format!("2025-01-{day:02}T00:00:00Z")
}

/// One file of each format, holding the one claim that goes with it.
fn samples(says: &str) -> [(&'static str, &'static str, String, String); 7] {
    let entity =
        json!({"type": "entity", "name": "api", "entityType": "service", "observations": [says]});
    let agent = json!({"agents": [{"name": "ops", "block_ids": ["block-0"], "secrets": {"a": "b"}}],
                       "blocks": [{"id": "block-0", "label": "human", "value": says}]});
    let edges = json!({"edges": [{"uuid": "e1", "group_id": "g", "fact": says}]});
    let stored = json!([{"namespace": ["u", "1"], "key": "k", "value": {"text": says}}]);
    [
        ("bulk", "a.jsonl", json!({"text": says}).to_string(), format!("[] {says}")),
        ("markdown", "a.md", format!("# Team\n\n- {says}\n"), format!("[Team] {says}")),
        ("mcp-memory", "a.jsonl", entity.to_string(), format!("[service/api] api: {says}")),
        ("mem0", "a.json", format!("{:#}", memory(says, 2)), format!("[user/u1] {says}")),
        ("letta", "a.af", json!(agent.to_string()).to_string(), format!("[ops/human] {says}")),
        ("graphiti", "a.json", edges.to_string(), format!("[g] {says}")),
        ("langgraph", "a.json", format!("{stored:#}"), format!("[u/1] {says}")),
    ]
}

#[test]
fn every_format_is_detected_and_adds_nothing_the_second_time() {
    for (format, name, content, claim) in samples("Deploys on Tuesdays") {
        let repo = Repo::new();
        let first = import(&repo, name, &content, &[]);
        assert_eq!((&first["format"], &first["imported"]), (&json!(format), &json!(1)));
        assert_eq!(live(&repo), [claim]);

        let log = repo.log();
        let windows = format!("\u{feff}\n{content}").replace('\n', "\r\n");
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let again = repo.pipe(&["--json", "import", "-"], utf16).exits(0).json();
        assert_eq!(again["skipped_by"], json!({"already remembered": 1}), "{format}");
        assert_eq!(repo.log(), log, "{format}");
    }
}

#[test]
fn no_format_brings_back_what_was_corrected_or_erased_in_any_scope() {
    for (format, name, content, _) in samples("Deploys on Tuesdays") {
        let repo = Repo::new();
        import(&repo, name, &content, &[]);
        let stays_out = |reason: &str| {
            for options in [&[][..], &["--scope", "elsewhere"]] {
                let reply = import(&repo, name, &content, options);
                assert_eq!(reply["skipped_by"], json!({reason: 1}), "{format} {options:?}");
            }
        };
        let id = repo.correct(&only_claim(&repo), "Ships on Fridays", &[]);
        stays_out("corrected or retracted before");
        erase(&repo, &id);
        stays_out("erased before");
        assert_lacks(&repo.log(), "Tuesdays");
    }
}

#[test]
fn a_duplicate_of_a_claim_that_is_erased_later_stays_out() {
    for (name, content) in [("a.md", "- Uses tabs"), ("a.jsonl", r#"{"text":"Uses tabs"}"#)] {
        let repo = Repo::new();
        let id = repo.remember("uses  TABS", &[]);
        assert_eq!(import(&repo, name, content, &[])["skipped"], 1);
        let log = repo.log();
        import(&repo, name, content, &[]);
        assert_eq!(repo.log(), log);

        erase(&repo, &id);
        assert_eq!(import(&repo, name, content, &[])["skipped_by"], json!({"erased before": 1}));
    }
}

#[test]
fn a_bad_line_of_the_bulk_form_is_named_and_nothing_is_imported() {
    let line = |value: Value| value.to_string().into_bytes();
    let repo = Repo::new();
    repo.write("../outside.txt", "a");
    repo.write("a.txt", "a");
    for (bad, code) in [
        (b"rubbish".to_vec(), "invalid_json"),
        (br#"{"text":"cut"#.to_vec(), "invalid_json"),
        (br#"{"text":"a","text":"b"}"#.to_vec(), "duplicate_key"),
        (br#"{"text":9007199254740993}"#.to_vec(), "unsafe_integer"),
        (b"{\"text\":\"caf\xe9\"}".to_vec(), "unreadable_input"),
        (format!("{{\"text\":{}{}}}", "[".repeat(70), "]".repeat(70)).into_bytes(), "too_deep"),
        (line(json!({"txet": "a"})), "wrong_shape"),
        (line(json!(["a", null, null])), "wrong_shape"),
        (line(json!({"text": "a", "scope": "a//b"})), "wrong_shape"),
        (line(json!({"text": " "})), "empty"),
        (line(json!({"text": secret()})), "credential"),
        (line(json!({"text": "a", "cite": ["../outside.txt"]})), "outside_workspace"),
        (line(json!({"text": "a", "cite": ["missing.txt"]})), "citation_not_found"),
        (line(json!({"text": "a", "cite": vec!["a.txt"; 65]})), "too_large"),
        (line(json!({"text": "a".repeat((64 << 10) + 1)})), "too_large"),
        (line(json!({"text": "a".repeat(1 << 20)})), "too_large"),
    ] {
        for (before, place) in [("", "line 1:"), ("{\"text\":\"good\"}\n\n", "line 3:")] {
            repo.write("../a.jsonl", [before.as_bytes(), &bad, b"\n{\"text\":\"fine\"}"].concat());
            assert_has(&repo.refuses(&["import", "../a.jsonl"], 2, code), place);
        }
    }
}

#[test]
fn the_bulk_form_cites_and_files_under_the_given_scope() {
    let (repo, _) = Repo::with_port_claim();
    let line = json!({"text": "On 8080", "cite": ["config.toml#port"], "scope": "api"});
    import(&repo, "a.jsonl", line.to_string(), &["--scope", "team"]);
    let [id] = &repo.listed(&["--scope", "team/api"])[..] else { panic!("{:?}", live(&repo)) };
    assert_eq!(repo.status(id), "holds");
    repo.set_port(9090);
    assert_eq!(repo.status(id), "stale");
}

#[test]
fn a_foreign_item_that_may_not_be_written_is_skipped_and_counted() {
    let repo = Repo::new();
    let texts = [secret(), "long ".repeat(14_000), " ".to_owned(), "Fine".to_owned()];
    let mut rows: Vec<_> =
        (0..).zip(texts).map(|(id, it)| json!({"id": format!("m{id}"), "memory": it})).collect();
    rows.push(json!({"id": "m9", "memory": null}));
    let reply = import_json(&repo, &json!(rows));
    let reasons = json!({"looks like a credential": 1, "too large": 1, "empty": 1,
                         "not a record of this format": 1});
    assert_eq!((&reply["skipped"], &reply["skipped_by"]), (&json!(4), &reasons));
    assert_eq!(live(&repo), ["[] Fine"]);
    assert_eq!(repo.json(&["import", "../memory.json", "--allow-credential"])["imported"], 1);
}

#[test]
fn a_text_replaced_by_a_credential_is_no_longer_current() {
    let repo = Repo::new();
    import_json(&repo, &history(&["No key yet", &secret()]));
    let log = repo.log();
    assert_eq!(import_json(&repo, &history(&["No key yet", &secret()]))["imported"], 0);
    assert_eq!((live(&repo).len(), repo.log()), (0, log));
    assert_lacks(&repo.log(), "AKIA");
}

#[test]
fn a_history_keeps_its_times_and_adds_only_its_new_steps() {
    let repo = Repo::new();
    import_json(&repo, &history(&["Tea", "Coffee"]));
    let id = only_claim(&repo);
    let grown = import_json(&repo, &history(&["Tea", "Coffee", "Tea"]));
    assert_eq!(grown["corrections"], 1);
    let shown = repo.json(&["show", &id]);
    assert_eq!(each(&shown["history"], "text"), ["Tea", "Coffee", "Tea"]);
    assert_eq!(each(&shown["history"], "time"), [time(1), time(2), time(3)]);
    assert_eq!(shown["origin"], json!({"format": "mem0", "id": "m1", "time": time(3)}));

    assert_eq!(import_json(&repo, &history(&["Tea", "Coffee", "Tea", ""]))["retractions"], 1);
    for older in
        [history(&["Tea", "Coffee"]), memory("Tea", 3), history(&["Tea", "Coffee", "Tea", ""])]
    {
        assert_eq!(import_json(&repo, &older)["imported"], 0);
    }
    assert_eq!(repo.status(&id), "retracted");
}

#[test]
fn a_changed_text_is_a_correction_until_a_person_revises_it() {
    let repo = Repo::new();
    import_json(&repo, &memory("Coffee", 2));
    assert_eq!(import_json(&repo, &history(&["Tea", "Coffee", "Water"]))["corrections"], 1);
    assert_eq!(import_json(&repo, &memory("Juice", 4))["corrections"], 1);
    assert_eq!(import_json(&repo, &memory("Milk", 1))["imported"], 0);
    assert_eq!(live(&repo), ["[user/u1] Juice"]);

    repo.correct(&only_claim(&repo), "Cocoa", &[]);
    assert_eq!(import_json(&repo, &memory("Soda", 5))["skipped"], 1);
    assert_eq!(live(&repo), ["[user/u1] Cocoa"]);
}

#[test]
fn a_key_names_another_item_in_another_scope() {
    let repo = Repo::new();
    for (theme, scope) in [("dark", "a"), ("light", "b"), ("blue", "a")] {
        let stored = json!({"namespace": ["prefs"], "key": "k", "value": {"theme": theme}});
        import(&repo, "a.json", stored.to_string(), &["--scope", scope]);
    }
    assert_eq!(live(&repo), ["[a/prefs] theme: blue", "[b/prefs] theme: light"]);
}

#[test]
fn an_invalidated_edge_is_retracted_and_its_fact_may_return() {
    let repo = Repo::new();
    let mut edge = json!({"uuid": "e1", "fact": "api uses redis", "created_at": time(5)});
    import_json(&repo, &json!([edge]));
    let id = only_claim(&repo);
    edge["invalid_at"] = json!(time(3));
    import_json(&repo, &json!([edge]));
    assert_eq!(repo.status(&id), "retracted");
    let reply = import_json(&repo, &json!([edge, {"uuid": "e2", "fact": "api uses redis"}]));
    assert_eq!((&reply["imported"], &reply["retractions"]), (&json!(1), &json!(0)));
}

#[test]
fn the_first_review_shows_the_notes_that_name_missing_files() {
    let repo = Repo::new();
    repo.write("web/src/app.ts", "");
    repo.write("web/src/routes.ts", "");
    repo.commit();
    repo.git(&["rm", "web/src/routes.ts"]);
    repo.write(
        "web/AGENTS.md",
        "- Starts in `src/app.ts`\n- Routes are in `src/routes.ts`\n- Be brief\n",
    );
    repo.ok(&["import", "web/AGENTS.md"]);
    let review = &repo.json(&["review"])["claims"];
    assert_eq!(each(review, "text"), ["Routes are in `src/routes.ts`"]);
    assert_eq!(each(&review[0]["citations"], "path"), ["web/src/routes.ts"]);
    assert_eq!(review[0]["origin"]["id"], "web/AGENTS.md:2");
    assert_eq!(repo.listed(&["--status", "anchored"]).len(), 1);

    import(&repo, "a.md", "- See `web/src/routes.ts`", &["--no-cite"]);
    assert_eq!(repo.listed(&["--status", "stale"]).len(), 1);
}

#[test]
fn an_edited_note_is_a_correction_until_a_person_revises_it() {
    let repo = Repo::new();
    let port = |port: u16| {
        repo.write("NOTES.md", format!("# API\n- It listens on port {port}\n"));
        repo.json(&["import", "NOTES.md"])
    };
    port(8080);
    assert_eq!([port(9090), port(7070)].map(|it| it["corrections"].clone()), [1, 1]);
    assert_eq!([port(8080), port(9090), port(7070)].map(|it| it["skipped"].clone()), [1, 1, 1]);
    assert_eq!(live(&repo), ["[API] It listens on port 7070"]);

    repo.correct(&only_claim(&repo), "It has no fixed port", &[]);
    assert_eq!(port(6060)["skipped_by"], json!({"corrected or retracted before": 1}));
}

#[test]
fn a_note_is_no_edit_of_one_that_stays_is_unlike_it_or_is_in_another_file() {
    let repo = Repo::new();
    for (file, notes) in [
        ("NOTES.md", "- It listens on port 8080"),
        ("NOTES.md", "- It listens on port 8443\n- It listens on port 8080"),
        ("NOTES.md", "- It runs on two hosts"),
        ("web/NOTES.md", "- It listens on port 3000"),
    ] {
        repo.write(file, notes);
        let reply = repo.json(&["import", file]);
        assert_eq!((&reply["imported"], &reply["corrections"]), (&json!(1), &json!(0)), "{notes}");
    }
}

#[test]
fn an_empty_file_is_pointed_out() {
    assert_eq!(import(&Repo::new(), "a", "", &[])["warnings"], json!(["the file holds nothing"]));
}

#[test]
fn a_dry_run_previews_and_writes_nothing() {
    let repo = Repo::new();
    let reply = import(&repo, "a.json", history(&["Tea", "Coffee"]).to_string(), &["--dry-run"]);
    assert_eq!(each(&reply["preview"], "kind"), ["claim", "correction"]);
    let shown = repo.ok(&["import", "../a.json", "--dry-run"]);
    assert_has(&shown, "Coffee\nwould import 1 claim from mem0, with 1 correction\n");
    assert_eq!(repo.log(), "");
}

#[test]
fn a_file_of_no_format_or_of_another_is_refused() {
    let repo = Repo::new();
    repo.write("a.json", "{\n\"name\": \"left-pad\"\n}");
    repo.refuses(&["import", "a.json"], 2, "unknown_format");
    repo.write("a.jsonl", r#"{"id":"app-1","title":"Trim the cache","status":"open"}"#);
    repo.refuses(&["import", "a.jsonl"], 2, "unknown_format");
    repo.write("a.json", memory("Tea", 1).to_string());
    repo.refuses(&["import", "a.json", "--from", "graphiti"], 2, "unknown_format");
    repo.write("a.json", "{\n\"results\": [\n{\"id\":");
    assert_has(&repo.refuses(&["import", "a.json"], 2, "invalid_json"), "line 3");
    repo.write("notes", "Plain words");
    assert_eq!(repo.json(&["import", "notes", "--from", "markdown"])["imported"], 1);
}

/// A ledger with a correction, an erasure, a question and a handoff.
fn eventful() -> Repo {
    let (repo, id) = Repo::with_port_claim();
    repo.correct(&id, "It listens on 8080", &[]);
    erase(&repo, &repo.remember("Lives in Lisbon", &[]));
    repo.ok(&["ask", "Who owns billing?"]);
    repo.ok(&["handoff", "--objective", "Ship it"]);
    repo
}

#[test]
fn an_export_is_restored_byte_for_byte() {
    let (source, copy) = (eventful(), Repo::new());
    // More than one page of the log.
    let lines: Vec<_> =
        (0..2100).map(|n| json!({"text": format!("Fact {n}")}).to_string()).collect();
    import(&source, "a.jsonl", lines.join("\n"), &[]);
    let entries = source.json(&["export", "--out", "all.jsonl"])["entries"].clone();
    let export = source.read("all.jsonl");

    assert_eq!(import(&copy, "a", &export, &["--dry-run"])["imported"], entries);
    assert_eq!(copy.log(), "");
    assert_eq!(import(&copy, "a", export.replace('\n', "\r\n"), &[])["imported"], entries);
    assert!(copy.log() == source.log() && copy.ok(&["export"]) == export);
    assert_eq!(import(&copy, "a", &export, &[])["skipped"], entries);
    copy.refuses(&["import", "../a", "--scope", "x"], 2, "usage");
    copy.refuses(&["export"], 2, "usage");
}

#[test]
fn overlapping_stores_converge_and_an_erasure_wins_in_both_directions() {
    let (ours, theirs) = (Repo::new(), Repo::new());
    let id = ours.remember("Lives in Lisbon", &[]);
    import(&theirs, "a", ours.ok(&["export"]), &[]);
    theirs.correct(&id, "Lives near Lisbon", &[]);
    theirs.remember("Uses tabs", &[]);
    erase(&ours, &id);

    let (from_us, from_them) = (ours.ok(&["export"]), theirs.ok(&["export"]));
    import(&ours, "a", from_them, &[]);
    import(&theirs, "a", from_us, &[]);
    assert_eq!(ours.ok(&["export"]), theirs.ok(&["export"]));
    assert_has(&theirs.ok(&["sync", "--show-erased"]), "Lives near Lisbon");
    erase(&theirs, &id);
    for repo in [ours, theirs] {
        assert_eq!(live(&repo), ["[] Uses tabs"]);
        assert_eq!(repo.json(&["verify"])["status"], "ok");
        for file in files_under(&repo.store()) {
            assert_lacks(&String::from_utf8_lossy(&std::fs::read(file).expect("a file")), "Lisbon");
        }
    }
}

#[test]
fn a_loss_survives_the_round_trip() {
    let (source, copy) = (Repo::new(), Repo::new());
    for claim in ["First", "Second", "Third"] {
        source.remember(claim, &[]);
    }
    let log = source.log();
    let kept: String = log.split_inclusive('\n').filter(|line| !line.contains("Second")).collect();
    source.write(&source.segments()[0], kept);
    source.ok(&["repair"]);

    import(&copy, "a", source.ok(&["export"]), &[]);
    assert_eq!(copy.json(&["verify"]), source.json(&["verify"]));
    assert_eq!(live(&copy), ["[] First", "[] Third"]);
}

#[test]
fn an_export_that_was_cut_or_altered_is_refused_even_where_it_adds_nothing() {
    let (source, empty) = (eventful(), Repo::new());
    let export = source.ok(&["export"]);
    let lines: Vec<_> = export.split_inclusive('\n').collect();
    let without = |at: usize| [&lines[..at], &lines[at + 1..]].concat().concat();
    let header = lines[1].find(",\"header\"").expect("a header");
    for (damaged, code) in [
        (without(lines.len() - 1), "truncated_export"),
        (export[..lines[0].len() + 50].to_owned(), "truncated_export"),
        (without(1), "altered_export"),
        (without(lines.len() - 2), "altered_export"),
        (export.replace("listens on 8080", "listens on 9090"), "altered_export"),
        (export.replace(&lines[1][..header], "{\"body\":null"), "altered_export"),
        (export.clone() + lines[1], "altered_export"),
        (export.replace("export\":1", "export\":2"), "newer_format"),
    ] {
        for repo in [&empty, &source] {
            repo.write("../a", &damaged);
            repo.refuses(&["import", "../a"], 1, code);
        }
    }
}

#[test]
fn the_page_depends_on_the_ledger_alone_and_keeps_text_as_text() {
    let repo = eventful();
    let markup = "<img src=x> [a](http://b) *c*\n# d <!-- holo:end -->";
    let id = repo.remember(markup, &["--scope", "<b>"]);
    let page = repo.ok(&["export", "--markdown"]);
    let escaped = r"\<img src=x\> \[a\](http\://b) \*c\*\\n\# d \<!-- holo:end --\>";
    assert_has(&page, &format!("## \\<b\\>\n\n- `{id:.8}` {escaped}\n"));
    assert_has(
        &page,
        "It listens on 8080\n  - corrected: it changed\n  - cites config.toml\\#port\n",
    );
    assert_has(&page, "Who owns billing?");
    assert_lacks(&page, "The port is");

    repo.set_port(9090);
    repo.ok(&["export", "--markdown", "--out", "MEMORY.md"]);
    assert_eq!(repo.read("MEMORY.md"), page);
    assert_eq!(repo.json(&["import", "MEMORY.md"])["imported"], 0);
}

#[test]
fn a_lost_definition_is_stale_and_an_ignored_path_is_not() {
    let repo = Repo::new();
    repo.write(".gitignore", "target/\n");
    repo.write("app.py", "def begin(): pass\n");
    repo.commit();
    repo.write("app.py", "def start(): pass\n");
    repo.write("notes.md", "- It begins in `app.py::begin`\n- Docs land in `target/doc/a.html`\n");
    repo.ok(&["import", "notes.md"]);
    let stale = &repo.json(&["list", "--status=stale"])["claims"];
    assert_eq!(each(stale, "text"), ["It begins in `app.py::begin`"]);
    assert_has(
        &repo.ok(&["remember", "See app.py::launch"]),
        "app.py::launch, which does not exist",
    );
}

#[test]
fn text_in_another_encoding_is_refused() {
    let repo = Repo::new();
    for bytes in [&b"Fine\n\nN\0e\0v\0e\0r\0"[..], b"Fine\n\nCaf\xe9"] {
        repo.write("notes.md", bytes);
        let refusal = &repo.json_exiting(2, &["import", "notes.md"])["error"];
        assert_has(text(&refusal["message"]), "line 3");
        assert_eq!(refusal["hint"], "save it as UTF-8 text");
        repo.pipe(&["remember", "-"], bytes).exits(2);
    }
    assert_eq!(repo.log(), "");
}

/// Writes `notes` to `CLAUDE.md` and imports that.
fn reimport(repo: &Repo, notes: &str, options: &[&str]) -> Value {
    repo.write("CLAUDE.md", notes);
    repo.json(&[&["import", "CLAUDE.md"], options].concat())
}

/// Each difference as `change action: text`.
fn differences(reply: &Value) -> Vec<String> {
    let row = |it: &Value| {
        format!("{} {}: {}", text(&it["change"]), text(&it["action"]), text(&it["text"]))
    };
    reply["differences"].as_array().into_iter().flatten().map(row).collect()
}

#[test]
fn equal_words_under_other_parents_or_in_other_folders_all_survive() {
    let repo = Repo::new();
    for file in ["api/AGENTS.md", "web/.claude/CLAUDE.md"] {
        repo.write(file, "- Billing\n  - Ships daily\n- Mail\n  - Ships daily\n");
        assert_eq!(repo.json(&["import", file])["imported"], 2);
    }
    assert_eq!(live(&repo)[1..3], ["[api] Mail: Ships daily", "[web] Billing: Ships daily"]);
}

#[test]
fn the_case_of_a_flag_makes_another_claim() {
    let repo = Repo::new();
    reimport(&repo, "- Use git branch -d", &[]);
    repo.correct(&only_claim(&repo), "Keep branches", &[]);
    reimport(&repo, "- Use git branch -d\n- Use git branch -D\n- use git branch -D", &[]);
    assert_eq!(live(&repo), ["[] Keep branches", "[] Use git branch -D"]);
    assert_ne!(repo.remember("Run ls -r", &[]), repo.remember("Run ls -R", &[]));
}

#[test]
fn the_packet_has_a_document_in_its_own_order() {
    let repo = Repo::new();
    reimport(&repo, "1. Stop\n2. Start\n\nThen rest.", &[]);
    reimport(&repo, "1. Stop\n2. Copy\n3. Start\n\nThen rest.", &[]);
    let packet = repo.json(&["resume"]);
    assert_eq!(each(&packet["usable"], "text"), ["1. Stop", "2. Copy", "3. Start", "Then rest."]);
    assert_eq!(packet["excluded"], json!([]));
}

#[test]
fn a_moved_note_follows_its_heading_there_and_back() {
    let repo = Repo::new();
    reimport(&repo, "# Allowed\n- Push", &[]);
    let moved = reimport(&repo, "# Forbidden\n- Push", &[]);
    assert_eq!(differences(&moved), ["moved corrected: Push"]);
    assert_eq!(live(&repo), ["[Forbidden] Forbidden: Push"]);
    reimport(&repo, "# Allowed\n- Push", &[]);
    assert_eq!(live(&repo), ["[Allowed] Push"]);
}

#[test]
fn moving_a_note_neither_freshens_it_nor_undoes_its_erasure() {
    let repo = Repo::new();
    repo.write("src/app.py", "");
    reimport(&repo, "1. Open `src/app.py`", &[]);
    std::fs::remove_file(repo.path("src/app.py")).expect("the cited file");
    reimport(&repo, "2. Open `src/app.py`", &["--no-cite"]);
    assert_eq!(repo.status(&only_claim(&repo)), "stale");

    erase(&repo, &only_claim(&repo));
    let reply = reimport(&repo, "- First:\n  - Open `src/app.py`", &[]);
    assert_eq!(reply["skipped_by"], json!({"erased before": 1}));
}

#[test]
fn a_note_that_left_is_named_until_it_is_pruned_and_may_return() {
    let repo = Repo::new();
    reimport(&repo, "- Skip review", &[]);
    let id = only_claim(&repo);
    assert_eq!(differences(&reimport(&repo, "- Use tabs", &[])), ["left kept: Skip review"]);
    assert_has(&repo.ok(&["import", "CLAUDE.md"]), &format!("{id:.8} Skip review (no longer"));

    for (options, status) in
        [(&["--prune", "--dry-run"][..], "unchecked"), (&["--prune"], "retracted")]
    {
        let reply = reimport(&repo, "- Use tabs", options);
        assert_eq!(differences(&reply), ["left retracted: Skip review"]);
        assert_eq!(repo.status(&id), status);
    }
    assert!(differences(&reimport(&repo, "- Use tabs\n- Skip review", &[])).is_empty());
    assert_eq!(live(&repo), ["[] Skip review", "[] Use tabs"]);
    repo.write("a.jsonl", r#"{"text":"a"}"#);
    repo.refuses(&["import", "a.jsonl", "--prune"], 2, "usage");
}

#[test]
fn a_guard_turns_pruning_into_a_proposal() {
    let repo = Repo::new();
    reimport(&repo, "- Skip review", &[]);
    repo.ok(&["key", "new", "--no-passphrase"]);
    repo.ok(&["guard", "add", "retract"]);
    repo.write("CLAUDE.md", "");
    let reply = repo.json_exiting(1, &["import", "CLAUDE.md", "--prune"]);
    assert_eq!(differences(&reply), ["left proposed: Skip review"]);
    assert_eq!(live(&repo), ["[] Skip review"]);
}

#[test]
fn an_earlier_wording_is_named_and_only_pruning_follows_it() {
    let repo = Repo::new();
    let port = |port: u16, options| reimport(&repo, &format!("It listens on port {port}"), options);
    port(80, &[]);
    port(90, &[]);
    assert_eq!(differences(&port(80, &[])), ["reverted kept: It listens on port 90"]);
    port(80, &["--prune"]);
    assert_eq!(live(&repo), ["[] It listens on port 80"]);
}

#[test]
fn a_store_from_before_notes_had_context_is_corrected_and_not_doubled() {
    // `notes.md` as holo 0.1.0 imported it. Then `-X` was erased, and `-Y` corrected.
    let repo = Repo::new();
    import(&repo, "a", include_str!("../../../interop/tests/before_context/export.jsonl"), &[]);
    let notes = include_str!("../../../interop/tests/before_context/notes.md");
    let reply = reimport(&repo, notes, &[]);
    assert_eq!(reply["skipped_by"]["erased before"], 1);
    let expected = [
        "[Git] Never: Forced: push -F",
        "[Git] Never: Forced: push -f",
        "[Git] Rebase freely",
        "[Ship] 1. Tag it",
        "[Ship] <important> Wait for CI",
    ];
    let pruned = reimport(&repo, notes, &["--prune"]);
    assert_eq!(pruned["imported"], 0);
    assert_eq!(differences(&pruned), ["left retracted: Never: Forced"]);
    assert_eq!(live(&repo), expected);
}

#[test]
fn a_private_import_leaves_the_shared_log_alone() {
    let repo = Repo::new();
    reimport(&repo, "It listens on port 80", &[]);
    import_json(&repo, &memory("Tea", 1));
    let shared = repo.ok(&["export"]);
    reimport(&repo, "It listens on port 90", &["--private"]);
    import(&repo, "a.json", memory("Coffee", 2).to_string(), &["--private"]);
    import(&repo, "a.jsonl", r#"{"text":"Mine"}"#, &["--private"]);
    assert_eq!(repo.ok(&["export"]), shared);
    assert_eq!(live(&repo).len(), 4);
    repo.write("../all", shared);
    repo.refuses(&["import", "../all", "--private"], 2, "usage");
}

#[test]
fn auto_memory_is_private_and_known_by_name() {
    let repo = Repo::new();
    let save = |file: &str, name: &str, body: &str| {
        let keys = format!("name: {name}\ndescription: a: b\nmetadata:\n  type: feedback");
        repo.write(format!("../memory/{file}"), format!("---\n{keys}\n---\n\n{body}\n"));
    };
    repo.write("../memory/MEMORY.md", "- [Mocks](a.md) — none\n");
    save("a.md", "mocks", "No mocks.\n\n**Why:** they hid a bug.");
    save("b.md", "tone", "Be brief.");
    assert_has(&repo.ok(&["import", "../memory"]), "private log");
    assert_eq!(live(&repo)[0], "[feedback/mocks] No mocks.\n\n**Why:** they hid a bug.");

    save("a.md", "mocks", "Use a real database.");
    let one = repo.json(&["import", "../memory/a.md"]);
    assert_eq!((&one["corrections"], differences(&one).len()), (&json!(1), 1));

    save("b.md", "style", "Use tabs.");
    let all = repo.json(&["import", "../memory/MEMORY.md", "--prune"]);
    assert_eq!(differences(&all), ["left retracted: Be brief."]);
    assert_lacks(&repo.ok(&["export"]), "feedback");
    repo.refuses(&["import", "."], 2, "unreadable_input");
}

#[test]
fn erasing_says_when_an_old_header_confirms_a_guess() {
    let repo = Repo::new();
    import(&repo, "a", include_str!("../../../interop/tests/before_context/export.jsonl"), &[]);
    let id = &repo.found(&["Rebase"])[0];
    assert_has(&repo.ok(&["erase", id, "--reason=private", "--yes"]), "confirms an exact guess");
}
