//! Connecting coding agents: `setup`, the hooks it installs, and what `doctor` makes of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

const CLIENTS: [&str; 4] = ["claude-code", "codex", "cursor", "vscode"];

/// Every file of the working tree and the home directory.
fn files(repo: &Repo) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = [repo.root(), repo.home()].into_iter().flat_map(|dir| files_under(&dir));
    let outside_git = all.filter(|file| !file.starts_with(repo.path(".git")));
    outside_git.map(|file| (file.clone(), fs::read(file).expect("a readable file"))).collect()
}

/// Runs a hook, which must succeed, and gives what the model would read.
fn hook(repo: &Repo, event: &str, call: &Value) -> String {
    let run = repo.pipe(&["hook", event], call.to_string()).exits(0);
    if run.stdout.is_empty() {
        return String::new();
    }
    text(&run.json()["hookSpecificOutput"]["additionalContext"]).to_owned()
}

fn start(repo: &Repo) -> String {
    hook(repo, "session-start", &json!({"session_id": "one", "cwd": repo.root()}))
}

fn after(repo: &Repo, tool: &str, input: &Value) -> String {
    let call =
        json!({"session_id": "one", "cwd": repo.root(), "tool_name": tool, "tool_input": input});
    hook(repo, "post-edit", &call)
}

fn edited(repo: &Repo, file: &str) -> String {
    after(repo, "Edit", &json!({"file_path": repo.path(file)}))
}

/// What `doctor` says about one client, as lines of status and detail.
fn diagnosis(repo: &Repo, exit: i32, client: &str) -> String {
    let reply = repo.json_exiting(exit, &["doctor"]);
    let own = items(&reply["checks"]).iter().filter(|check| check["name"] == client);
    own.flat_map(|check| [text(&check["status"]), ": ", text(&check["detail"]), "\n"]).collect()
}

#[test]
fn setup_is_repeatable_and_removal_restores_every_byte() {
    let repo = Repo::without_store();
    let json = "\u{feff}// ours\r\n{\r\n\t\"other\": [1.0], /* why */\r\n}\r\n";
    for file in [".mcp.json", ".claude/settings.json", ".cursor/mcp.json", ".vscode/mcp.json"] {
        repo.write(file, json);
    }
    repo.write(".codex/config.toml", "\u{feff}model = 'x' # ours\r\n");
    repo.write("CLAUDE.md", "# Notes\r\nNo final newline");
    let before = files(&repo);
    for client in CLIENTS {
        repo.ok(&["setup", client]);
        let once = files(&repo);
        assert_ne!(once, before);
        let again = repo.json(&["setup", client]);
        assert_eq!(each(&again["files"], "action"), ["keep"; 3]);
        assert_eq!(files(&repo), once);
        repo.ok(&["setup", client, "--remove"]);
        assert_eq!(files(&repo), before, "{client}");
    }
    assert!(!repo.path(".github").exists());
    assert!(repo.store().join("log").is_dir());
}

#[test]
fn a_new_claude_md_does_not_hide_agents_md() {
    let repo = Repo::without_store();
    let set_up_and_removed = || {
        let before = files(&repo);
        repo.ok(&["setup", "claude-code"]);
        let imports = repo.read("CLAUDE.md").matches("@AGENTS.md").count();
        repo.ok(&["setup", "claude-code", "--remove"]);
        assert_eq!(files(&repo), before);
        imports
    };
    assert_eq!(set_up_and_removed(), 0);
    repo.write("AGENTS.md", "# Rules\n");
    assert_eq!(set_up_and_removed(), 1);
    repo.write("CLAUDE.md", "@AGENTS.md\n");
    assert_eq!(set_up_and_removed(), 1);
}

#[test]
fn a_dry_run_shows_the_change_and_makes_neither_files_nor_store() {
    let repo = Repo::without_store();
    let before = files(&repo);
    assert_has(&repo.ok(&["setup", "codex", "--dry-run"]), "+[mcp_servers.holo]");
    assert_eq!(files(&repo), before);
    assert!(!repo.store().exists());
}

