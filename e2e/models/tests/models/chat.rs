//! `holo chat`. What holo adds to an answer is judged; what the model says is only printed.

use std::fs::{self, File};

use serde_json::Value;
use throwaway_ollama::{Ollama, SMALL, TOOLS};

use crate::support::{Workspace, ollama};

fn ask(workspace: &Workspace, server: &Ollama, model: &str, name: &str, question: &str) -> Value {
    let input = workspace.root().join("../question");
    fs::write(&input, question).expect("a file");
    let mut holo = workspace.holo(&["--json", "chat", "-c", name, "--model", model]);
    holo.args(["--endpoint", server.url(), "--temperature=0", "--max-tokens=100"]);
    let output = holo.stdin(File::open(input).expect("a file")).output().expect("a process");
    let turn: Value = serde_json::from_slice(&output.stdout).expect("JSON");
    let said = ["answer", "steps", "drafts", "unknown_ids", "error"].map(|it| turn[it].to_string());
    println!("{model}: {question}\n  {}", said.join(" "));
    turn
}

#[test]
#[ignore = "needs Ollama"]
fn a_real_answer_comes_with_its_claims_as_they_stand() {
    let (server, workspace) = (ollama(), Workspace::new());
    let set_port = |port| fs::write(workspace.root().join("app.toml"), format!("port = {port}"));
    set_port(8080).unwrap();
    let port =
        workspace.json(0, &["remember", "The API listens on port 8080", "--cite=app.toml#port"]);
    workspace.json(0, &["remember", "Releases go out on Tuesdays"]);
    let head = workspace.json(0, &["health"])["head"].take();

    // The server refuses tools to the first, so holo has to ask again without them.
    for model in [SMALL, TOOLS] {
        for (number, status) in [(8080, "holds"), (9090, "stale")] {
            set_port(number).unwrap();
            let name = format!("{model}-{status}");
            let turn = ask(&workspace, &server, model, &name, "Which port does the API listen on?");
            let source = &turn["sources"][0];
            assert_eq!((&source["id"], source["status"].as_str()), (&port["id"], Some(status)));
            let kept = workspace.json(0, &["chat", "--history", "-c", &name]);
            assert_eq!(kept["turns"][0]["answer"], turn["answer"]);
        }
    }
    ask(&workspace, &server, SMALL, "absent", "Which database do we use?");
    ask(&workspace, &server, TOOLS, "draft", "Draft a note that the office closes at six.");
    assert_eq!(workspace.json(0, &["health"])["head"], head);
}
