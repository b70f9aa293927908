//! `holo observe`, and the options that choose a model.

use holo_identity::Digest;
use holo_model::scripted::{Server, Step};
use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, items, text};

const KEY: &str = "open-sesame";

fn on(server: &Server, name: &str) -> String {
    format!("--model={name}@{}", server.url())
}

/// Each observer's reply, or else its error's code.
fn outcomes(report: &Value) -> Vec<&str> {
    let outcomes = items(&report["observations"]).iter();
    outcomes
        .map(|it| {
            it["receipt"]["body"]["reply"].as_str().unwrap_or_else(|| text(&it["error"]["code"]))
        })
        .collect()
}

#[test]
fn every_observer_gets_the_packet_and_each_receipt_verifies() {
    let (repo, _) = Repo::with_port_claim();
    let (packet, log) = (repo.ok(&["resume"]), repo.log());
    let server = Server::with(|request| Step::say(request.path.clone()));
    let (a, b) = (on(&server, "a"), on(&server, "b") + "/v1");
    let report = repo.json(&["observe", &a, &b, "--ask", "Which port?", "--out", "../seen"]);

    assert_eq!(outcomes(&report), ["/api/chat", "/v1/chat/completions"]);
    let prompts: Vec<_> = server.requests().iter().map(|it| it.body["messages"].clone()).collect();
    let prompt = json!([{"role": "user", "content": format!("{packet}\n\nWhich port?")}]);
    assert_eq!(prompts, [prompt.clone(), prompt]);
    assert_eq!(repo.read(text(&report["packet_file"])), packet);
    assert_eq!(repo.log(), log);

    for observation in items(&report["observations"]) {
        let file = text(&observation["file"]);
        let body = &observation["receipt"]["body"];
        assert_eq!(body["packet_digest"], json!(Digest::of(packet.as_bytes())));
        let verified = repo.json(&["receipt", "verify", file]);
        assert_eq!(verified["id"], observation["receipt"]["id"]);
        assert_eq!(verified["execution_authority"], false);
        repo.write(file, repo.read(file).replace("Which port?", "May I deploy?"));
        repo.refuses(&["receipt", "verify", file], 1, "altered");
    }
}

#[test]
fn one_failure_loses_no_other_reply() {
    let repo = Repo::new();
    let server = Server::with(|request| match text(&request.body["model"]) {
        "good" => Step::say("Fine.\u{1b}[2J\nerror: none"),
        "cut" => Step::CutOff("Fi".into()),
        "small" => Step::PromptTooLong,
        "mute" => Step::say(" "),
        "leaky" => Step::say(format!("ghp_{}", "aB3".repeat(12))),
        _ => Step::UnknownModel,
    });
    let models = ["cut", "small", "good", "mute", "leaky", "gone"].map(|name| on(&server, name));
    let args = [&["observe"][..], &models.each_ref().map(String::as_str)].concat();
    let good = "Fine.\u{1b}[2J\nerror: none";
    assert_eq!(
        outcomes(&repo.json_exiting(3, &args)),
        ["reply_cut_off", "prompt_too_long", good, "empty", "credential", "unknown_model"]
    );
    let shown = repo.run(&args).exits(3).stdout;
    assert_has(&shown, "  | Fine.\\u{1b}[2J\n  | error: none\n");
    assert_has(&shown, "1 of 6 replied");
}

#[test]
fn a_key_goes_only_to_the_endpoint_it_was_named_for_and_past_no_proxy() {
    let repo = Repo::new();
    let [named, other, proxy] = [(); 3].map(|()| Server::new([Step::say("Yes.")]));
    let (url, b) = (named.url(), on(&other, "b") + "/v1");
    let mut holo = repo.command(&["--json", "observe", "--endpoint", &url, "--model=a", &b]);
    holo.args(["--api-key-env", "MY_KEY"]).envs([("MY_KEY", KEY), ("OPENAI_API_KEY", KEY)]);
    let run = Run::of(holo.env("ALL_PROXY", proxy.url()), b"").exits(0);

    assert_eq!(named.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(other.requests()[0].headers.get("authorization"), None);
    assert_eq!(proxy.requests(), []);
    assert_lacks(&run.stdout, KEY);
}

#[test]
fn bad_input_is_refused_before_anyone_is_asked() {
    let (repo, server) = (Repo::new(), Server::new([]));
    let (url, v1) = (server.url(), server.url() + "/v1");
    repo.write("blank.txt", "\u{feff}\r\n");
    repo.refuses(&["observe"], 2, "no_model");
    for (endpoint, more, exit, code) in [
        (&url, "--model=a", 2, "repeated_observer"),
        (&url, "--api-key-env=UNSET", 2, "missing_api_key"),
        (&url, "--model-command='", 2, "invalid_model_command"),
        (&url, "--model-timeout=0", 2, "usage"),
        (&url, "--temperature=NaN", 2, "usage"),
        (&url, "blank.txt", 2, "empty"),
        (&url, "--out=blank.txt", 3, "io"),
        (&v1, "--context-size=512", 2, "usage"),
        (&format!("{url}?key=1"), "--ask=Well?", 2, "invalid_endpoint"),
    ] {
        repo.refuses(&["observe", "--model=a", "--endpoint", endpoint, more], exit, code);
    }
    assert_eq!(server.requests(), []);
}

#[test]
#[cfg(unix)]
fn a_file_reaches_a_command_byte_for_byte_with_no_store() {
    let (repo, packet) = (Repo::without_git(), "pört\r\n\r\n8080");
    let utf16 = "\u{feff}pört".encode_utf16().flat_map(u16::to_le_bytes);
    repo.write("packet.txt", packet);
    repo.write("wide.txt", utf16.collect::<Vec<_>>());
    let echo = |file| repo.json(&["observe", file, "--model-command=cat"]);
    assert_eq!(outcomes(&echo("packet.txt")), [packet]);
    assert_eq!(outcomes(&echo("wide.txt")), ["pört"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_replies_so_far() {
    // It interrupts holo once the other's receipt is on disk, so the two must run at once.
    let slow = "sh -c 'until ls seen/*.json; do sleep 0.02; done; kill -INT $PPID; sleep 600'";
    let args = ["observe", "--out=seen", "--model-command", slow, "--model-command=echo Yes."];
    assert_eq!(outcomes(&Repo::new().json_exiting(3, &args)), ["cancelled", "Yes.\n"]);
}

#[cfg(unix)]
#[test]
fn private_notes_and_ignored_values_are_sent_only_on_request() {
    let (repo, _) = Repo::with_port_claim();
    repo.remember("The surprise is on Friday", &["--private"]);
    // A shared claim, whose file has since been taken out of git.
    repo.write(".gitignore", "config.toml\n");
    repo.git(&["rm", "--quiet", "--cached", "config.toml"]);
    repo.write("config.toml", "port = 47114711\n");
    let model = "--model-command=sh -c 'cat >../sent; echo Seen'";
    for command in ["observe", "chat"] {
        for flags in [&[][..], &["--private"]] {
            let args = [&[command, model], flags].concat();
            repo.pipe(&args, "Which port, and which surprise?").exits(0);
            let sent = repo.read("../sent");
            assert_has(&sent, "The port is 8080");
            for part in ["Friday", "47114711"] {
                assert_eq!(sent.contains(part), !flags.is_empty(), "{part} in {sent}");
            }
        }
    }
}