#[test]
fn one_unparsable_file_stops_all_of_setup() {
    let repo = Repo::without_store();
    repo.write(".claude/settings.json", "{\n  \"model\": ,\n}\n");
    let before = files(&repo);
    let message = repo.refuses(&["setup", "claude-code"], 2, "invalid_config");
    assert_has(&message, "settings.json: it is not valid JSON at line 2");
    assert_eq!(files(&repo), before);
    assert!(!repo.store().exists());
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_a_link_and_a_read_only_one_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = Repo::without_store();
    repo.write("AGENTS.md", "# Notes\n");
    repo.write("../home/servers", "");
    symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    symlink("../home/servers", repo.path(".mcp.json")).unwrap();
    assert_has(&repo.ok(&["setup", "claude-code"]), "CLAUDE.md -> AGENTS.md");
    repo.ok(&["setup", "codex"]);
    assert!(repo.path("CLAUDE.md").is_symlink());
    assert_eq!(repo.read("AGENTS.md").matches("holo:begin").count(), 1);

    repo.ok(&["setup", "claude-code", "--remove"]);
    assert_eq!(repo.read("../home/servers"), "{}\n");
    fs::set_permissions(repo.path("AGENTS.md"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_has(&repo.refuses(&["setup", "claude-code"], 3, "io"), "read-only");
}

// Elsewhere the user's settings are not found through `HOME`.
#[cfg(unix)]
#[test]
fn a_local_setup_leaves_git_nothing_to_commit() {
    let repo = Repo::without_store();
    repo.write("../home/.claude.json", "{\n  \"token\": \"mine\"\n}\n");
    let before = files(&repo);
    assert_lacks(&repo.ok(&["setup", "claude-code", "--local", "--dry-run"]), "mine");
    for client in CLIENTS {
        repo.ok(&["setup", client, "--local"]);
        assert_eq!(repo.git(&["status", "--porcelain"]), "", "{client}");
    }
    let own: Value = serde_json::from_str(&repo.read("../home/.claude.json")).unwrap();
    let root = repo.root().canonicalize().unwrap();
    assert_eq!(own["projects"][root.to_str().unwrap()]["mcpServers"]["holo"]["command"], "holo");
    for client in CLIENTS {
        repo.ok(&["setup", client, "--local", "--remove"]);
    }
    assert_eq!(files(&repo), before);

    repo.write(".claude/settings.local.json", "{}\n");
    repo.commit();
    repo.refuses(&["setup", "claude-code", "--local"], 1, "tracked");
}

#[test]
fn a_named_store_is_passed_on_to_the_server_and_the_hooks() {
    let repo = Repo::without_store();
    repo.ok(&["--store", "elsewhere", "setup", "claude-code"]);
    for file in [".mcp.json", ".claude/settings.json"] {
        assert_has(&repo.read(file), "elsewhere");
    }
}

#[test]
fn a_session_starts_with_the_packet_of_the_directory_it_is_in() {
    let (repo, _) = Repo::with_port_claim();
    assert_eq!(start(&repo), repo.ok(&["resume"]));

    let call =
        json!({"hook_event_name": "sessionStart", "cwd": "", "workspace_roots": [repo.root()]});
    let mut from_home = repo.command(&["hook", "session-start"]);
    let run = Run::of(from_home.current_dir(repo.home()), call.to_string().as_bytes()).exits(0);
    assert_has(text(&run.json()["additional_context"]), "The port is 8080");
}

#[test]
fn the_packet_fits_the_limit_in_any_script() {
    let repo = Repo::new();
    let note = |n| json!({"text": format!("{n} {}", "記憶".repeat(100))}).to_string() + "\n";
    repo.write("notes.jsonl", (0..60).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    let reply = repo.ok(&["hook", "session-start"]);
    assert!((7_000..=10_000).contains(&reply.len()), "{}", reply.len());
    assert_has(&reply, "Left out:");
}

#[test]
fn a_teammate_without_a_store_gets_a_hint() {
    let repo = Repo::without_store();
    assert_has(&start(&repo), "`holo init`");
    assert_eq!(repo.ok(&["hook", "session-start", "--no-hint"]), "");
    assert_eq!(edited(&repo, "config.toml"), "");
    assert!(!repo.store().exists());
}

#[test]
fn a_damaged_store_gives_a_warning_and_no_claims() {
    let (repo, _) = Repo::with_port_claim();
    repo.write(&repo.segments()[0], repo.log().replace("The port is 8080", "The port is 1"));
    let context = start(&repo);
    assert_has(&context, "Warning: holo's memory is unavailable");
    assert_lacks(&context, "The port is");
    assert_has(&edited(&repo, "config.toml"), "Warning");
    assert_eq!(edited(&repo, "config.toml"), "");
}

#[test]
fn input_that_makes_no_sense_fails_no_hook() {
    let (repo, _) = Repo::with_port_claim();
    for input in [&b""[..], b"not json", b"[]", b"{\"cwd\": 7}", b"\xff\x00"] {
        assert_has(&repo.pipe(&["hook", "session-start"], input).exits(0).stdout, "8080");
        assert_eq!(repo.pipe(&["hook", "post-edit"], input).exits(0).stdout, "");
    }
}

#[test]
fn an_edit_is_told_what_it_broke_once() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("The proxy forwards to it", &["--depends", &id]);
    repo.write("config.toml", "port = 8080 # the same\n");
    assert_eq!(edited(&repo, "config.toml"), "");

    repo.set_port(9090);
    assert_eq!(edited(&repo, "other.txt") + &edited(&repo, "../outside.txt"), "");
    let notice = edited(&repo, "config.toml");
    for part in [&id[..8], "was 8080", "now 9090", "The proxy forwards", "holo correct"] {
        assert_has(&notice, part);
    }
    repo.set_port(7070);
    assert_eq!(edited(&repo, "config.toml"), "");

    let other = json!({"session_id": "two", "tool_input": {"file_path": "config.toml"}});
    assert_has(&hook(&repo, "post-edit", &other), "now 7070");
}

#[test]
fn a_claim_that_held_again_or_was_confirmed_can_go_stale_anew() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    let set_by_command = |port| {
        repo.set_port(port);
        after(&repo, "Bash", &json!({"command": "make port"}))
    };
    assert_has(&set_by_command(9090), "now 9090");
    assert_eq!(set_by_command(8080), "");
    assert_has(&set_by_command(9090), "now 9090");
    repo.ok(&["confirm", &id]);
    assert_has(&set_by_command(7070), "now 7070");
}

#[test]
fn an_edit_is_told_of_a_cited_directory_above_it() {
    let repo = Repo::new();
    repo.write("db/migrations/1.sql", "create table a;");
    repo.remember("There is one migration", &["--cite", "db/"]);
    repo.write("dbx/2.sql", "create table b;");
    assert_eq!(edited(&repo, "dbx/2.sql"), "");
    repo.write("db/migrations/2.sql", "create table b;");
    assert_has(&edited(&repo, "db/migrations/2.sql"), "There is one migration");
}

#[test]
fn an_edit_is_not_blamed_for_other_staleness() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("a.txt", "a\n");
    repo.write("b.txt", "b\n");
    repo.remember("Both matter", &["--cite", "a.txt", "--cite", "b.txt"]);
    repo.set_port(9090);
    start(&repo);
    assert_eq!(edited(&repo, "config.toml"), "");
    repo.write("b.txt", "changed\n");
    assert_eq!(edited(&repo, "a.txt"), "");
    assert_has(&edited(&repo, "b.txt"), "Both matter");
}

