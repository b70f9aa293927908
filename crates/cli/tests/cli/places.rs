//! Where the store is, and where it can be used from.

use std::fs;
use std::path::Path;

#[cfg(unix)]
use crate::support::HOLO;
use crate::support::{Repo, Run, assert_has, each, fixture, items, text};

/// What makes git use a repository that another user owns.
#[cfg(unix)]
const TRUST_ALL: [(&str, &str); 3] = [
    ("GIT_CONFIG_COUNT", "1"),
    ("GIT_CONFIG_KEY_0", "safe.directory"),
    ("GIT_CONFIG_VALUE_0", "*"),
];

/// The store that `holo init` chooses in `dir`, from the root of `repo`.
fn store_from(repo: &Repo, dir: &str, variables: &[(&str, &str)]) -> String {
    let mut init = repo.command(&["init", "--json"]);
    init.current_dir(repo.path(dir)).envs(variables.iter().copied()).env("LANGUAGE", "de");
    let reply = Run::of(&mut init, b"").exits(0).json();
    let store = Path::new(text(&reply["store"])).strip_prefix(repo.root()).expect("it is inside");
    store.to_string_lossy().replace('\\', "/")
}

#[test]
fn the_repository_is_the_one_that_git_would_use() {
    let repo = Repo::without_store();
    repo.write("junk/.git/HEAD", "ref: refs/heads/main\n");
    repo.write("plain/deep/a", "");
    repo.git(&["init", "--quiet", "other"]);
    repo.git(&["init", "--quiet", "--bare", "bare.git"]);
    let (root, own) = (repo.root(), repo.path(".git"));
    let (root, own) = (root.to_str().unwrap(), own.to_str().unwrap());
    for (dir, variables, store) in [
        ("junk", &[][..], ".git/holo"),
        (".git/refs", &[], ".git/holo"),
        ("bare.git", &[], "bare.git/.holo"),
        ("plain", &[("GIT_DIR", "../other/.git")], "other/.git/holo"),
        ("other", &[("GIT_DIR", own)], ".git/holo"),
        ("plain", &[("GIT_DIR", "../bare.git"), ("GIT_WORK_TREE", ".")], "bare.git/holo"),
        (
            "plain",
            &[("GIT_DIR", "../other/.git"), ("GIT_WORK_TREE", "../other")],
            "other/.git/holo",
        ),
        // A hook that has changed directory.
        ("other", &[("GIT_DIR", own), ("GIT_PREFIX", "")], "other/.git/holo"),
        ("plain", &[("GIT_DIR", ".git"), ("GIT_PREFIX", "")], ".git/holo"),
        ("plain/deep", &[("GIT_CEILING_DIRECTORIES", root)], "plain/deep/.holo"),
    ] {
        assert_eq!(store_from(&repo, dir, variables), store, "{dir} {variables:?}");
    }
}

