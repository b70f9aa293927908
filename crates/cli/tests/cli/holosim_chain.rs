//! `holo --file CHAIN`, importing a chain, and holosim's commands on a store.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use holo_holosim::json::sha256;
use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, each, items, text};

const CHAIN: &str = "chain.jsonl";

/// Writes a chain of ASCII `contents` from the format's description, and returns its hashes.
fn write_chain(repo: &Repo, contents: &[&str]) -> Vec<String> {
    let (mut hashes, mut file) = (vec!["0".repeat(64)], String::new());
    for (idx, content) in (1..).zip(contents) {
        let time = format!("2024-03-0{idx}T08:00:00.500000+00:00Z");
        let mut entry = json!({"content": content, "idx": idx, "timestamp": time});
        hashes.push(sha256(format!("{}{entry}", hashes[idx - 1])));
        (entry["prev_hash"], entry["hash"]) = (json!(hashes[idx - 1]), json!(hashes[idx]));
        file.extend([entry.to_string(), "\n".into()]);
    }
    repo.write(CHAIN, file);
    hashes.split_off(1)
}

/// Two originals, and a correction of the first.
fn corrected_chain(repo: &Repo) -> Vec<String> {
    let originals = ["The pump runs at 40 Hz", "The valve is brass"];
    let correction = json!({
        "_holo_record_type": "holo_correction", "version": 1, "corrects_idx": 1,
        "corrects_hash": write_chain(repo, &originals)[0],
        "reason": "misread the dial", "replacement": "The pump runs at 50 Hz",
    });
    write_chain(repo, &[originals[0], originals[1], &correction.to_string()])
}

fn on_chain(repo: &Repo, args: &[&str]) -> Run {
    repo.run(&[&["--file", CHAIN], args].concat())
}

fn reply(repo: &Repo, args: &[&str]) -> Value {
    on_chain(repo, args).exits(0).json()
}

fn append(repo: &Repo, what: &str, reference: &str) -> Run {
    on_chain(repo, &["append", what, "--reviewer", "ops", "--approval-reference", reference])
}

#[test]
fn a_chain_is_read_without_a_store() {
    let repo = Repo::without_git();
    let hashes = corrected_chain(&repo);
    let verified = json!({"status": "ok", "chain_file": CHAIN, "entries": 3, "latest_idx": 3, "latest_hash": hashes[2]});
    assert_eq!(repo.run(&["-f", CHAIN, "verify"]).exits(0).json(), verified);
    assert_eq!(reply(&repo, &["replay"]), verified);
    assert_eq!(reply(&repo, &["service-status"])["verify"], verified);
    assert_eq!(reply(&repo, &["operator-summary"])["latest"]["hash"], hashes[2]);
    assert_eq!(reply(&repo, &["health"])["low_need_count"], 3);
    assert_eq!(items(&reply(&repo, &["review"])).len(), 3);
    assert_eq!(each(&reply(&repo, &["replay", "--timeline"]), "hash"), hashes);
    assert_eq!(each(&reply(&repo, &["replay", "--last", "2"]), "hash"), hashes[1..]);
    assert_eq!(reply(&repo, &["replay", "--last", "-1"]), json!([]));
    let found = reply(&repo, &["replay", "--search", "PUMP", "--limit", "1", "--timeline"]);
    assert_eq!(each(&found, "content"), ["The pump runs at 40 Hz"]);
    let state = reply(&repo, &["state"]);
    assert_eq!(
        each(&state["claim_index"], "content"),
        ["The pump runs at 50 Hz", "The valve is brass"]
    );
    assert_has(&on_chain(&repo, &["doctor"]).exits(0).stdout, "3 entries verify");
}

#[test]
fn a_broken_chain_fails_as_in_holosim() {
    let repo = Repo::new();
    corrected_chain(&repo);
    repo.write(CHAIN, repo.read(CHAIN).replace("brass", "steel"));
    for command in ["verify", "replay", "state", "service-status", "operator-summary"] {
        assert_eq!(on_chain(&repo, &[command]).exits(1).stdout, "❌ Hash mismatch at line 2\n");
    }
    assert_eq!(on_chain(&repo, &["health"]).exits(1).stdout, "");
    assert_has(&on_chain(&repo, &["doctor"]).exits(1).stdout, "line 2");
    assert_eq!(on_chain(&repo, &["fixed-point", "verify"]).exits(1).json()["chain_valid"], false);
    assert_has(&on_chain(&repo, &["test"]).exits(1).stdout, "failed the chain verifies");
    append(&repo, "more", "r1").exits(1);
    repo.refuses(&["import", CHAIN], 1, "broken_chain");
}

