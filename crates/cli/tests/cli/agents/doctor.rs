//! `doctor` does not say ok for a setup that its client will not load.

use std::fs;

use super::{diagnosis, diagnosis_in};
use crate::support::{Repo, assert_has, assert_lacks};

/// Sets `client` up, lets `spoil` change something, and checks the warning that follows.
#[track_caller]
fn check(client: &str, spoil: impl FnOnce(&Repo), warning: &str) {
    let repo = Repo::without_store();
    repo.ok(&["setup", client]);
    assert_lacks(&diagnosis(&repo, 0, client), "warning");
    spoil(&repo);
    let report = diagnosis(&repo, 0, client);
    assert_has(&report, warning);
    assert_lacks(&report, "ok: ");
}

fn replace(file: &str, old: &str, new: &str) -> impl FnOnce(&Repo) {
    move |repo| repo.write(file, repo.read(file).replacen(old, new, 1))
}

fn write(file: &str, text: &str) -> impl FnOnce(&Repo) {
    move |repo| repo.write(file, text)
}

const CLAUDE: &str = ".claude/settings.json";
const GEMINI: &str = ".gemini/settings.json";

#[test]
fn a_part_that_is_missing_or_cannot_run_is_named() {
    let repo = Repo::new();
    assert_has(&diagnosis(&repo, 0, "agents"), "none is connected");
    repo.ok(&["setup", "cursor"]);
    let parts = "MCP server, session-start hook, post-read hook, post-edit hook, guidance";
    assert_eq!(diagnosis(&repo, 0, "cursor"), format!("ok: {parts}\n"));

    repo.write(".cursor/hooks.json", "{}");
    repo.write(".cursor/mcp.json", r#"{"mcpServers": {"holo": {"command": "./gone/holo"}}}"#);
    let report = diagnosis(&repo, 0, "cursor");
    assert_has(&report, "warning: no session-start hook in .cursor/hooks.json");
    assert_has(&report, "warning: `./gone/holo` is not a program");

    repo.write(".cursor/mcp.json", r#"{"mcpServers": {"holo": "#);
    assert_has(&diagnosis(&repo, 1, "cursor"), "broken: .cursor/mcp.json: it is not valid JSON");
    assert_eq!(diagnosis(&repo, 1, "codex"), "");

    check("vscode", write(".mcp.json", "{}"), "no MCP server in .mcp.json");
    check("claude-code", replace(CLAUDE, "SubagentStart", "Stop"), "incomplete or out of date");
}

#[test]
fn an_entry_of_the_wrong_shape_is_named() {
    let flat = r#"{"hooks": {"SessionStart": [{"command": "holo hook session-start"}]}}"#;
    check("codex", write(".codex/hooks.json", flat), "is not inside a group");
    check("claude-code", replace(CLAUDE, r#""type": "command","#, ""), "lacks `\"type\"");
    check("claude-code", replace(CLAUDE, "Read|Bash|PowerShell", "Grep"), "none of the tools");
    check("claude-code", replace(CLAUDE, "{", "{ // ours"), "has a comment");
    check("gemini", replace(GEMINI, "60000", "60"), "the unit is milliseconds");
    check("copilot", replace(".mcp.json", "\"mcp\"", "\"serve\""), "does not run `holo mcp`");
}

#[test]
fn a_setting_that_turns_holo_off_is_named() {
    let off = r#"{"disableAllHooks": true,"#;
    check("claude-code", replace(".claude/settings.local.json", "{", off), "turns hooks off");
    check("copilot", replace(".github/hooks/holo-copilot.json", "{", off), "turns hooks off");
    let codex = ".codex/config.toml";
    check("codex", replace(codex, "[mcp", "[features]\nhooks = false\n[mcp"), "`features.hooks`");
    check("codex", replace(codex, "command", "enabled = false\ncommand"), "is turned off");
    check("codex", write("AGENTS.override.md", "# Mine\n"), "hides the guidance");
    check("gemini", replace(GEMINI, "{", r#"{"mcp": {"excluded": ["holo"]},"#), "the server off");
    check(
        "opencode",
        replace("opencode.json", "\"type", "\"enabled\": false, \"type"),
        "turned off",
    );
}

#[cfg(unix)]
#[test]
fn a_server_that_the_user_turned_off_in_claude_code_is_named() {
    let turn_off = |repo: &Repo| {
        let project = repo.root().canonicalize().unwrap().display().to_string();
        let state = serde_json::json!({"projects": {project: {"disabledMcpServers": ["holo"]}}});
        repo.write("../home/.claude.json", state.to_string());
    };
    check("claude-code", turn_off, "turns the server off");
}

#[cfg(unix)]
#[test]
fn hooks_that_the_user_turned_off_enforce_no_guard_unless_the_project_turns_them_on() {
    let repo = Repo::without_store();
    repo.ok(&["setup", "claude-code"]);
    repo.ok(&["guard", "add", "--command", "git push", "--hook", "claude-code"]);
    repo.write("../home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_has(&diagnosis(&repo, 0, "guards"), "claude-code can run guarded commands");
    replace(CLAUDE, "{", r#"{"disableAllHooks": false,"#)(&repo);
    assert_eq!(diagnosis(&repo, 0, "guards"), "");
}

#[test]
fn a_shared_file_that_git_ignores_is_named_until_it_is_tracked() {
    let repo = Repo::without_store();
    repo.write(".gitignore", ".mcp.json\n");
    assert_has(&repo.ok(&["setup", "claude-code", "--dry-run"]), "git ignores .mcp.json");
    assert_has(&repo.ok(&["setup", "claude-code"]), "git ignores .mcp.json");
    let expected = "warning: git ignores .mcp.json, so teammates will not get it\n";
    assert_eq!(diagnosis(&repo, 0, "claude-code"), expected);
    repo.git(&["add", "--force", ".mcp.json"]);
    assert_lacks(&diagnosis(&repo, 0, "claude-code"), "warning");
}

#[test]
fn a_client_that_would_miss_the_setup_from_a_subfolder_is_named() {
    let as_in_a_fresh_clone =
        |repo: &Repo| fs::remove_file(repo.path(".claude/settings.local.json")).unwrap();
    check("claude-code", as_in_a_fresh_clone, "starts in a subfolder has none");

    let repo = Repo::without_store();
    repo.write("api/file", "");
    repo.ok(&["setup", "gemini"]);
    repo.ok(&["setup", "codex"]);
    assert_has(&diagnosis_in(&repo, "api", 0, "gemini"), "warning: started in this subfolder");
    assert_lacks(&diagnosis_in(&repo, "api", 0, "codex"), "warning");
}
