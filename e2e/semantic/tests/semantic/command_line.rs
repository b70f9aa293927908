//! Search by meaning through the `holo` command, which `HOLO` names.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::model_folder;

const FREEZE: &str = "Production deploys are frozen on Fridays after noon";
const SHIPPING: &str = "Can I ship a release just before the weekend?";
const OTHERS: [&str; 3] =
    ["Passwords are hashed with Argon2id", "The cart is kept in Redis", "Fonts are self-hosted"];

/// A store that is searched by meaning, with a data directory of its own.
struct Store(TempDir);

impl Store {
    fn with(claims: &[&str]) -> Self {
        let store = Self(TempDir::new().expect("a temporary directory"));
        store.json(&["init"]);
        for claim in claims {
            store.json(&["remember", claim]);
        }
        store.json(&["index", "--semantic", "--model", &model_folder().to_string_lossy()]);
        store
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, args: &[&str], input: &str) -> String {
        let mut holo = Command::new(env::var_os("HOLO").expect("HOLO names the binary under test"));
        holo.args(args)
            .current_dir(&self.0)
            .env_remove("HOLO_STORE")
            .env_remove("CLAUDE_PROJECT_DIR");
        holo.env("HOLO_DATA_DIR", self.path("data")).env("HOLO_CONFIG_DIR", self.path("config"));
        let mut holo =
            holo.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("holo starts");
        holo.stdin
            .take()
            .expect("a pipe")
            .write_all(input.as_bytes())
            .expect("holo reads its input");
        let output = holo.wait_with_output().expect("holo ends");
        assert!(output.status.success(), "{args:?}: {output:?}");
        String::from_utf8(output.stdout).expect("text")
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat(), "")).expect("JSON")
    }

    fn best(&self, query: &str) -> Value {
        self.json(&["search", query])["hits"][0]["text"].clone()
    }

    fn vector_bytes(&self) -> u64 {
        fs::metadata(self.path(".holo/index.vectors")).expect("a file of vectors").len()
    }
}

#[test]
#[ignore = "needs the embedding model: run `cargo xtask e2e semantic`"]
fn a_question_in_other_words_finds_its_claim_while_the_model_is_there() {
    let store = Store::with(&[&[FREEZE], &OTHERS[..]].concat());
    assert_eq!(store.best(SHIPPING), FREEZE);
    assert_eq!(store.best("redis"), OTHERS[1]);
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let search = json!({"name": "search", "arguments": {"query": SHIPPING}});
    let requests = [("initialize", hello), ("tools/call", search)].map(|(method, params)| {
        json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).to_string()
            + "\n"
    });
    assert!(store.run(&["mcp"], &requests.concat()).contains(FREEZE));

    fs::remove_dir_all(store.path("data")).unwrap();
    let reply = store.json(&["search", "frozen"]);
    assert_eq!((&reply["hits"][0]["text"], &reply["semantic"]), (&json!(FREEZE), &json!(false)));
    assert!(reply["warnings"][0].as_str().unwrap().contains("is missing"), "{reply}");
}

#[test]
#[ignore = "needs the embedding model: run `cargo xtask e2e semantic`"]
fn a_synced_claim_gets_its_vector_and_an_erased_one_loses_it() {
    let (ours, theirs) = (Store::with(&OTHERS), Store::with(&[FREEZE]));
    let before = ours.vector_bytes();
    ours.json(&["sync", &theirs.path(".holo").to_string_lossy()]);
    let found = ours.json(&["search", SHIPPING]);
    assert_eq!(found["hits"][0]["text"], FREEZE);
    assert!(ours.vector_bytes() > before);

    ours.json(&["erase", found["hits"][0]["id"].as_str().unwrap(), "--reason", "secret", "--yes"]);
    assert_eq!(ours.vector_bytes(), before);
    assert_ne!(ours.best(SHIPPING), FREEZE);
}

#[test]
#[ignore = "needs the embedding model: run `cargo xtask e2e semantic`"]
fn remember_points_out_a_repetition_or_a_contradiction_in_other_words() {
    let store = Store::with(&["Users are signed out after half an hour of inactivity", FREEZE]);
    let similar = |text| store.json(&["remember", text])["similar"].as_array().unwrap().len();
    assert_eq!(similar("An idle user gets logged off in 45 minutes"), 1);
    assert_eq!(similar(OTHERS[0]), 0);
}

#[test]
#[ignore = "needs the embedding model: run `cargo xtask e2e semantic`"]
fn a_prompt_gets_a_claim_by_its_meaning_and_an_unrelated_one_gets_none() {
    let store = Store::with(&["Users are signed out after half an hour of inactivity", FREEZE]);
    let notice =
        |prompt: &str| store.run(&["hook", "prompt"], &json!({"prompt": prompt}).to_string());
    assert_eq!(notice("thanks, go on") + &notice("Is frozen yoghurt good for you?"), "");
    assert!(notice("People get logged off when idle for 30 minutes").contains("inactivity"));
}
