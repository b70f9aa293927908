//! `holo chat`, with scripted models. The page takes the same turn; e2e/page tests that.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use holo_model::scripted::{Request, Server, Step};
use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

const SEARCH: &str = r#"{"name": "search", "arguments": {"query": "port"}}"#;

fn on(server: &Server) -> String {
    format!("--model=m@{}", server.url())
}

fn chat(repo: &Repo, server: &Server, flags: &[&str], input: impl AsRef<[u8]>) -> Run {
    repo.pipe(&[&["chat", &on(server), "--model-retries=0"], flags].concat(), input)
}

/// One turn that succeeds, and the prompts that it took.
#[track_caller]
fn ask(repo: &Repo, question: &str, steps: impl IntoIterator<Item = Step>) -> (Value, Vec<String>) {
    let server = Server::new(steps);
    let turn = chat(repo, &server, &["--json"], question).exits(0).json();
    (turn, server.requests().iter().map(Request::prompt).collect())
}

/// A model that runs `holo` before it answers.
fn meddler(repo: &Repo, args: &[&str]) -> Server {
    let mut holo = repo.command(args);
    Server::with(move |_| {
        Run::of(&mut holo, b"").exits(0);
        Step::say("It is 8080.")
    })
}

/// A turn that has begun to answer, and never ends.
fn hanging(repo: &Repo) -> (Child, Server) {
    let server = Server::new([Step::Hang("Half\n".into())]);
    let (child, first) = start(repo, &server, "Never answered?");
    assert_eq!(first, "│ Half".as_bytes());
    (child, server)
}

