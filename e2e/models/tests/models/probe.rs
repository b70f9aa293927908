//! `holo probe run`, on a real embedder and a real generator.

use std::fs;

use throwaway_ollama::{EMBEDDER, TINY};

use crate::support::{Workspace, ollama};

const RUN: [&str; 4] = ["probe", "run", "--inputs=inputs.txt", "--timeout=5m"];

fn with_inputs() -> Workspace {
    let workspace = Workspace::new();
    let inputs = "Why are the integration tests so slow?\nWhere are uploaded images stored?\n";
    fs::write(workspace.root().join("inputs.txt"), inputs).expect("a written file");
    workspace
}

#[test]
#[ignore = "needs Ollama"]
fn an_uncased_embedder_ignores_case_and_notices_typos_through_both_apis() {
    let (server, workspace) = (ollama(), with_inputs());
    for endpoint in [server.url().to_owned(), format!("{}/v1", server.url())] {
        let model = ["--model", EMBEDDER, "--endpoint", &endpoint, "--threshold=0.99"];
        let results = &workspace.json(0, &[&RUN[..], &model].concat())["results"];
        assert_eq!(results["case_flip"]["in_group"], true);
        assert_eq!(results["char_typo_5pct"]["in_group"], false);
    }
}

#[test]
#[ignore = "needs Ollama"]
fn a_generator_that_samples_is_found_to_be_noisy() {
    let (server, workspace) = (ollama(), with_inputs());
    let model = ["--model", TINY, "--embed-with", EMBEDDER, "--endpoint", server.url()];
    let brief = ["--temperature=1.5", "--max-tokens=8", "--repeats=1", "--transforms=case_flip"];
    let report = workspace.json(0, &[&RUN[..], &model, &brief].concat());
    assert_eq!(report["deterministic"], false);
    assert_eq!(report["results"]["case_flip"]["n_effective"], 2);
}
