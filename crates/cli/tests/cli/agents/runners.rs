//! `setup` from a holo that is not installed, as under `uvx`, `npx` or `cargo run`.
#![cfg(unix)]

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::{env, fs};

use serde_json::{Value, json};

use super::calls::{HOOK_FILES, commands, shell};
use super::{CLIENTS, findings, initialize, settings};
use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each, items, text};

const UVX: &str = "../cache/uv/bin";
const NPX: &str = "../cache/_npx/node_modules/.bin";
const INSTALLED: &str = "../home/.local/bin";
const COPY: &str = "../home/.local/share/holo/bin/holo";

/// The `PATH` of a new shell, after `dirs`, in each of which `holo` is put.
fn search_path(repo: &Repo, dirs: &[&str]) -> OsString {
    for dir in dirs.iter().map(|dir| repo.path(dir)).filter(|dir| !dir.exists()) {
        fs::create_dir_all(&dir).expect("a directory");
        symlink(HOLO, dir.join("holo")).expect("a link");
    }
    let inherited = env::var_os("PATH").unwrap_or_default();
    let others = env::split_paths(&inherited).filter(|dir| !dir.join("holo").exists());
    env::join_paths(dirs.iter().map(|dir| repo.path(dir)).chain(others)).expect("a valid PATH")
}

/// Runs holo with `dirs` on the `PATH`, and then cleans the runners' cache.
fn run_from(repo: &Repo, dirs: &[&str], args: &[&str]) -> Value {
    repo.write("../cache/uv/pyvenv.cfg", "");
    repo.write("../cache/conda/conda-meta/history", "");
    let mut holo = repo.command(&[&["--json"], args].concat());
    let reply = Run::of(holo.env("PATH", search_path(repo, dirs)), b"").exits(0).json();
    fs::remove_dir_all(repo.path("../cache")).expect("a cleaned cache");
    reply
}

/// What a setup did to the copy of holo, if it concerned it.
fn copy_action(reply: &Value) -> Option<&str> {
    let copy = items(&reply["files"]).iter().find(|file| file["roles"] == json!(["program"]))?;
    Some(text(&copy["action"]))
}

fn doctor_from(repo: &Repo, dirs: &[&str], client: &str) -> String {
    findings(&run_from(repo, dirs, &["doctor"]), client)
}

/// What the session-start hook in `file` prints in a new shell.
fn session_start(repo: &Repo, file: &str, dirs: &[&str]) -> String {
    let hooks = settings(repo, file)["hooks"].take();
    let list = hooks.get("SessionStart").unwrap_or(&hooks["sessionStart"]);
    let mut hook = shell(repo, commands(list, None)[0]);
    Run::of(hook.env("PATH", search_path(repo, dirs)), b"{}").exits(0).stdout
}

/// What the server of an `entry` answers in a new shell.
fn handshake(repo: &Repo, entry: &Value) -> String {
    let lists = [&entry["command"], &entry["args"]].into_iter().filter_map(Value::as_array);
    let mut words = entry["command"].as_str().into_iter().chain(lists.flatten().map(text));
    let mut server = repo.program(words.next().expect("a program"));
    let root = repo.root().display().to_string();
    server.args(words.map(|word| word.replace("${workspaceFolder}", &root)));
    initialize(server.env("PATH", search_path(repo, &[]))).to_string()
}

#[test]
fn every_client_starts_holo_from_a_new_shell_once_the_cache_is_gone() {
    let (repo, _) = Repo::with_port_claim();
    for client in CLIENTS {
        run_from(&repo, &[UVX], &["setup", client]);
    }
    for (_, file) in HOOK_FILES {
        assert_has(&session_start(&repo, file, &[]), "The port is 8080");
    }
    for (file, servers) in [
        (".mcp.json", "mcpServers"),
        (".cursor/mcp.json", "mcpServers"),
        (".gemini/settings.json", "mcpServers"),
        (".vscode/mcp.json", "servers"),
        ("opencode.json", "mcp"),
    ] {
        assert_has(&handshake(&repo, &settings(&repo, file)[servers]["holo"]), "Call `resume`");
    }
    let report = run_from(&repo, &[], &["doctor"]);
    for client in CLIENTS {
        assert!(findings(&report, client).starts_with("ok: "), "{report}");
    }

    repo.commit();
    let scratch = repo.root().parent().unwrap().file_name().unwrap().to_owned();
    assert_lacks(&repo.git(&["show"]), scratch.to_str().unwrap());
}

#[test]
fn only_a_holo_that_a_new_shell_finds_counts_as_installed() {
    let repo = Repo::without_store();
    let planned = |dirs| run_from(&repo, dirs, &["setup", "codex", "--dry-run"]);
    for dirs in [&[UVX][..], &[NPX], &["../cache/conda/bin"], &[]] {
        let plan = planned(dirs);
        assert_eq!(copy_action(&plan), Some("create"), "{dirs:?}");
        assert_has(&plan.to_string(), "$HOME/.local/share/holo/bin");
    }
    assert!(!repo.path("../home/.local").exists());

    let plan = planned(&[INSTALLED]);
    assert_eq!((copy_action(&plan), &plan["warnings"]), (None, &json!([])));
    assert_lacks(&plan.to_string(), "$HOME");
    let plan = planned(&[NPX, INSTALLED]);
    assert_eq!(copy_action(&plan), None);
    assert_has(text(&plan["warnings"][0]), "will start the installed");
}