#[test]
fn parallel_hooks_give_one_notice_of_bounded_size() {
    let repo = Repo::new();
    repo.set_port(8080);
    let note = |n| {
        let text = format!("{n}\n- forged {}", "🦀".repeat(400));
        json!({"text": text, "cite": ["config.toml#port"]}).to_string() + "\n"
    };
    repo.write("notes.jsonl", (0..30).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    repo.set_port(9090);
    let notices = thread::scope(|scope| {
        let hooks = [(); 4].map(|()| scope.spawn(|| edited(&repo, "config.toml")));
        hooks.map(|hook| hook.join().unwrap()).concat()
    });
    assert_eq!(notices.matches("30 remembered claims are stale").count(), 1);
    assert!(notices.len() < 10_000, "{}", notices.len());
    assert_has(&notices, "more, which `holo check` lists");
    assert_lacks(&notices, "\n- forged");
}

#[test]
fn doctor_names_what_is_wrong_with_the_wiring() {
    let repo = Repo::new();
    assert_has(&diagnosis(&repo, 0, "agents"), "none is connected");
    repo.ok(&["setup", "cursor"]);
    let bin = Path::new(HOLO).parent().unwrap();
    let report = Run::of(repo.command(&["doctor"]).env("PATH", bin), b"").exits(0).stdout;
    assert_has(&report, "MCP server, session-start hook, post-edit hook, guidance");

    repo.write(".cursor/hooks.json", "{}");
    repo.write(".cursor/mcp.json", r#"{"mcpServers": {"holo": {"command": "./gone/holo"}}}"#);
    let report = diagnosis(&repo, 0, "cursor");
    assert_has(&report, "warning: no session-start hook in .cursor/hooks.json");
    assert_has(&report, "warning: `./gone/holo` is not a program");

    repo.write(".cursor/mcp.json", r#"{"mcpServers": {"holo": "#);
    assert_has(&diagnosis(&repo, 1, "cursor"), "broken: .cursor/mcp.json: it is not valid JSON");
    assert_eq!(diagnosis(&repo, 1, "codex"), "");
}