#[test]
fn the_work_tree_is_where_git_is_told_it_is() {
    let repo = Repo::new();
    repo.write("notes.txt", "beside the repository\n");
    repo.write("../tree/notes.txt", "in the work tree\n");
    repo.git(&["config", "core.worktree", "../../tree"]);
    let id = repo.remember("Notes are kept", &["--cite", "notes.txt"]);
    repo.write("notes.txt", "edited\n");
    assert_eq!(repo.status(&id), "holds");
    repo.write("../tree/notes.txt", "edited\n");
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn a_repository_that_git_cannot_use_is_an_error() {
    let repo = Repo::new();
    repo.write("moved/.git", "gitdir: ../nowhere\n");
    repo.refuses(&["-C", "moved", "list"], 3, "bad_repository");
    let mut list = repo.command(&["list", "--json"]);
    let reply = Run::of(list.env("GIT_DIR", "nowhere"), b"").exits(3).json();
    assert_eq!(reply["error"]["code"], "bad_repository");
}

#[cfg(unix)]
#[test]
fn a_repository_that_another_user_owns_is_named_with_the_remedy() {
    let repo = Repo::new();
    // Only the superuser can give a file away. Anyone else has git pretend.
    let is_given_away = std::os::unix::fs::chown(repo.path(".git"), Some(65534), None).is_ok();
    let holo = |args: &[&str], variables: &[(&str, &str)]| {
        let mut command = repo.command(args);
        command.envs((!is_given_away).then_some(("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")));
        Run::of(command.envs(variables.iter().copied()), b"")
    };
    for command in ["list", "sync", "check", "init"] {
        assert_has(&holo(&[command], &[]).exits(3).stderr, "--add safe.directory");
    }
    assert_has(&holo(&["hook", "session-start"], &[]).exits(0).stdout, "safe.directory");
    holo(&["list"], &TRUST_ALL).exits(0);
}

#[cfg(unix)]
#[test]
fn a_check_counts_only_while_its_program_in_the_workspace_is_the_same() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::new();
    repo.write(".gitignore", ".venv/\n");
    repo.write(".venv/bin/lint", "#!/bin/sh\n");
    fs::set_permissions(repo.path(".venv/bin/lint"), fs::Permissions::from_mode(0o755)).unwrap();
    repo.ok(&["allow", "lint"]);
    let id = repo.remember("It is clean", &["--check", "lint"]);
    let path = format!("{}:{}", repo.path(".venv/bin").display(), std::env::var("PATH").unwrap());
    Run::of(repo.command(&["recheck"]).env("PATH", path), b"").exits(0);
    assert_eq!(repo.status(&id), "holds");
    repo.write(".venv/bin/lint", "#!/bin/sh\nexit 1\n");
    assert_eq!(repo.status(&id), "unknown");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_stops_a_running_check_and_leaves_no_pass() {
    use std::io::{BufRead, BufReader};

    for signal in ["INT", "TERM"] {
        let repo = Repo::new();
        let check = "sh -c '[ ! -p ../pipe ] || { setsid sh -c \"echo started; sleep 600\" > ../pipe & wait; }'";
        repo.ok(&["allow", check]);
        let id = repo.remember("It passes", &["--check", check]);
        repo.ok(&["recheck"]);
        assert_eq!(repo.status(&id), "holds");

        Run::of(repo.program("mkfifo").arg("../pipe"), b"").exits(0);
        // Tests that run in the background inherit an ignored SIGINT.
        let mut recheck = repo.program("env");
        let mut holo = recheck.args(["--default-signal", HOLO, "recheck"]).spawn().unwrap();
        let mut lines = BufReader::new(fs::File::open(repo.path("../pipe")).unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "started");
        Run::of(repo.program("sh").args(["-c", &format!("kill -s {signal} {}", holo.id())]), b"")
            .exits(0);
        assert!(!holo.wait().unwrap().success());
        // The pipe ends once all that the check started has.
        assert!(lines.next().is_none());
        assert_eq!(repo.status(&id), "unknown");
    }
}

#[test]
fn only_init_creates_a_store() {
    let repo = Repo::without_store();
    for command in [&["remember", "x"][..], &["resume"], &["verify"], &["index"], &["repair"]] {
        repo.refuses(command, 2, "no_store");
    }
    assert_has(&repo.run(&["list"]).exits(2).stderr, "hint: run `holo init`");
    assert!(!repo.store().exists());

    assert!(Path::new(text(&repo.json(&["init"])["store"])).join("log").is_dir());
    let id = repo.remember("It survives another init", &[]);
    assert_eq!(repo.json(&["init"])["created"], false);
    assert_eq!(repo.listed(&[]), [id]);
}

#[test]
fn git_neither_sees_nor_hurts_the_store() {
    let (repo, id) = Repo::with_port_claim();
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    repo.git(&["clean", "-xdff"]);
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn paths_are_typed_from_the_current_directory() {
    let repo = Repo::new();
    repo.write("notes.txt", "outer\n");
    repo.write("api/notes.txt", "inner\n");
    let cited = |cite| repo.json(&["-C", "api", "remember", cite, "--cite", cite]);
    let inner = cited("notes.txt");
    assert_eq!(each(&inner["citations"], "path"), ["api/notes.txt"]);
    assert_eq!(each(&cited("../notes.txt")["citations"], "path"), ["notes.txt"]);
    assert_eq!(repo.listed(&["-C", "api", "--file", "notes.txt"]), [text(&inner["id"])]);
}

#[test]
fn worktrees_share_one_memory_and_check_their_own_files() {
    let (repo, id) = Repo::with_port_claim();
    repo.git(&["worktree", "add", "--quiet", "-b", "other", "../other"]);
    repo.write("../other/config.toml", "port = 9090\n");
    assert_eq!(repo.json(&["-C", "../other", "show", &id])["status"], "stale");
    assert_eq!(repo.status(&id), "holds");
    let there = repo.remember("Written in the other worktree", &["-C", "../other"]);
    assert_eq!(repo.json(&["show", &there])["branch"], "other");
}

#[test]
fn outside_git_the_store_is_found_by_walking_up() {
    let repo = Repo::without_git();
    repo.ok(&["init"]);
    repo.write("deep/down/notes.txt", "kept\n");
    let id = repo.remember("Notes are kept", &["-C", "deep/down", "--cite", "notes.txt"]);
    assert!(repo.path(".holo/log").is_dir());
    repo.git(&["init", "--quiet"]);
    assert_eq!(repo.status(&id), "holds");
}

#[test]
fn a_store_can_be_named() {
    let repo = Repo::new();
    repo.ok(&["init", "--store", "../elsewhere"]);
    let id = repo.remember("Kept elsewhere", &["--store", "../elsewhere"]);
    let mut list = repo.command(&["list", "--json"]);
    let listed = Run::of(list.env("HOLO_STORE", "../elsewhere"), b"").json();
    assert_eq!(each(&listed["claims"], "id"), [id]);
    assert!(repo.listed(&[]).is_empty());
}

#[cfg(unix)]
#[test]
fn a_read_only_store_can_be_read() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    for keeps_its_index in [true, false] {
        let (repo, id) = Repo::with_port_claim();
        if !keeps_its_index {
            fs::remove_file(repo.store().join("index.sqlite")).unwrap();
        }
        // Permissions do not bind the superuser, and another user may not reach the build directory.
        let copy = repo.path("../holo");
        Run::of(repo.program("cp").arg(HOLO).arg(&copy), b"").exits(0);
        let holo = |args: &[&str]| {
            let mut command = repo.program(copy.to_str().unwrap());
            if fs::metadata(&copy).unwrap().uid() == 0 {
                command.uid(65534);
            }
            command.envs(TRUST_ALL);
            Run::of(command.arg("--json").args(args), b"")
        };
        let chmod = |args: [&str; 2]| Run::of(repo.program("chmod").arg("-R").args(args), b"");
        chmod(["a+rX", ".."]).exits(0);
        chmod(["a-w", ".git/holo"]).exits(0);
        assert_eq!(each(&holo(&["resume"]).exits(0).json()["usable"], "id"), [&id]);
        assert_eq!(each(&holo(&["search", "port"]).exits(0).json()["hits"], "id"), [&id]);
        holo(&["verify"]).exits(0);
        let refusal = holo(&["remember", "No room"]).exits(3).json();
        assert_eq!(refusal["error"]["code"], "io");
        assert_has(text(&refusal["error"]["hint"]), "write with the holo MCP tools");
        chmod(["u+w", ".git/holo"]).exits(0);
    }
}

#[test]
fn every_frozen_store_opens_and_takes_new_entries() {
    let frozen = fixture("format-1");
    let stores = fs::read_dir(frozen).unwrap().map(|entry| entry.unwrap().path().join("log"));
    let logs: Vec<_> = stores.filter(|log| log.is_dir()).collect();
    assert!(logs.len() >= 12, "one for each kind of entry: {logs:?}");
    for log in logs {
        let repo = Repo::without_git();
        repo.copy_in(&log, ".holo/log");
        let replayed = repo.json(&["replay"]);
        for id in each(&replayed["entries"], "id") {
            repo.ok(&["show", id]);
        }
        repo.ok(&["resume"]);
        repo.remember("Written by a later release", &[]);
        let entries = items(&replayed["entries"]).len() + 1;
        assert_eq!(repo.json(&["verify"])["entries"], entries, "{}", log.display());
    }
}

#[test]
fn a_frozen_citation_of_a_directory_is_read_as_it_was_made() {
    let repo = Repo::without_git();
    repo.copy_in(&fixture("directory-1/log"), ".holo/log");
    repo.write("db/1.sql", "one\n");
    repo.write("db/old/2.sql", "two\n");
    assert_eq!(repo.status("1a85525e"), "holds");
    repo.write("db/old/2.sql", "three\n");
    assert_eq!(repo.status("1a85525e"), "stale");
}

#[test]
fn a_directory_as_a_branch_has_it_is_pending_until_that_arrives() {
    let repo = Repo::new();
    repo.write("db/1.sql", "one\n");
    repo.commit();
    repo.git(&["switch", "--quiet", "--create", "topic"]);
    repo.write("db/2.sql", "two\n");
    let id = repo.remember("There are two migrations", &["--cite", "db"]);
    repo.commit();
    repo.git(&["switch", "--quiet", "-"]);
    assert_eq!(repo.status(&id), "pending");
    repo.git(&["merge", "--quiet", "--squash", "topic"]);
    repo.commit();
    assert_eq!(repo.status(&id), "holds");
    repo.write("db/3.sql", "three\n");
    assert_eq!(repo.status(&id), "stale");
}
