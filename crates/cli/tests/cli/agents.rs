//! Connecting coding agents: `setup`, and what `doctor` makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{HOLO, Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

const CLIENTS: [&str; 4] = ["claude-code", "codex", "cursor", "vscode"];

/// Every file of the working tree and the home directory.
fn files(repo: &Repo) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = [repo.root(), repo.home()].into_iter().flat_map(|dir| files_under(&dir));
    let outside_git = all.filter(|file| !file.starts_with(repo.path(".git")));
    outside_git.map(|file| (file.clone(), fs::read(file).expect("a readable file"))).collect()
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
