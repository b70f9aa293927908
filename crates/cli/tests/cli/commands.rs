//! Claims that a command checks. The ledger alone can never make one run.

use serde_json::json;

use crate::support::{Repo, Run, each};

/// Leaves a trace outside the workspace, so that running it changes nothing that it watches.
const TRACED: &str = "git config --file ../trace it.ran yes";
const IS_READY: &str = "git grep --untracked --quiet ready";

fn recheck(repo: &Repo) -> String {
    each(&repo.json(&["recheck"])["claims"], "status").join(" ")
}

#[test]
fn a_command_runs_only_once_allowed_and_only_from_recheck() {
    let repo = Repo::new();
    let id = repo.remember("It passes", &["--check", TRACED]);
    repo.ok(&["allow", "git config --file ../trace it.ran no"]);
    assert_eq!(repo.json(&["recheck"])["not_allowed"], json!([TRACED]));

    repo.ok(&["allow", TRACED]);
    for reader in ["resume", "list", "check", "review", "health", "doctor"] {
        repo.ok(&[reader]);
    }
    assert_eq!(repo.status(&id), "unknown");
    assert!(!repo.path("../trace").exists());

    assert_eq!(recheck(&repo), "holds");
    assert!(repo.path("../trace").exists());
    repo.ok(&["allow", "--remove", TRACED]);
    assert_eq!(repo.json(&["recheck"])["ran"], json!([]));
}

#[test]
fn permission_and_results_stay_in_their_workspace() {
    let repo = Repo::new();
    repo.remember("Git runs", &["--check", "git --version"]);
    repo.ok(&["allow", "git --version"]);
    repo.ok(&["recheck", "--record"]);
    assert_eq!(repo.json(&["replay"])["entries"][1]["verdict"], "holds");

    let other = Repo::without_store();
    let (store, config) = (repo.store(), repo.home().join("holo"));
    let mut command = other.command(&["recheck", "--json"]);
    command.env("HOLO_STORE", store).env("HOLO_CONFIG_DIR", config);
    let reply = Run::of(&mut command, b"").json();
    assert_eq!(each(&reply["claims"], "status"), ["unknown"]);
    assert_eq!(reply["ran"], json!([]));
}

#[test]
fn a_result_counts_only_while_what_it_watches_is_unchanged() {
    let repo = Repo::new();
    repo.write("src/state.txt", "ready\n");
    let whole = repo.remember("It is ready", &["--check", IS_READY]);
    let narrow = repo.remember("The source is ready", &["--check", IS_READY, "--watch", "src/**"]);
    repo.ok(&["allow", IS_READY]);
    assert_eq!(recheck(&repo), "holds holds");

    repo.write("README.md", "words\n");
    assert_eq!([repo.status(&whole), repo.status(&narrow)], ["unknown", "holds"]);
    repo.write("src/state.txt", "later\n");
    assert_eq!(repo.status(&narrow), "unknown");
    assert_eq!(recheck(&repo), "stale stale");
}