#[test]
fn a_chain_must_exist_to_be_read_but_may_be_empty() {
    const READERS: [&[&str]; 14] = [
        &["verify"],
        &["health"],
        &["review"],
        &["replay"],
        &["replay", "--search", "pump"],
        &["state"],
        &["service-status"],
        &["operator-summary"],
        &["doctor"],
        &["test"],
        &["fixed-point", "identity"],
        &["fixed-point", "verify"],
        &["fixed-point", "evaluate", "new"],
        &["recover", "--out", "copy.jsonl"],
    ];
    let repo = Repo::without_git();
    for reader in READERS.into_iter().chain([&["serve", "--port", "0"][..]]) {
        let refused = on_chain(&repo, reader).exits(2);
        assert_eq!(refused.stdout, "", "{reader:?}");
        assert_has(&refused.stderr, "there is no chain at chain.jsonl");
        repo.refuses(&[&["--file", CHAIN], reader].concat(), 2, "unreadable_input");
    }
    repo.refuses(&["fixed-point", "--file", CHAIN, "verify"], 2, "unreadable_input");
    assert_eq!(fs::read_dir(repo.root()).unwrap().count(), 0);

    repo.write(CHAIN, "");
    for reader in READERS {
        assert_eq!(on_chain(&repo, reader).exits(0).stderr, "", "{reader:?}");
    }
    assert_eq!(reply(&repo, &["verify"])["entries"], 0);
}

#[test]
fn an_approval_appends_once() {
    let repo = Repo::without_git();
    let committed = append(&repo, "café", "r1").exits(0);
    assert!(committed.stdout.is_ascii());
    assert_eq!(committed.json()["entry"], reply(&repo, &["replay", "--last", "1"])[0]);
    assert_has(&on_chain(&repo, &["review"]).exits(0).stdout, "No entries");

    let before = repo.read(CHAIN);
    let again = append(&repo, "tea", "r1").exits(1).json();
    assert_eq!(again["reason"], "authorization has already been consumed");
    assert_eq!(append(&repo, "tea", " ").exits(1).json()["status"], "BLOCKED");
    on_chain(&repo, &["append", "tea"]).exits(2);
    let key = ["AKIA", "Q3ZT7LMNB4XW2RPD"].concat();
    assert_lacks(&append(&repo, &key, "r2").exits(1).stdout, &key);
    assert_eq!(repo.read(CHAIN), before);
}

#[test]
fn an_append_waits_for_holosims_lock() {
    let repo = Repo::without_git();
    let lock = File::create(repo.path("chain.jsonl.lock")).unwrap();
    lock.lock().unwrap();
    let entry = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| append(&repo, "last", "r1"));
        // Time for an append that ignores the lock to go first. One that waits passes regardless.
        repo.run(&["--version"]).exits(0);
        corrected_chain(&repo);
        drop(lock);
        waiting.join().unwrap().exits(0).json()
    });
    assert_eq!(entry["entry"]["idx"], 4);
}

#[test]
fn a_torn_line_is_named_and_the_rest_recovered() {
    let repo = Repo::without_git();
    let hashes = corrected_chain(&repo);
    let whole = repo.read(CHAIN);
    repo.write(CHAIN, &whole[..whole.len() - 30]);
    let torn = on_chain(&repo, &["verify"]).exits(1);
    assert_has(&torn.stdout, "Torn last entry at line 3");
    assert_has(&torn.stderr, "recover --out NEW` copies the 2 good entries");

    on_chain(&repo, &["recover", "--out", CHAIN]).exits(3);
    on_chain(&repo, &["recover", "--out", "good.jsonl"]).exits(0);
    assert_eq!(repo.json(&["-f", "good.jsonl", "verify"])["latest_hash"], hashes[1]);
    assert_eq!(repo.read(CHAIN), whole[..whole.len() - 30]);
}

#[test]
fn a_cut_tail_is_refused_until_it_is_owned_up_to() {
    let repo = Repo::new();
    corrected_chain(&repo);
    append(&repo, "more", "r1").exits(0);
    corrected_chain(&repo);
    assert_has(&on_chain(&repo, &["verify"]).exits(1).stderr, "delete chain.jsonl.head");
    repo.refuses(&["import", CHAIN], 1, "cut_chain");
    fs::remove_file(repo.path("chain.jsonl.head")).unwrap();
    assert_eq!(reply(&repo, &["verify"])["entries"], 3);
}

