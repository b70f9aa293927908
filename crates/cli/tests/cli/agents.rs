//! Connecting coding agents: `setup`, and what `doctor` makes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

mod calls;
mod doctor;
mod plugin;
mod runners;
mod upgrade;

const CLIENTS: [&str; 7] =
    ["claude-code", "codex", "copilot", "cursor", "gemini", "opencode", "vscode"];

/// Every file of the working tree and the home directory.
fn files(repo: &Repo) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = [repo.root(), repo.home()].into_iter().flat_map(|dir| files_under(&dir));
    let outside_git = all.filter(|file| !file.starts_with(repo.path(".git")));
    outside_git.map(|file| (file.clone(), fs::read(file).expect("a readable file"))).collect()
}

/// What `doctor` says about one client, as lines of status and detail.
fn diagnosis(repo: &Repo, exit: i32, client: &str) -> String {
    diagnosis_in(repo, ".", exit, client)
}

fn diagnosis_in(repo: &Repo, dir: &str, exit: i32, client: &str) -> String {
    findings(&repo.json_exiting(exit, &["-C", dir, "doctor"]), client)
}

fn findings(reply: &Value, client: &str) -> String {
    let own = items(&reply["checks"]).iter().filter(|check| check["name"] == client);
    own.flat_map(|check| [text(&check["status"]), ": ", text(&check["detail"]), "\n"]).collect()
}

fn settings(repo: &Repo, file: &str) -> Value {
    serde_json::from_str(&repo.read(file)).expect("plain JSON")
}

/// The result of a handshake with the MCP server that `server` starts.
fn initialize(server: &mut Command) -> Value {
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let request = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello});
    Run::of(server, format!("{request}\n").as_bytes()).exits(0).json()["result"].take()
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
        assert_eq!(BTreeSet::from_iter(each(&again["files"], "action")), ["keep"].into());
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
    for (client, files) in [
        ("claude-code", [".mcp.json", ".claude/settings.json"]),
        ("opencode", ["opencode.json", ".opencode/plugins/holo.js"]),
    ] {
        repo.ok(&["--store", "elsewhere", "setup", client, "--sync"]);
        assert_has(&repo.read(files[0]), "elsewhere");
        assert_has(&repo.read(files[1]), "elsewhere");
        assert_has(&repo.read(files[1]), "--sync");
    }
}

#[test]
fn a_client_is_known_by_its_other_names() {
    let repo = Repo::without_store();
    for (typed, name) in
        [("claude", "claude-code"), ("copilot-cli", "copilot"), ("gemini-cli", "gemini")]
    {
        assert_eq!(repo.json(&["setup", typed, "--dry-run"])["client"], name);
    }
    repo.run(&["setup", "emacs"]).exits(2);
}

#[cfg(unix)]
#[test]
fn without_a_client_those_that_are_found_are_listed_and_nothing_changes() {
    let repo = Repo::without_store();
    let offered = |flags: &[&str]| {
        let mut setup = repo.command(&[&["--json", "setup"], flags].concat());
        let reply = Run::of(setup.env("PATH", repo.path("../bin")), b"").exits(0).json();
        each(&reply["clients"], "command").join(", ")
    };
    assert_eq!(offered(&[]), "");
    repo.write(".cursor/rules/style.mdc", "");
    repo.write("../home/.gemini/settings.json", "{}");
    repo.write("../bin/other", "");
    std::os::unix::fs::symlink(HOLO, repo.path("../bin/codex")).unwrap();
    let before = files(&repo);
    assert_eq!(offered(&[]), "holo setup codex, holo setup cursor, holo setup gemini");
    assert_has(&repo.ok(&["setup", "--local"]), "holo setup cursor --local");
    assert_eq!(files(&repo), before);
    assert!(!repo.store().exists());

    repo.ok(&["setup", "cursor"]);
    assert_eq!(offered(&["--remove"]), "holo setup cursor --remove");
}

#[test]
fn what_two_setups_share_stays_until_the_last_is_removed() {
    let repo = Repo::without_store();
    let before = files(&repo);
    for client in CLIENTS {
        repo.ok(&["setup", client]);
    }
    for (removed, client) in CLIENTS.iter().enumerate() {
        for remaining in &CLIENTS[removed..] {
            let report = diagnosis(&repo, 0, remaining);
            assert!(report.starts_with("ok: ") && report.lines().count() == 1, "{report}");
        }
        repo.ok(&["setup", client, "--remove"]);
        assert_eq!(diagnosis(&repo, 0, client), "");
    }
    assert_eq!(files(&repo), before);
}