#[test]
fn a_teammates_entries_are_made_to_start_and_then_suit_both() {
    let (repo, _) = Repo::with_port_claim();
    repo.ok(&["setup", "claude-code"]);
    repo.ok(&["guard", "add", "--command", "git push", "--hook", "claude-code"]);
    let report = run_from(&repo, &[NPX], &["doctor"]);
    assert_has(&findings(&report, "claude-code"), "warning: the entries will not start");
    assert_has(&findings(&report, "guards"), "can run guarded commands");

    run_from(&repo, &[NPX], &["setup", "claude-code"]);
    let report = run_from(&repo, &[NPX], &["doctor"]);
    assert!(findings(&report, "claude-code").starts_with("ok: "), "{report}");
    assert_eq!(findings(&report, "guards"), "");
    for file in [".claude/settings.json", ".claude/settings.local.json"] {
        assert_lacks(&repo.read(file), "\"holo hook");
    }

    fs::remove_file(repo.path(COPY)).unwrap();
    assert_has(&doctor_from(&repo, &[NPX], "claude-code"), "warning: the entries will not start");
    assert_eq!(session_start(&repo, ".claude/settings.json", &[]), "");
    assert_has(&session_start(&repo, ".claude/settings.json", &[INSTALLED]), "The port is 8080");
    assert!(doctor_from(&repo, &[INSTALLED], "claude-code").starts_with("ok: "));
    let again = run_from(&repo, &[INSTALLED], &["setup", "claude-code"]);
    assert!(each(&again["files"], "action").iter().all(|&action| action == "keep"), "{again}");

    let mut doctor = repo.command(&["--json", "doctor"]);
    let without_a_shell = Run::of(doctor.env("PATH", repo.path(INSTALLED)), b"").exits(0).json();
    assert_has(&findings(&without_a_shell, "claude-code"), "`sh` is not a program");
}

#[test]
fn setup_renews_the_copy_and_an_installed_holo_comes_before_it() {
    let repo = Repo::without_store();
    let set_up = |dirs| run_from(&repo, dirs, &["setup", "codex"]);
    assert_eq!(copy_action(&set_up(&[UVX])), Some("create"));
    assert_eq!(copy_action(&set_up(&[UVX])), Some("keep"));
    fs::set_permissions(repo.path(COPY), fs::Permissions::from_mode(0o644)).unwrap();
    assert_has(&doctor_from(&repo, &[UVX], "codex"), "will not start");
    assert_eq!(copy_action(&set_up(&[UVX])), Some("update"));
    assert_has(&session_start(&repo, ".codex/hooks.json", &[]), "holo packet");

    repo.write(COPY, "#!/bin/sh\necho older\n");
    assert_has(&doctor_from(&repo, &[UVX], "codex"), "another build");
    assert_lacks(&doctor_from(&repo, &[INSTALLED], "codex"), "warning");
    assert_has(&session_start(&repo, ".codex/hooks.json", &[INSTALLED]), "holo packet");
    assert_eq!(copy_action(&set_up(&[INSTALLED])), Some("update"));
    assert_has(&session_start(&repo, ".codex/hooks.json", &[]), "holo packet");
}

#[test]
fn removal_takes_out_the_entries_and_says_that_the_copy_stays() {
    let repo = Repo::without_store();
    for client in ["claude-code", "codex", "opencode"] {
        run_from(&repo, &[UVX], &["setup", client]);
        let removal = run_from(&repo, &[UVX], &["setup", client, "--remove"]);
        assert_has(text(&removal["warnings"][0]), "holo/bin/holo stays");
        assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    }
    assert!(repo.path(COPY).exists());
}

#[test]
fn no_entry_is_written_if_the_copy_cannot_be() {
    let repo = Repo::without_store();
    repo.write("../home/.local/share", "a file in the way");
    let mut setup = repo.command(&["setup", "codex"]);
    let run = Run::of(setup.env("PATH", search_path(&repo, &[])), b"").exits(3);
    assert_has(&run.stderr, "cannot write");
    assert_has(&run.stderr, ".local/share/holo/bin/holo");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn old_and_new_lines_side_by_side_give_one_packet() {
    let repo = Repo::new();
    let call = json!({"session_id": "one", "source": "startup"}).to_string();
    let answers = |line| !Run::of(&mut shell(&repo, line), call.as_bytes()).stdout.is_empty();
    assert!(answers(r#"PATH="$PATH:$HOME/.local/share/holo/bin" holo hook session-start"#));
    assert!(!answers("holo hook session-start"));
}
