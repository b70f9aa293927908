//! The plugin for Claude Code, in `plugins/claude-code`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{initialize, settings};
use crate::support::{Repo, Run, assert_has, assert_lacks, items, text};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn marketplace() -> Value {
    let file = fs::read(checkout().join(".claude-plugin/marketplace.json")).expect("a marketplace");
    serde_json::from_slice(&file).expect("JSON")
}

/// A file of the plugin that the marketplace offers.
fn plugin_text(file: &str) -> String {
    let folder = checkout().join(text(&marketplace()["plugins"][0]["source"]));
    fs::read_to_string(folder.join(file)).expect("a file of the plugin")
}

fn plugin_json(file: &str) -> Value {
    serde_json::from_str(&plugin_text(file)).expect("JSON")
}

/// What a hook prints when the plugin runs it, and then when the project's settings do.
fn from_plugin_and_project(repo: &Repo, hook: &str, call: &Value) -> [String; 2] {
    ["/plugin", ""].map(|root| {
        let mut holo = repo.command(&["hook", hook]);
        Run::of(holo.env("CLAUDE_PLUGIN_ROOT", root), call.to_string().as_bytes()).exits(0).stdout
    })
}

#[test]
fn it_has_holos_version_and_what_setup_writes() {
    let manifest = plugin_json(".claude-plugin/plugin.json");
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));

    let repo = Repo::without_store();
    repo.ok(&["setup", "claude-code"]);
    let written = settings(&repo, ".claude/settings.json");
    assert_eq!(plugin_json("hooks/hooks.json"), json!({"hooks": written["hooks"]}));

    // Claude Code starts only one of two servers that have the same command and arguments.
    let mut servers = settings(&repo, ".mcp.json");
    // Most projects have no store, and should not have the tools in every request.
    servers["mcpServers"]["holo"].as_object_mut().unwrap().remove("alwaysLoad");
    assert_eq!(plugin_json(".mcp.json"), servers);

    let prefix = format!("mcp__plugin_{}_", text(&manifest["name"]));
    let rules = items(&written["permissions"]["allow"]).iter();
    let tools: Vec<_> = rules.map(|rule| text(rule).replace("mcp__", &prefix)).collect();
    let allowed = format!("allowed-tools: {}", tools.join(" "));
    assert!(plugin_text("skills/memory/SKILL.md").lines().any(|line| line == allowed), "{allowed}");
}

#[test]
fn without_a_store_it_says_nothing_and_asks_for_no_call() {
    let repo = Repo::without_store();
    let [plugin, project] = from_plugin_and_project(&repo, "session-start", &json!({}));
    assert_eq!(plugin, "");
    assert_has(&project, "holo init");

    let instructions = || initialize(&mut repo.command(&["mcp"]))["instructions"].to_string();
    assert_has(&instructions(), "`holo init` starts a store");
    assert_lacks(&instructions(), "Call `resume`");
    assert!(!repo.store().exists());
    repo.ok(&["init"]);
    assert_has(&instructions(), "Call `resume`");
}

#[test]
fn beside_a_setup_each_packet_and_notice_comes_once() {
    let (repo, _) = Repo::with_port_claim();
    let answers = |hook, mut call: Value| {
        call["session_id"] = "one".into();
        from_plugin_and_project(&repo, hook, &call).map(|reply| reply.contains("The port is 8080"))
    };
    for source in ["startup", "compact", "compact"] {
        assert_eq!(answers("session-start", json!({"source": source})), [true, false], "{source}");
    }
    assert_eq!(answers("session-start", json!({"agent_id": "sub"})), [true, false]);
    repo.set_port(9090);
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": repo.path("config.toml")}});
    assert_eq!(answers("post-edit", edit), [true, false]);

    let without_the_plugin = repo.pipe(&["hook", "session-start"], r#"{"session_id": "two"}"#);
    assert_has(&without_the_plugin.stdout, "The port is 8080");
}

#[cfg(unix)]
#[test]
fn doctor_knows_it_while_it_is_turned_on() {
    use super::{diagnosis, findings};

    let repo = Repo::new();
    let marketplace = marketplace();
    let id = [&marketplace["plugins"][0]["name"], &marketplace["name"]].map(text).join("@");
    let switch = |is_on: bool| json!({"enabledPlugins": {&id: is_on}}).to_string();
    repo.write("../home/.claude/settings.json", switch(true));
    assert_eq!(diagnosis(&repo, 0, "claude-code"), "ok: plugin: MCP server, hooks, skill\n");

    let mut doctor = repo.command(&["--json", "doctor"]);
    let without_holo = Run::of(doctor.env("PATH", repo.home()), b"").exits(0).json();
    assert_has(&findings(&without_holo, "claude-code"), "warning: the plugin will not start");

    repo.ok(&["guard", "add", "--command", "git push"]);
    assert_has(&diagnosis(&repo, 0, "guards"), "claude-code can run guarded commands");

    repo.write(".claude/settings.json", switch(false));
    assert_has(&diagnosis(&repo, 0, "agents"), "none is connected");
}
