//! `holo observe`. What the model says is printed, not judged.

use throwaway_ollama::TINY;

use crate::support::{Workspace, ollama};

#[test]
#[ignore = "needs Ollama"]
fn a_real_reply_is_bound_and_outlives_a_failure() {
    let (server, workspace) = (ollama(), Workspace::new());
    workspace.json(0, &["remember", "The API listens on port 8080"]);
    let observe = ["observe", "--endpoint", server.url(), "--model", TINY, "--model=nope"];
    let ask = ["--ask=Which port does the API listen on? Answer in one sentence.", "--out=seen"];
    let report =
        workspace.json(3, &[&observe[..], &ask, &["--temperature=0", "--max-tokens=120"]].concat());
    println!("{report:#}");

    let (real, missing) = (&report["observations"][0], &report["observations"][1]);
    assert_eq!(missing["error"]["code"], "unknown_model");
    assert_eq!(real["receipt"]["body"]["packet_digest"], report["packet_digest"]);
    let verified = workspace.json(0, &["receipt", "verify", real["file"].as_str().unwrap()]);
    assert_eq!(verified["id"], real["receipt"]["id"]);
}