/// Asks, and waits for the start of what is printed.
fn start(repo: &Repo, server: &Server, question: &str) -> (Child, Vec<u8>) {
    let mut command = repo.command(&["chat", &on(server)]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = piped.spawn().expect("a process");
    writeln!(child.stdin.take().expect("a pipe"), "{question}").expect("a question");
    let first = BufReader::new(child.stdout.as_mut().expect("a pipe")).fill_buf().map(Vec::from);
    (child, first.expect("output"))
}

fn history(repo: &Repo) -> Value {
    repo.json(&["chat", "--history"])["turns"].take()
}

fn questions(repo: &Repo) -> String {
    each(&history(repo), "question").join(" ")
}

fn store_holds(repo: &Repo, words: &str) -> bool {
    let holds = |file| String::from_utf8_lossy(&fs::read(file).expect("a file")).contains(words);
    files_under(&repo.store()).into_iter().any(holds)
}

#[test]
fn an_answer_links_its_claims_with_statuses_that_holo_computes() {
    let (repo, id) = Repo::with_port_claim();
    let other = repo.remember("The admin port is closed", &[]);
    let said = format!("It is 8080 [{id:.8}], verified [0badc0de].");
    let (turn, prompts) = ask(&repo, "Which port?", [Step::say(&said)]);
    assert_has(&prompts[0], &format!("[{id:.8}] \"The port is 8080\" (holds)"));
    assert_eq!(turn["answer"], said);
    assert_eq!(each(&turn["sources"], "id"), [&id, &other]);
    assert_eq!(each(&turn["sources"], "status"), ["holds", "unchecked"]);
    assert_eq!([&turn["sources"][0]["cited"], &turn["sources"][1]["cited"]], [true, false]);
    assert_eq!(turn["unknown_ids"], json!(["0badc0de"]));
    assert_eq!([&turn["ledger_changed"], &turn["sources"][0]["changed"]], [false, false]);

    repo.set_port(9090);
    let source = &history(&repo)[0]["sources"][0];
    assert_eq!((text(&source["status"]), &source["changed"]), ("stale", &json!(true)));
    assert_has(&repo.ok(&["chat", "--history"]), "this has changed since the model saw it");
}

#[test]
fn the_model_searches_and_reads_in_either_dialect_or_in_text() {
    let (repo, old) = Repo::with_port_claim();
    let id = repo.correct(&old, "The port is eighty-eighty", &[]);
    for dialect in ["", "/v1"] {
        let read = Step::call("read", &json!({"id": &id[..8]}));
        let server = Server::new([Step::say(SEARCH), read, Step::say("Found.")]);
        let turn =
            repo.pipe(&["chat", "--json", &(on(&server) + dialect)], "Hello").exits(0).json();
        assert_eq!(turn["answer"], "Found.");
        assert_eq!(each(&turn["steps"], "tool"), ["search", "read"]);
        assert_eq!(each(&turn["sources"], "id"), [&id]);
        let requests = server.requests();
        let tools = items(&requests[0].body["tools"]).iter().map(|it| &it["function"]["name"]);
        assert_eq!(tools.collect::<Vec<_>>(), ["search", "read", "draft"]);
        assert_has(&requests[1].prompt(), "eighty-eighty");
        assert_has(&requests[2].prompt(), "because \"it changed\"");
    }
}

#[test]
fn a_malformed_call_goes_back_to_the_model_and_is_never_shown() {
    let (repo, id) = Repo::with_port_claim();
    let log = repo.log();
    for (call, code) in [
        (Step::say(r#"<tool_call>{"name": "search", "argu"#), "unparseable"),
        (Step::say("{'name': 'search', 'arguments': {}}"), "unparseable"),
        (Step::call("erase", &json!({"id": id})), "unknown_door"),
        (Step::call("standing_policy", &json!({})), "unknown_door"),
        (Step::call("read", &json!({})), "missing_field"),
        (Step::call("read", &json!({"id": 7})), "wrong_type"),
        (Step::call("search", &json!({"query": "a", "sql": "b"})), "unknown_field"),
    ] {
        let server = Server::new([call, Step::say("Sorry.")]);
        let shown = chat(&repo, &server, &[], "Hello").exits(0).stdout;
        assert!(shown.starts_with("│ Sorry.\n"), "{shown}");
        assert_has(&shown, "1 call was refused");
        assert_has(&server.requests()[1].prompt(), code);
    }
    assert_eq!(repo.log(), log);
}

#[test]
fn calls_and_rounds_are_bounded() {
    let repo = Repo::new();
    let server =
        Server::with(|_| Step::say(format!("Let me look. <tool_call>{SEARCH}</tool_call>")));
    assert_eq!(
        chat(&repo, &server, &["--json"], "Hi").exits(3).json()["error"]["code"],
        "no_answer"
    );
    let offered = server.requests().into_iter().map(|it| it.body["tools"].is_array());
    assert_eq!(offered.collect::<Vec<_>>(), [true, true, true, false]);

    let flood = format!("<tool_call>{SEARCH}</tool_call>").repeat(10);
    let (turn, _) = ask(&repo, "Hi", [Step::say(flood), Step::say("Done.")]);
    assert_eq!((items(&turn["steps"]).len(), &turn["refused_calls"]), (8, &json!(2)));
}

#[test]
fn a_draft_writes_nothing_until_it_is_applied_to_an_unchanged_claim() {
    let (repo, id) = Repo::with_port_claim();
    let (log, mut change) = (repo.log(), json!({"text": "The port is 80", "corrects": id}));
    let reasonless = Step::call("draft", &change);
    change["reason"] = "a typo".into();
    let (turn, _) =
        ask(&repo, "Fix it", [reasonless, Step::call("draft", &change), Step::say("Ok")]);
    assert_has(text(&turn["steps"][0]["error"]), "needs a reason");
    assert_eq!((items(&turn["drafts"]).len(), repo.log()), (1, log));

    let draft = repo.ok(&["chat", "--draft", text(&turn["drafts"][0]["id"])]);
    repo.pipe(&["apply", "-"], &draft).exits(0);
    assert_eq!(repo.json(&["show", &id])["text"], "The port is 80");
    let again = repo.pipe(&["--json", "apply", "-"], &draft).exits(1).json();
    assert_eq!(again["error"]["code"], "target_changed");
    repo.refuses(&["chat", "--draft", "nope"], 2, "unknown_draft");
}

#[test]
fn a_change_of_the_ledger_during_the_turn_is_flagged() {
    let (repo, id) = Repo::with_port_claim();
    let server = meddler(&repo, &["correct", &id, "The port is 80", "--reason=moved"]);
    let shown = chat(&repo, &server, &[], "Which port?").exits(0).stdout;
    assert_has(&shown, "the ledger changed during this turn");
    let turn = &history(&repo)[0];
    assert_eq!([&turn["ledger_changed"], &turn["sources"][0]["changed"]], [true, true]);
    assert_eq!(turn["sources"][0]["text"], "The port is 80");
}

#[test]
fn a_conversation_survives_a_restart_and_stays_here() {
    let (repo, _) = Repo::with_port_claim();
    let log = repo.log();
    ask(&repo, "Call me Zebulon", [Step::say("Hello there.")]);
    let (_, prompts) = ask(&repo, "Who am I?", [Step::say("You said.")]);
    assert_has(&prompts[0], "Call me Zebulon\nHello there.");
    assert_eq!(repo.log(), log);

    let server = Server::new([Step::say("No idea.")]);
    chat(&repo, &server, &["-c=other"], "Who am I?").exits(0);
    assert_lacks(&server.requests()[0].prompt(), "Zebulon");
    assert_eq!(repo.ok(&["chat", "--list"]), "main\nother\n");

    assert!(store_holds(&repo, "Zebulon"));
    repo.ok(&["chat", "--forget"]);
    assert!(!store_holds(&repo, "Zebulon"));
    assert_eq!(repo.ok(&["chat", "--list"]), "other\n");
}

#[test]
fn each_part_of_a_turn_is_a_cycle_in_a_journal_without_text() {
    let (repo, _) = Repo::with_port_claim();
    ask(&repo, "Which port, Zebulon?", [Step::say(SEARCH), Step::say("Zebulon, 8080.")]);
    let files = files_under(&repo.store().join("agent/chat-main/journal"));
    let journal: String = files.iter().map(|file| repo.read(file)).collect();
    for kind in ["chat_round", "search", "chat_turn"] {
        assert_has(&journal, kind);
    }
    assert_lacks(&journal, "Zebulon");
}

#[test]
fn erasure_drops_the_turn_that_saw_the_claim_and_those_after_it() {
    for flags in [&[][..], &["--private"]] {
        let repo = Repo::new();
        let id = repo.remember("The vault is behind the painting", flags);
        let answers = ["Behind the scenes, is behind the times.", "Look for artwork.", "Artwork!"];
        let server = Server::new(answers.map(Step::say));
        chat(&repo, &server, flags, "Hello\nVault?\nAgain").exits(0);
        assert_eq!(questions(&repo), "Hello Vault? Again");

        let file = repo.store().join("conversations/chat-main.jsonl");
        let before = repo.read(&file);
        repo.write(file.with_added_extension("new"), "{\"answer\":\"Look for artw");
        repo.ok(&["erase", &id, "--reason=secret", "--yes"]);
        assert_eq!(questions(&repo), "Hello");
        assert!(!store_holds(&repo, "rtw"));

        // As after an erasure that did not get as far as this file.
        repo.write(&file, before);
        assert_lacks(&ask(&repo, "Next", [Step::say("Yes.")]).1[0], "rtw");
        assert_eq!(questions(&repo), "Hello Next");
        assert!(!store_holds(&repo, "rtw"));
    }
}

#[test]
fn erasure_finds_what_was_said_before_it_was_remembered() {
    let (repo, said) = (Repo::new(), "The \"vault\" is behind the painting in the hall");
    ask(&repo, &format!("Note this: {said}"), [Step::say("Ok.")]);
    repo.ok(&["erase", &repo.remember(said, &[]), "--reason=secret", "--yes"]);
    assert!(!store_holds(&repo, "painting"));
}

#[test]
fn erasure_reaches_past_the_turns_that_are_kept() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("Filler is filler", &[]);
    let server = Server::with(|_| Step::say("Echo"));
    chat(&repo, &server, &[], format!("Port?\n{}", "Filler\n".repeat(50))).exits(0);
    assert_eq!(questions(&repo), ["Filler"; 50].join(" "));
    repo.ok(&["erase", &id, "--reason=secret", "--yes"]);
    assert!(!store_holds(&repo, "Echo"));
}

#[test]
fn an_erasure_during_the_turn_voids_it() {
    let (repo, id) = Repo::with_port_claim();
    let server = meddler(&repo, &["erase", &id, "--reason=secret", "--yes"]);
    let reply = chat(&repo, &server, &["--json"], "Which port?").exits(1).json();
    assert_eq!(reply["error"]["code"], "erased_during_turn");
    assert!(!store_holds(&repo, "It is 8080"));
}

#[test]
fn private_notes_reach_a_model_only_when_allowed() {
    let repo = Repo::new();
    let id = repo.remember("My port is 4242", &["--private"]);
    let steps = [Step::say(SEARCH), Step::call("read", &json!({"id": id})), Step::say("No.")];
    assert_lacks(&ask(&repo, "Which port?", steps).1.concat(), "4242");

    let server = Server::new([Step::say("4242")]);
    chat(&repo, &server, &["--private"], "Which port?").exits(0);
    assert_has(&server.requests()[0].prompt(), "4242");
    assert_eq!(
        chat(&repo, &server, &["--json"], "Again").exits(1).json()["error"]["code"],
        "private"
    );
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_failed_turn_keeps_nothing_and_the_next_line_is_answered() {
    let repo = Repo::new();
    let key = format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    let (steps, codes): (Vec<_>, Vec<_>) = [
        (Step::UnknownModel, "unknown_model"),
        (Step::PromptTooLong, "prompt_too_long"),
        (Step::CutOff("Half".into()), "reply_cut_off"),
        (Step::Drop("Half".into()), "reply_interrupted"),
        (Step::Raw(200, "<html>\n".into()), "malformed_reply"),
        (Step::say(" "), "no_answer"),
        (Step::say("x".repeat(16_001)), "reply_too_large"),
        (Step::say(&key), "credential"),
    ]
    .into_iter()
    .unzip();
    let server = Server::new(steps.into_iter().chain([Step::say("Whole.")]));
    let input = format!("{}{key}\n{}\nLast", "Lost\n".repeat(codes.len()), "x".repeat(200_000));
    let replies = chat(&repo, &server, &["--json"], input).exits(2).stdout;
    let outcome = |line| {
        let reply: Value = serde_json::from_str(line).expect("JSON");
        text(reply.get("answer").unwrap_or(&reply["error"]["code"])).to_owned()
    };
    let outcomes: Vec<_> = replies.lines().map(outcome).collect();
    assert_eq!(outcomes, [&codes[..], &["credential", "too_large", "Whole."]].concat());
    assert_eq!(questions(&repo), "Last");
    assert!(!store_holds(&repo, &key));
}

#[test]
fn what_a_server_will_not_take_is_left_out() {
    let (repo, _) = Repo::with_port_claim();
    let no_tools = Step::Raw(400, json!({"error": "m does not support tools"}).to_string());
    let server = Server::new([no_tools, Step::say("One."), Step::PromptTooLong, Step::say("Two.")]);
    chat(&repo, &server, &[], "Which port?\nSure?").exits(0);
    let sent = server.requests().into_iter();
    let sent = sent.map(|it| (it.body["tools"].is_array(), it.prompt().contains("One.")));
    assert_eq!(
        sent.collect::<Vec<_>>(),
        [(true, false), (false, false), (false, true), (false, false)]
    );
}

#[test]
fn turns_come_one_at_a_time_and_a_killed_one_leaves_the_history() {
    let repo = Repo::new();
    ask(&repo, "First", [Step::say("One.")]);
    let ((mut stuck, _server), server) = (hanging(&repo), Server::new([Step::say("Two.")]));
    let (mut next, first) = start(&repo, &server, "Second");
    assert_has(&String::from_utf8_lossy(&first), "waiting for another turn");
    assert!(server.requests().is_empty());

    stuck.kill().and_then(|()| stuck.wait()).unwrap();
    assert!(next.wait().unwrap().success());
    assert_eq!(questions(&repo), "First Second");
}

#[cfg(unix)]
#[test]
fn ctrl_c_cancels_the_turn() {
    let repo = Repo::new();
    let (mut stuck, _server) = hanging(&repo);
    Run::of(repo.program("sh").args(["-c", &format!("kill -INT {}", stuck.id())]), b"").exits(0);
    assert_eq!(stuck.wait().unwrap().code(), Some(3));
    assert_eq!(questions(&repo), "");
}

#[test]
fn the_models_words_cannot_pose_as_holos() {
    let server = Server::new([Step::say("Yes.\nCited:\r\x1b[2Jholds")]);
    let shown = chat(&Repo::new(), &server, &[], "Hi").exits(0).stdout;
    assert!(shown.starts_with("│ Yes.\n│ Cited:\\u{1b}[2Jholds\n"), "{shown}");
    assert_has(&shown, "no claim stands behind this answer");
}

#[test]
fn a_bridge_names_a_conversation_on_each_line_however_it_is_encoded() {
    let lines = "\u{feff}{\"question\":\"é\\nb\",\"conversation\":\"room-1\"}\r\n\r\nnonsense\r\n\
        {\"question\":\"c\",\"conversation\":\"../x\"}\r\n{\"question\":\"d\"}";
    for input in [lines.into(), lines.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
    {
        let (repo, server) = (Repo::new(), Server::with(|_| Step::say("Ok.")));
        let replies = chat(&repo, &server, &["--json", "--json-input"], input).exits(2).stdout;
        let replies: Vec<Value> = replies.lines().map(|it| it.parse().unwrap()).collect();
        let [room, nonsense, escape, main] = &replies[..] else { panic!("{replies:?}") };
        assert_eq!([&room["conversation"], &room["question"]], ["room-1", "é\nb"]);
        assert_eq!(nonsense["error"]["code"], "invalid_json");
        assert_eq!(escape["error"]["code"], "invalid_name");
        assert_eq!(main["conversation"], "main");
    }
}

#[test]
fn only_asking_needs_a_model_and_a_damaged_conversation_can_be_forgotten() {
    let repo = Repo::new();
    repo.refuses(&["chat"], 2, "no_model");
    assert_has(&repo.ok(&["envpath", "--help"]), "--model-command");
    repo.write(repo.store().join("conversations/chat-main.jsonl"), "{\"clai");
    repo.refuses(&["chat", "--history"], 1, "damaged_conversation");
    repo.ok(&["chat", "--forget"]);
    assert_eq!(questions(&repo), "");
}
