//! Setting guards, and the hook that enforces those on commands.

use std::fs;

use serde_json::{Value, json};

use crate::permits::with_key;
use crate::support::{Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

fn guarded() -> Repo {
    let repo = with_key();
    repo.ok(&["guard", "add", "--command", "git push"]);
    repo
}

fn hook(repo: &Repo, call: &Value) -> Run {
    repo.pipe(&["hook", "pre-tool-use"], call.to_string()).exits(0)
}

/// Why the hook denies `command`, or nothing if it is silent.
fn denial(repo: &Repo, command: &str) -> Option<String> {
    let call = json!({"cwd": repo.root(), "tool_name": "Bash", "tool_input": {"command": command}});
    let run = hook(repo, &call);
    assert_eq!(run.stderr, "");
    let reply = (!run.stdout.is_empty()).then(|| run.json()["hookSpecificOutput"].clone())?;
    assert_eq!([&reply["hookEventName"], &reply["permissionDecision"]], ["PreToolUse", "deny"]);
    Some(text(&reply["permissionDecisionReason"]).to_owned())
}

#[test]
fn the_hook_is_silent_unless_a_guard_covers_the_command() {
    let repo = Repo::without_store();
    assert_eq!(denial(&repo, "git push"), None);
    assert_eq!(repo.pipe(&["hook", "pre-tool-use"], "{").exits(0).stdout, "");

    repo.ok(&["guard", "add", "--command", "git push"]);
    assert!(denial(&repo, "make && sudo git push").is_some());
    assert_eq!(denial(&repo, "git commit -m 'git push'"), None);
    let patch = json!({"tool_name": "apply_patch", "tool_input": {"command": "git push"}});
    assert_eq!(hook(&repo, &patch).stdout, "");

    repo.ok(&["guard", "remove", "--command", "git push"]);
    assert_eq!(denial(&repo, "git push"), None);
}

#[test]
fn a_kept_permit_lets_its_exact_command_through_once() {
    let repo = guarded();
    assert_has(
        &denial(&repo, "git push origin").unwrap(),
        "holo permit issue -- git push origin\n",
    );
    repo.ok(&["permit", "issue", "--", "git", "push", "origin"]);
    for other in ["git push origin -f", "cd api && git push origin", "A=1 git push origin"] {
        assert!(denial(&repo, other).is_some(), "{other}");
    }
    repo.write("api/file", "");
    let elsewhere = json!({"command": "git push origin", "workdir": "api"});
    assert_has(&hook(&repo, &json!({"cwd": repo.root(), "tool_input": elsewhere})).stdout, "deny");
    assert_eq!(each(&repo.json(&["permit", "list"])["permits"], "status"), ["usable"]);

    assert_eq!(denial(&repo, "git  push 'origin' 2>&1"), None);
    assert_has(&denial(&repo, "git push origin").unwrap(), "has been used");
}

#[test]
fn a_compound_line_needs_a_permit_for_all_of_it() {
    let (repo, line) = (guarded(), "make && git push $REMOTE");
    assert_has(&denial(&repo, line).unwrap(), &format!("holo permit issue -- sh -c '{line}'"));
    repo.ok(&["permit", "issue", "--", "sh", "-c", line]);
    let id = text(&repo.json(&["permit", "list"])["permits"][0]["id"])[..8].to_owned();
    repo.ok(&["permit", "revoke", &id]);
    assert_has(&denial(&repo, line).unwrap(), "revoked");
    repo.ok(&["permit", "issue", "--", "sh", "-c", line]);
    assert_eq!(denial(&repo, line), None);
}

#[test]
fn holo_run_passes_the_hook_and_spends_the_one_use_itself() {
    let repo = with_key();
    repo.ok(&["guard", "add", "--command", "git tag"]);
    repo.ok(&["permit", "issue", "--out", "../permit", "--", "git", "tag", "v1"]);
    assert!(denial(&repo, "git tag v1").is_some());
    assert_eq!(denial(&repo, "holo run --permit ../permit -- git tag v1"), None);
    repo.ok(&["run", "--permit", "../permit", "--", "git", "tag", "v1"]);
    assert_eq!(repo.git(&["tag"]), "v1");
}

#[test]
fn when_holo_fails_a_guarded_command_is_denied() {
    let repo = guarded();
    repo.remember("Something", &[]);
    repo.ok(&["permit", "issue", "--", "git", "push"]);
    let only_the_guarded_is_denied = || {
        assert!(denial(&repo, "git push").is_some());
        assert_eq!(denial(&repo, "git status"), None);
    };
    repo.write(&repo.segments()[0], "damage\n");
    only_the_guarded_is_denied();
    fs::remove_dir_all(repo.store()).unwrap();
    only_the_guarded_is_denied();

    assert_has(&repo.pipe(&["hook", "pre-tool-use"], "{").exits(0).stdout, "deny");
    repo.write("../home/holo/guards.json", "{\"comands\": []}");
    assert_has(&denial(&repo, "git status").unwrap(), "guards.json");
    repo.refuses(&["guard", "add", "--command", "rm"], 3, "illegible_config");
}

#[test]
fn cursor_is_denied_in_its_own_format() {
    let repo = guarded();
    let call = json!({
        "hook_event_name": "preToolUse",
        "workspace_roots": [repo.root()],
        "tool_name": "Shell",
        "tool_input": {"command": "git push"},
    });
    assert_eq!(hook(&repo, &call).json()["permission"], "deny");
}

#[test]
fn the_hook_is_installed_on_request_and_removed_with_the_setup() {
    let repo = guarded();
    for (client, file) in [
        ("claude-code", ".claude/settings.json"),
        ("codex", ".codex/hooks.json"),
        ("copilot", ".github/hooks/holo-copilot.json"),
        ("cursor", ".cursor/hooks.json"),
        ("gemini", ".gemini/settings.json"),
        ("opencode", ".opencode/plugins/holo.js"),
        ("vscode", ".github/hooks/holo.json"),
    ] {
        repo.ok(&["setup", client]);
        let hook =
            if client == "opencode" { r#"["pre-tool-use"]"# } else { "holo hook pre-tool-use" };
        assert_lacks(&repo.read(file), hook);
        assert_has(&repo.ok(&["doctor"]), &format!("holo guard add --hook {client}"));
        assert_eq!(repo.json(&["guard", "add", "--hook", client])["files"][0]["path"], file);
        assert_eq!(repo.json(&["guard", "add", "--hook", client])["files"], json!([]));
        assert_has(&repo.read(file), hook);
        assert_lacks(&repo.ok(&["doctor"]), "--hook");
        repo.ok(&["setup", client, "--remove"]);
        assert!(!repo.path(file).exists());
    }

    repo.ok(&["guard", "add", "--hook", "claude-code"]);
    assert_has(&repo.read(".claude/settings.local.json"), "PreToolUse");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_guard_on_writes_belongs_to_one_store_and_keeps_its_first_head() {
    let repo = Repo::new();
    let first = repo.remember("First", &[]);
    repo.ok(&["guard", "add", "erase"]);
    repo.remember("Second", &[]);
    let guards = json!([{"action": "erase", "since": [first]}]);
    assert_eq!(repo.json(&["guard", "add", "erase"])["writes"], guards);

    repo.copy_store("../copy");
    assert_eq!(repo.json(&["--store", "../copy", "guard", "list"])["writes"], json!([]));
    fs::rename(repo.store(), repo.path("../moved")).unwrap();
    assert_eq!(repo.json(&["--store", "../moved", "guard", "list"])["writes"], guards);
    fs::rename(repo.path("../copy"), repo.store()).unwrap();
    assert_eq!(repo.json(&["guard", "list"])["writes"], guards);

    repo.refuses(&["guard", "remove", "correct"], 2, "no_such_guard");
    repo.refuses(&["guard", "add", "--command", "a | b"], 2, "invalid_pattern");
    assert_eq!(repo.json(&["guard", "remove", "erase"])["writes"], json!([]));
}

#[test]
fn the_mcp_server_offers_no_way_to_trust_sign_or_unguard() {
    let repo = guarded();
    let settings = || files_under(&repo.home()).iter().map(|it| repo.read(it)).collect::<Vec<_>>();
    let before = settings();
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let unguard = json!({"name": "guard_remove", "arguments": {"command": "git push"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
        json!({"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": unguard}),
    ];
    let run = repo.pipe(&["mcp"], messages.map(|message| format!("{message}\n")).concat());
    let replies = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let listed = replies.into_iter().find(|reply| reply["id"] == 2).unwrap();
    for tool in items(&listed["result"]["tools"]) {
        for word in ["trust", "guard", "key", "sign", "issue", "approve", "seal"] {
            assert_lacks(text(&tool["name"]), word);
        }
    }
    assert_eq!(settings(), before);
}

#[test]
fn the_hook_denies_a_command_whose_manifest_changed() {
    let repo = with_key();
    repo.ok(&["guard", "add", "--command", "make deploy"]);
    repo.write("Makefile", "deploy:\n\ttrue\n");
    repo.ok(&["permit", "issue", "--", "make", "deploy"]);
    repo.write("Makefile", "deploy:\n\tfalse\n");
    assert_has(&denial(&repo, "make deploy").unwrap(), "Makefile changed");
    repo.write("Makefile", "deploy:\n\ttrue\n");
    assert_eq!(denial(&repo, "make deploy"), None);
}

#[test]
fn a_guarded_agent_cannot_lift_its_guard_or_permit_itself() {
    let lines = [
        "holo guard remove --command 'git push'",
        "holo permit issue -- git push",
        "npx holo-invariant@latest permit issue -- git push",
        "uvx holo-invariant guard remove --command 'git push'",
        "holo key new --no-passphrase k && holo trust add k.pub",
        "export HOLO_CONFIG_DIR=../own",
        "HOLO_CONFIG_DIR=../own holo run -- git push",
    ];
    let (free, repo) = (with_key(), guarded());
    for line in lines {
        assert_eq!(denial(&free, line), None);
        assert!(denial(&repo, line).is_some(), "{line}");
    }
    for line in [
        "npx holo-invariant guard list",
        "holo guard list",
        "holo permit list",
        "HOLO_CONFIG_DIR=x cargo test",
    ] {
        assert_eq!(denial(&repo, line), None);
    }
}
