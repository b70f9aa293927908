//! What holo keeps or hands out beside the ledger still opens: fixtures/work-1 and draft-2.

use std::fs;
use std::path::PathBuf;

use crate::support::{Repo, files_under, fixture, text};
#[cfg(unix)]
use crate::support::{assert_has, each};

const CLEARER: &str = "The API listens on port 8080";

fn frozen(name: &str) -> PathBuf {
    fixture("work-1").join(name)
}

fn workspace() -> Repo {
    let repo = Repo::without_git();
    repo.copy_in(&frozen("store"), ".holo");
    repo.write("config.toml", "[server]\nport = 8080\n");
    repo
}

#[test]
fn an_export_imports_whole() {
    let repo = Repo::new();
    repo.pipe(&["import", "-"], fs::read(frozen("export.jsonl")).unwrap()).exits(0);
    // The store's last two entries are those of the killed run, which came after the export.
    let log = fs::read_to_string(&files_under(&frozen("store/log"))[0]).unwrap();
    assert_eq!(repo.log(), log.split_inclusive('\n').take(5).collect::<String>());
    assert_eq!(repo.status("e2b9bdd5"), "erased");
}

#[test]
fn a_draft_applies() {
    let repo = workspace();
    repo.pipe(&["apply", "-"], fs::read(frozen("draft.json")).unwrap()).exits(0);
    let shown = repo.json(&["show", "6554290e"]);
    assert_eq!((text(&shown["text"]), text(&shown["status"])), (CLEARER, "holds"));
}

#[test]
fn a_draft_with_every_kind_of_change_applies() {
    let (repo, sample) = (Repo::without_git(), fixture("draft-2"));
    repo.copy_in(&sample.join("store"), ".holo");
    repo.write("draft.json", fs::read(sample.join("draft.json")).unwrap());
    let reply = repo.json(&["apply", "draft.json"]);
    let applied = reply["applied"].as_array().unwrap();
    let outcomes = applied.iter().map(|reply| {
        let subject = reply.get("proposal").or(reply.pointer("/claims/0")).unwrap_or(reply);
        format!("{} {}", text(&subject["status"]), subject["text"].as_str().unwrap_or("-"))
    });
    assert_eq!(
        outcomes.collect::<Vec<_>>(),
        [
            "unchecked My desk is by the window",
            "unchecked Releases are daily",
            "unchecked Backups are nightly",
            "retracted Staging is shared",
            "unchecked The freeze is over",
            "answered Which region?",
            "applied It is blue",
            "rejected It is small",
            "closed -",
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_conversation_is_read_and_goes_on() {
    let repo = workspace();
    repo.pipe(&["chat", "--model-command=echo Yes"], "Still?").exits(0);
    let turns = &repo.json(&["chat", "--history"])["turns"];
    assert_eq!(each(turns, "question"), ["Which port?", "Still?"]);
    assert_eq!(turns[0]["sources"][0]["status"], "holds");
    assert_has(&repo.ok(&["chat", "--draft", text(&turns[0]["drafts"][0]["id"])]), CLEARER);
}

#[cfg(unix)]
#[test]
fn a_run_that_was_killed_in_place_is_undone_and_resumed() {
    let repo = workspace();
    repo.write("app.sh", "answer=right\n");
    let hang = r#"if [ -e .holo -a -n "$HANG" ]; then sleep 600; fi"#;
    repo.write("check.sh", format!(". ./app.sh\n[ \"$answer\" = right ] || exit 1\n{hang}\n"));
    // The run's directory is named after the workspace's path, so holo has to say which it is.
    repo.ok(&["converge", "--recover"]);
    let agents = fs::read_dir(repo.path(".holo/agent")).unwrap().map(|it| it.unwrap().path());
    let home = agents.max().unwrap();
    fs::remove_dir_all(&home).unwrap();
    repo.copy_in(&frozen("converge"), &home);

    assert_has(&repo.ok(&["converge", "--recover"]), "app.sh was put back");
    assert_eq!(repo.read("app.sh"), "answer=wrong\n");
    repo.ok(&["converge", "Make the answer right", "--verify=sh check.sh", "--resume"]);
    assert_eq!(repo.read("app.sh"), "answer=right\n");
}

#[test]
fn what_a_text_named_is_judged_as_it_was_stored() {
    let repo = Repo::without_git();
    repo.copy_in(&fixture("status/mentioned"), ".holo");
    repo.write("config.toml", "[server]\nport = 8080\n");
    repo.write("Makefile", "lint:\n");
    repo.write(
        "app.py",
        "def start_up(): return os.environ['APP_MODE']\n@app.command()\ndef serve(): pass\n",
    );
    let manifest = "[project]\nrequires-python = '>=3.12'\ndependencies = ['flask>=3.1']\nscripts.shop = 'app:app'\n";
    repo.write("pyproject.toml", manifest);
    let count = |status| repo.listed(&["--status", status]).len();
    assert_eq!([count("holds"), count("anchored"), count("stale")], [2, 3, 0]);
    repo.set_port(9090);
    repo.write("Makefile", "check:\n");
    assert_eq!([count("holds"), count("anchored"), count("stale")], [1, 1, 3]);
}