#[test]
fn a_chain_is_imported_with_its_history_and_then_only_its_news() {
    let repo = Repo::new();
    let hashes = corrected_chain(&repo);
    let before = repo.read(CHAIN);
    let report = repo.json(&["import", CHAIN]);
    assert_eq!([&report["format"], &report["imported"]], [&json!("holosim"), &json!(2)]);
    assert_eq!(repo.read(CHAIN), before);

    let id = &repo.found(&["pump"])[0];
    assert_has(&repo.ok(&["show", id]), "because: misread the dial");
    let origin = json!({"format": "holosim", "id": hashes[2], "time": "2024-03-03T08:00:00.5Z"});
    assert_eq!(repo.json(&["search", "pump"])["hits"][0]["origin"], origin);

    append(&repo, "The tank holds 200 litres", "r1").exits(0);
    assert_eq!(repo.json(&["import", CHAIN])["imported"], 1);
    assert_eq!(repo.json(&["verify"])["entries"], 4);
    repo.correct(&repo.found(&["tank"])[0], "The tank holds 250 litres", &[]);
    assert_eq!(repo.json(&["import", CHAIN])["imported"], 0);
}

#[test]
fn a_chain_and_a_store_are_never_mistaken_for_each_other() {
    let repo = Repo::new();
    repo.refuses(&["--file", CHAIN, "remember", "x"], 2, "usage");
    repo.refuses(&["--file", CHAIN, "resume"], 2, "usage");
    assert_has(&repo.run(&["state"]).exits(2).stderr, "--file CHAIN state");
    assert_has(&on_chain(&repo, &["--help"]).exits(0).stdout, "recover");
    assert_has(&on_chain(&repo, &["idx-check", "--help"]).exits(0).stdout, "idx-check");
    on_chain(&repo, &["serve", "--host", "elsewhere"]).exits(2);
}

#[test]
fn a_change_is_evaluated_without_being_written() {
    let repo = Repo::new();
    repo.correct(&repo.remember("Tabs", &[]), "Spaces", &[]);
    let hashes = corrected_chain(&repo);
    let before = (repo.log(), repo.read(CHAIN));

    let status = |what| repo.json(&["fixed-point", "evaluate", what])["status"].clone();
    assert_eq!([status("Both"), status("Tabs"), status(" ")], ["PASS", "FLAGGED", "FLAGGED"]);
    let evaluated = repo.json(&["fixed-point", "--file", CHAIN, "evaluate", " new "]);
    assert_eq!(evaluated["current_state"]["hash"], hashes[2]);
    assert_eq!(evaluated["next_state"]["content"], "new");
    assert_eq!(evaluated["before_hash"], sha256(evaluated["current_state"].to_string()));
    assert_eq!((repo.log(), repo.read(CHAIN)), before);

    assert_eq!(repo.json(&["fixed-point", "verify"])["entries"], 2);
    assert_eq!(reply(&repo, &["fixed-point", "identity"])["chain_file"], CHAIN);
}

#[test]
fn a_store_has_the_summaries_too() {
    let (repo, id) = Repo::with_port_claim();
    assert_eq!(repo.json(&["operator-summary"])["latest"]["id"], id);
    assert_has(&repo.ok(&["service-status"]), "1 holds");
    repo.write(&repo.segments()[0], repo.log().replace("8080", "8081"));
    assert_eq!(repo.json_exiting(1, &["service-status"])["verify"]["status"], "broken");
    assert_eq!(repo.json_exiting(1, &["fixed-point", "verify"])["status"], "FAIL");
}

#[test]
fn the_self_test_passes_and_leaves_nothing() {
    let repo = Repo::without_git();
    assert_eq!(repo.json(&["test"])["status"], "ok");
    assert_eq!(fs::read_dir(repo.root()).unwrap().count(), 0);
}

/// A server that `holo` runs until this is dropped.
struct Served {
    process: Child,
    address: String,
    /// The path of its front page, without the first slash.
    home: String,
}

