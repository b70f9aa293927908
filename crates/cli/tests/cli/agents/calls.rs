//! The hooks that `setup` writes, run as each client runs them.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};

use super::settings;
use crate::support::{Repo, Run, assert_has, assert_lacks, items, text};

pub(super) const HOOK_FILES: [(&str, &str); 6] = [
    ("claude-code", ".claude/settings.json"),
    ("codex", ".codex/hooks.json"),
    ("copilot", ".github/hooks/holo-copilot.json"),
    ("cursor", ".cursor/hooks.json"),
    ("gemini", ".gemini/settings.json"),
    ("vscode", ".github/hooks/holo.json"),
];

/// The commands in an event's `list`, but for those whose matcher leaves out `tool`.
pub(super) fn commands<'a>(list: &'a Value, tool: Option<&str>) -> Vec<&'a str> {
    let matches = |item: &&Value| match (item["matcher"].as_str(), tool) {
        (Some(matcher), Some(tool)) => matcher.split('|').any(|name| name == tool),
        _ => true,
    };
    let handler = |item: &'a Value| item["hooks"].get(0).unwrap_or(item);
    items(list).iter().filter(matches).map(|item| text(&handler(item)["command"])).collect()
}

pub(super) fn shell(repo: &Repo, line: &str) -> Command {
    let mut shell = repo.program("/bin/sh");
    shell.args(["-c", line]);
    shell
}

/// The replies of `client`'s hooks to `event`, whose call has `fields` too.
fn replies(repo: &Repo, client: &str, event: &str, fields: &Value) -> Vec<Value> {
    let mut call = json!({"hook_event_name": event, "session_id": client, "cwd": repo.root()});
    for (key, value) in fields.as_object().expect("an object") {
        call[key] = value.clone();
    }
    let (_, file) = HOOK_FILES.iter().find(|(name, _)| *name == client).expect("a client");
    let hooks = settings(repo, file)["hooks"].take();
    let runs = commands(&hooks[event], call["tool_name"].as_str())
        .into_iter()
        .map(|line| Run::of(&mut shell(repo, line), call.to_string().as_bytes()).exits(0));
    runs.filter(|run| !run.stdout.is_empty()).map(|run| run.json()).collect()
}

/// The text of the one reply, which has to be nested and to name `event`.
#[track_caller]
fn nested_context(repo: &Repo, client: &str, event: &str, fields: &Value) -> String {
    let replies = replies(repo, client, event, fields);
    let context = text(&replies[0]["hookSpecificOutput"]["additionalContext"]);
    let nested = json!({"hookEventName": event, "additionalContext": context});
    assert_eq!(replies, [json!({"hookSpecificOutput": nested})]);
    context.to_owned()
}

fn set_up(client: &str) -> Repo {
    let (repo, _) = Repo::with_port_claim();
    repo.commit();
    repo.ok(&["setup", client]);
    repo
}

fn run_of(tool: &str, command: &str) -> Value {
    json!({"tool_name": tool, "tool_input": {"command": command}})
}

#[test]
fn each_client_gets_the_packet_in_its_own_shape() {
    let repo = set_up("codex");
    for client in ["copilot", "cursor", "gemini", "vscode"] {
        repo.ok(&["setup", client]);
    }
    let packet = nested_context(&repo, "codex", "SessionStart", &json!({}));
    assert_has(&packet, "The port is 8080");
    assert_eq!(nested_context(&repo, "gemini", "SessionStart", &json!({})), packet);
    let reply = |client, event| replies(&repo, client, event, &json!({})).remove(0);
    assert_eq!(reply("copilot", "SessionStart"), json!({"additionalContext": packet}));
    assert_eq!(reply("cursor", "sessionStart"), json!({"additional_context": packet}));
    let either = reply("vscode", "SessionStart");
    assert_eq!(either["additionalContext"], packet);
    assert_eq!(either["hookSpecificOutput"]["additionalContext"], packet);

    let mut under_copilot = repo.command(&["hook", "session-start"]);
    let run = Run::of(under_copilot.env("COPILOT_CLI", "1"), b"{}").exits(0);
    assert_eq!(run.json(), json!({"additionalContext": packet}));
}

#[test]
fn a_prompt_and_a_read_through_the_shell_bring_up_claims() {
    for (client, prompted, after_tool, shell) in [
        ("claude-code", "UserPromptSubmit", "PostToolUse", "Bash"),
        ("codex", "UserPromptSubmit", "PostToolUse", "Bash"),
        ("gemini", "BeforeAgent", "AfterTool", "run_shell_command"),
    ] {
        let repo = set_up(client);
        repo.remember("Invoices are rounded half to even", &[]);
        let prompt = json!({"prompt": "How are invoices rounded?"});
        assert_has(&nested_context(&repo, client, prompted, &prompt), "half to even");
        let read = run_of(shell, "nl -ba config.toml | sed -n 1,9p");
        assert_has(&nested_context(&repo, client, after_tool, &read), "The port is 8080");
    }
}

#[test]
fn a_command_that_fails_is_told_what_it_broke() {
    let repo = set_up("claude-code");
    repo.set_port(9090);
    let failed = run_of("Bash", "sed -i s/8080/9090/ config.toml; false");
    assert_has(&nested_context(&repo, "claude-code", "PostToolUseFailure", &failed), "now 9090");
}

