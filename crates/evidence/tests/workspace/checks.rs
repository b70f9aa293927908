//! Command checks: who may run one, and how long its result counts.

use holo_evidence::{Request, Workspace};
use holo_receipts::Citation;

use crate::repo::{Repo, settle, spell};

fn request(command: &str, watch: &[&str]) -> Request {
    Request::Check { command: command.into(), watch: watch.iter().map(|&g| g.into()).collect() }
}

/// Captures, allows and runs a check.
fn run(repo: &Repo, command: &str, watch: &[&str]) -> (Citation, String) {
    let citation = repo.capture(&request(command, watch));
    repo.workspace.allow(command).unwrap();
    let finding = spell(&repo.workspace.run_check(&citation).unwrap());
    (citation, finding)
}

fn outdated(repo: &Repo, citation: &Citation) -> bool {
    repo.look(citation).starts_with("unavailable: files changed since")
}

#[test]
fn only_the_allowed_command_runs_and_only_when_asked() {
    let repo = Repo::new(&[(".gitignore", "ran\n")]);
    let citation = repo.capture(&request("touch ran", &[]));
    let refused = |workspace: &Workspace| workspace.run_check(&citation).unwrap_err().code();
    assert!(repo.look(&citation).contains("`holo allow 'touch ran'`"));
    repo.workspace.allow("touch ran too").unwrap();
    assert_eq!(refused(&repo.workspace), "command_not_allowed");

    assert!(repo.workspace.allow("touch  'ran'").unwrap());
    assert!(!repo.workspace.allow("touch ran").unwrap());
    assert_eq!(repo.workspace.allowed().unwrap(), ["touch ran", "touch ran too"]);
    let elsewhere = Workspace::at(repo.outer.path()).unwrap();
    assert_eq!(
        refused(&elsewhere.with_config(repo.outer.path().join("config"))),
        "command_not_allowed"
    );
    assert!(repo.look(&citation).ends_with("has not run here; run `holo recheck`"));
    assert!(!repo.root.join("ran").exists());

    repo.workspace.run_check(&citation).unwrap();
    assert!(repo.root.join("ran").exists());
    assert_eq!(repo.look(&citation), "same");
    assert!(repo.workspace.disallow("touch ran").unwrap());
    assert!(repo.look(&citation).contains("not allowed"));
    assert_eq!(refused(&repo.workspace), "command_not_allowed");
}

#[test]
fn no_shell_reads_the_command() {
    let repo = Repo::new(&[("$HOME", "")]);
    assert_eq!(run(&repo, "test -f $HOME", &[]).1, "same");
    assert_eq!(run(&repo, "sh -c 'true && echo no; exit 2'", &[]).1, "exit 0 => exit 2: no");
    assert!(run(&repo, "./missing", &[]).1.starts_with("unavailable: `./missing` could not start"));
    for command in ["", "true && true", "echo 'open"] {
        assert_eq!(repo.refusal(&request(command, &[])), "invalid_citation");
    }
}

#[test]
fn a_result_counts_while_the_files_are_as_they_were() {
    let repo = Repo::new(&[("a", "1"), ("forced.log", "1")]);
    repo.write(".gitignore", "*.log\n");
    settle();
    let (citation, _) = run(&repo, "true", &[]);
    repo.write("ignored.log", "1");
    repo.commit_all();
    assert_eq!(repo.look(&citation), "same");
    for path in ["a", "forced.log"] {
        repo.write(path, "2");
        assert!(outdated(&repo, &citation), "{path}");
        repo.write(path, "1");
        assert_eq!(repo.look(&citation), "same");
    }
    repo.write("new", "");
    assert!(outdated(&repo, &citation));
}

#[test]
fn watching_narrows_the_files() {
    let repo = Repo::new(&[("src/a.rs", ""), ("b.md", ""), (".gitignore", ".env\n"), (".env", "")]);
    for (glob, edited) in [("*.rs", "src/deep/b.rs"), ("src", "src/a.rs"), (".env", ".env")] {
        let (citation, _) = run(&repo, "true", &[glob]);
        repo.write("b.md", glob);
        assert_eq!(repo.look(&citation), "same");
        repo.write(edited, "edited");
        assert!(outdated(&repo, &citation), "{glob}");
    }
    assert_eq!(repo.refusal(&request("true", &["*.py"])), "invalid_citation");
    assert_eq!(repo.refusal(&request("true", &["[a"])), "invalid_citation");
    assert_eq!(repo.refusal(&request("true", &["../*"])), "outside_workspace");

    let below = Workspace::discover(&repo.root.join("src")).unwrap();
    let citation = below.capture(&request("true", &["*.rs", "../b.md"])).unwrap();
    assert!(matches!(citation, Citation::Check { watch, .. } if watch == ["src/*.rs", "b.md"]));
}

#[test]
fn a_pass_does_not_count_if_the_files_changed_under_it() {
    let repo = Repo::new(&[("a", "1")]);
    let (citation, finding) = run(&repo, "sh -c 'printf 2 > a'", &[]);
    assert!(finding.contains("ran while its files changed"));
    assert!(outdated(&repo, &citation));
    repo.write("a", "1");
    assert!(repo.look(&citation).starts_with("unavailable"));
}

#[test]
fn an_ignored_file_counts_once_the_command_names_it() {
    let ignore = "*.local\nout/\n__pycache__/\n";
    let repo = Repo::new(&[(".gitignore", ignore), ("conf/a.yml", ""), ("run.sh", "")]);
    for (command, watch, edited) in [
        ("true a.local", &[][..], "a.local"),
        ("true --config=./conf/b.local", &[], "conf/b.local"),
        ("true -fa.local", &[], "a.local"),
        ("sh -c 'true<a.local;true'", &[], "a.local"),
        (r#"sh -c 'true "my file.local"'"#, &[], "my file.local"),
        ("sh -c 'cd conf && true b.local'", &[], "conf/b.local"),
        ("sh -c 'true conf/*.local'", &[], "conf/b.local"),
        ("true conf", &[], "conf/b.local"),
        ("true out", &[], "out/deep/a"),
        ("true not-yet.local", &[], "not-yet.local"),
        ("true", &["conf"], "conf/b.local"),
        ("true", &["*b.local"], "conf/b.local"),
        ("sh run.sh", &["conf"], "run.sh"),
    ] {
        for path in ["a.local", "conf/b.local", "my file.local", "out/deep/a"] {
            repo.write(path, "1");
        }
        let (citation, finding) = run(&repo, command, watch);
        repo.write("other.local", command);
        repo.write("conf/__pycache__/a.pyc", command);
        assert_eq!([finding, repo.look(&citation)], ["same"; 2], "{command}");
        repo.write(edited, "22");
        assert!(outdated(&repo, &citation), "{command} {watch:?}");
    }
}

#[test]
fn a_command_may_write_an_ignored_file_that_it_names() {
    let repo = Repo::new(&[(".gitignore", "*.log\n")]);
    let (citation, finding) = run(&repo, "sh -c 'echo $$ >> run.log'", &[]);
    assert_eq!([finding, repo.look(&citation)], ["same"; 2]);
}