#[test]
fn the_server_gets_its_environment_and_its_read_only_tools_are_at_hand() {
    let repo = Repo::without_store();
    for client in ["claude-code", "codex", "gemini"] {
        repo.ok(&["setup", client]);
    }
    for name in ["HOLO_STORE", "HOLO_CONFIG_DIR", "HOLO_DATA_DIR", "XDG_CONFIG_HOME", "PGPASSWORD"]
    {
        assert_has(&repo.read(".codex/config.toml"), &format!("\"{name}\""));
    }
    let gemini = settings(&repo, ".gemini/settings.json");
    assert_eq!(gemini["mcpServers"]["holo"]["env"]["PGPASSWORD"], "$PGPASSWORD");
    assert_eq!(settings(&repo, ".mcp.json")["mcpServers"]["holo"]["alwaysLoad"], true);
    let allowed = ["search", "show", "resume", "review", "idx_check"]
        .map(|tool| format!("mcp__holo__{tool}"));
    assert_eq!(settings(&repo, ".claude/settings.json")["permissions"], json!({"allow": allowed}));
}

#[test]
fn claude_code_has_the_same_hooks_in_a_subfolder() {
    let repo = Repo::without_store();
    let own = json!({"type": "command", "command": "/opt/holo hook session-start"});
    let adjusted = json!({"hooks": {"SessionStart": [{"hooks": [own]}]}});
    repo.write(".claude/settings.json", adjusted.to_string());
    repo.ok(&["setup", "claude-code"]);
    repo.ok(&["guard", "add", "--hook", "claude-code"]);
    let commands = |file| {
        let text = repo.read(file);
        let words = text.split('"').filter(|word| word.starts_with("/opt/holo hook"));
        words.map(str::to_owned).collect::<BTreeSet<_>>()
    };
    assert!(commands(".claude/settings.local.json").contains("/opt/holo hook pre-tool-use"));
    assert_eq!(commands(".claude/settings.local.json"), commands(".claude/settings.json"));
    assert_lacks(&repo.git(&["status", "--porcelain", "--untracked-files"]), "local");
}

#[cfg(unix)]
#[test]
fn a_setup_in_a_worktree_goes_where_the_client_will_look() {
    let (repo, _) = Repo::with_port_claim();
    repo.commit();
    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    repo.ok(&["-C", "../linked", "setup", "claude-code", "--local"]);
    let main = repo.root().canonicalize().unwrap();
    let projects = settings(&repo, "../home/.claude.json")["projects"].take();
    assert_eq!(projects[main.to_str().unwrap()]["mcpServers"]["holo"]["command"], "holo");
    assert_has(&repo.read(".claude/settings.local.json"), "holo hook session-start");

    assert_has(&repo.ok(&["-C", "../linked", "setup", "codex"]), "main checkout");
    assert_eq!(repo.read(".codex/hooks.json"), repo.read("../linked/.codex/hooks.json"));
    assert!(diagnosis_in(&repo, "../linked", 0, "codex").starts_with("ok: "));
    fs::remove_file(repo.path(".codex/hooks.json")).unwrap();
    assert_has(&diagnosis_in(&repo, "../linked", 0, "codex"), "warning: no session-start hook");
}

#[test]
fn an_mcp_write_that_is_cancelled_while_it_waits_is_not_made() {
    let repo = Repo::new();
    let lock = fs::File::options().write(true).open(repo.store().join("lock")).unwrap();
    lock.lock().unwrap();
    let mut server =
        repo.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    send(json!({"id": 0, "method": "initialize", "params": hello}));
    for (id, claim) in [(1, "Waits for the lock"), (2, "Waits in the queue"), (3, "Is wanted")] {
        let call = json!({"name": "remember", "arguments": {"text": claim}});
        send(json!({"id": id, "method": "tools/call", "params": call}));
    }
    for id in [1, 2] {
        send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }
    // Its reply shows that the server has read all that came before it.
    send(json!({"id": 4, "method": "ping"}));
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut next_id =
        || serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()["id"].take();
    assert_eq!([next_id(), next_id()], [0, 4]);
    drop(lock);
    assert_eq!(next_id(), 3);
    drop(input);
    assert!(server.wait().unwrap().success());
    assert_eq!(each(&repo.json(&["list"])["claims"], "text"), ["Is wanted"]);
}