#[test]
fn a_subagent_gets_the_packet_and_its_parent_hears_of_its_edit() {
    let repo = set_up("claude-code");
    let context = |event, fields: &Value| nested_context(&repo, "claude-code", event, fields);
    context("SessionStart", &json!({}));
    assert_has(&context("SubagentStart", &json!({"agent_id": "1"})), "The port is 8080");
    repo.set_port(9090);
    let edit =
        json!({"agent_id": "1", "tool_name": "Edit", "tool_input": {"file_path": "config.toml"}});
    assert_has(&context("PostToolUse", &edit), "now 9090");
    assert_has(&context("PostToolUse", &json!({"tool_name": "Agent"})), "now 9090");
}

#[test]
fn a_parent_hears_of_the_edit_of_a_subagent_whose_calls_look_like_its_own() {
    let repo = set_up("gemini");
    let delegation = json!({"tool_name": "invoke_agent"});
    replies(&repo, "gemini", "BeforeTool", &delegation);
    repo.set_port(9090);
    let edit = json!({"tool_name": "replace", "tool_input": {"file_path": "config.toml"}});
    for call in [&edit, &delegation] {
        assert_has(&nested_context(&repo, "gemini", "AfterTool", call), "now 9090");
    }
}

#[test]
fn a_client_that_only_announces_compaction_is_told_its_claims_again() {
    for (client, after_tool, reader, compacting) in [
        ("copilot", "PostToolUse", "Read", "PreCompact"),
        ("cursor", "postToolUse", "Read", "preCompact"),
        ("gemini", "AfterTool", "read_file", "PreCompress"),
    ] {
        let repo = set_up(client);
        let read = json!({"tool_name": reader, "tool_input": {"file_path": "config.toml"}});
        let notices = || replies(&repo, client, after_tool, &read).len();
        assert_eq!([notices(), notices()], [1, 0], "{client}");
        assert!(replies(&repo, client, compacting, &json!({})).is_empty());
        assert_eq!(notices(), 1, "{client}");
    }
}

#[test]
fn no_hook_fails_where_holo_is_missing_or_fails() {
    let repo = Repo::without_store();
    repo.write("../failing/other", "");
    symlink("/usr/bin/false", repo.path("../failing/holo")).unwrap();
    for (client, file) in HOOK_FILES {
        repo.ok(&["setup", client]);
        let hooks = settings(&repo, file)["hooks"].take();
        let lines = hooks.as_object().unwrap().values().flat_map(|list| commands(list, None));
        let lines: Vec<_> = lines.collect();
        assert!(lines.len() >= 5, "{client}");
        for line in lines {
            for path in ["../nowhere", "../failing"] {
                Run::of(shell(&repo, line).env("PATH", repo.path(path)), b"").exits(0);
            }
        }
    }
}

#[test]
fn the_guard_stops_commands_in_every_shape_and_no_other_tool() {
    let repo = Repo::new();
    repo.ok(&["guard", "add", "--command", "git push"]);
    let nested = "/hookSpecificOutput/permissionDecision";
    for (client, event, tool, decision) in [
        ("claude-code", "PreSkillShellCommand", "Bash", nested),
        ("copilot", "PreToolUse", "Bash", "/permissionDecision"),
        ("gemini", "BeforeTool", "run_shell_command", "/decision"),
    ] {
        repo.ok(&["setup", client]);
        repo.ok(&["guard", "add", "--hook", client]);
        let mut call = run_of(tool, "git push");
        if client != "claude-code" {
            call["timestamp"] = "2027-01-01T00:00:00Z".into();
        }
        let reply = replies(&repo, client, event, &call).remove(0);
        assert_eq!(reply.pointer(decision), Some(&json!("deny")), "{client}");
        assert_eq!(reply.pointer("/hookSpecificOutput/hookEventName").map_or(event, text), event);
    }
    let hooks = settings(&repo, ".github/hooks/holo-copilot.json")["hooks"].take();
    assert!(commands(&hooks["PreToolUse"], Some("Read")).is_empty());
}

#[test]
fn two_copies_of_a_hook_give_one_packet_and_spend_one_permit() {
    let repo = crate::permits::with_key();
    for client in ["claude-code", "vscode"] {
        repo.ok(&["setup", client]);
        repo.ok(&["guard", "add", "--command", "git push", "--hook", client]);
    }
    let from_both_files = |event, mut call: Value, time| {
        (call["timestamp"], call["session_id"]) = (json!(time), json!("one"));
        ["claude-code", "vscode"].map(|client| replies(&repo, client, event, &call).len())
    };
    assert_eq!(from_both_files("SessionStart", json!({}), 1), [1, 0]);
    assert_eq!(from_both_files("SessionStart", json!({}), 2), [1, 0]);

    let denials = |time| from_both_files("PreToolUse", run_of("Bash", "git push"), time);
    assert_eq!(denials(3), [1, 1]);
    repo.ok(&["permit", "issue", "--", "git", "push"]);
    assert_eq!(denials(4), [0, 0]);
    assert_eq!(denials(5), [1, 1]);
}

#[test]
fn the_packet_leaves_out_only_what_the_calling_client_loads() {
    let repo = set_up("codex");
    repo.ok(&["setup", "claude-code"]);
    repo.write("CLAUDE.md", "- Test data is named after ferries\n");
    repo.write("AGENTS.md", "- Branches are named after orchards\n");
    repo.ok(&["import", "CLAUDE.md"]);
    repo.ok(&["import", "AGENTS.md"]);
    for (client, loaded, other) in
        [("claude-code", "ferries", "orchards"), ("codex", "orchards", "ferries")]
    {
        let packet = nested_context(&repo, client, "SessionStart", &json!({}));
        assert_lacks(&packet, loaded);
        assert_has(&packet, other);
    }
}