impl Served {
    fn start(repo: &Repo, serve: &[&str]) -> Self {
        let mut command = repo.command(&[serve, &["--port", "0", "--json"]].concat());
        let mut process = command.stdout(Stdio::piped()).spawn().expect("a process");
        let announced =
            BufReader::new(process.stdout.take().expect("a pipe")).lines().find_map(Result::ok);
        let announced: Value = serde_json::from_str(&announced.expect("a line")).expect("JSON");
        let url = text(&announced["url"]).trim_start_matches("http://");
        let (address, home) = url.split_once('/').expect("a path");
        Self { process, address: address.into(), home: home.into() }
    }

    /// The status and the body of the answer.
    fn ask(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, String) {
        let Self { address, home, .. } = self;
        let mut stream = TcpStream::connect(address).expect("a connection");
        let request = format!(
            "{method} /{home}{path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\
             Content-Length: {}\r\n{headers}\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).expect("a listener");
        let mut answer = String::new();
        stream.read_to_string(&mut answer).expect("an answer");
        (
            answer[9..12].parse().expect("a status"),
            answer.split_once("\r\n\r\n").expect("a body").1.into(),
        )
    }

    fn get(&self, path: &str) -> (u16, Value) {
        let (status, body) = self.ask("GET", path, "", "");
        (status, serde_json::from_str(&body).expect("JSON"))
    }

    fn idx_check(&self, request: &Value) -> (u16, String) {
        let json = "Content-Type: application/json\r\n";
        let (status, body) = self.ask("POST", "api/idx-check", json, &request.to_string());
        let receipt: Value = serde_json::from_str(&body).expect("JSON");
        assert_eq!(receipt["write_authority"], "NONE");
        (status, text(&receipt["code"]).into())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn a_chain_is_served_as_it_stands_at_each_request() {
    let repo = Repo::without_git();
    corrected_chain(&repo);
    let served = Served::start(&repo, &["--file", CHAIN, "serve"]);
    assert_eq!(served.get("healthz"), (200, json!({"status": "ok", "write_authority": "NONE"})));
    assert_eq!(
        each(&served.get("api/topology").1["nodes"], "kind"),
        ["record", "record", "correction"]
    );
    assert_eq!(served.get("api/snapshot").1["service"]["verify"]["entries"], 3);
    assert_eq!(served.get("none"), (404, json!({"status": "not_found", "path": "/none"})));
    assert_eq!(served.ask("GET", "api/topology", "Origin: null\r\n", "").0, 403);

    write_chain(&repo, &["<b>bold</b>"]);
    for page in ["", "topology"] {
        assert_has(&served.ask("GET", page, "", "").1, "&lt;b&gt;bold");
    }
    repo.write(CHAIN, "{}\n");
    assert_eq!(served.get("api/snapshot").0, 500);
    fs::remove_file(repo.path(CHAIN)).unwrap();
    assert_has(text(&served.get("api/snapshot").1["error"]), "there is no chain");
}

#[test]
fn a_chain_is_served_without_a_token_only_on_request() {
    let repo = Repo::without_git();
    corrected_chain(&repo);
    for (flags, status) in [(&[][..], 403), (&["--no-token"], 200)] {
        let mut served = Served::start(&repo, &[&["--file", CHAIN, "serve"], flags].concat());
        assert_eq!(served.ask("GET", "style.css", "", "").0, 200);
        assert_eq!(served.ask("GET", "", "Origin: null\r\n", "").0, 403);
        served.home.clear();
        for path in ["", "topology", "api/topology", "api/snapshot"] {
            assert_eq!(served.ask("GET", path, "", "").0, status, "{path}");
        }
    }
}

#[test]
fn both_servers_check_an_idx() {
    let repo = Repo::new();
    repo.write(CHAIN, "");
    let idx = format!("IDX:v=1;n=1\nS1=CORE@{}\nACTIVE_HASH=h\n", sha256("kept"));
    let request = |payload| {
        let slots = json!([{"name": "CORE", "payload": payload}]);
        json!({"frozen_idx": idx, "packet": {"version": 1, "active_hash": "h", "slots": slots}})
    };
    for serve in [&["--file", CHAIN, "serve"][..], &["serve"]] {
        let served = Served::start(&repo, serve);
        assert_eq!(served.idx_check(&request(json!("kept"))), (200, "IDX_MATCH".into()));
        assert_eq!(served.idx_check(&request(json!("lost"))), (200, "SLOT_HASH_MISMATCH".into()));
        assert_eq!(served.idx_check(&request(json!(7))), (400, "IDX_PACKET_INVALID".into()));
        assert_eq!(served.idx_check(&json!({"packet": {}})), (400, "IDX_REQUEST_INVALID".into()));
    }
}
