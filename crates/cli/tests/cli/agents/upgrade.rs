//! Running `setup` over the files that an earlier release wrote.

use serde_json::{Value, json};

use super::{diagnosis, files, settings};
use crate::support::{Repo, assert_has, assert_lacks};

fn handler(hook: &str) -> Value {
    json!({"type": "command", "command": format!("holo hook {hook}"), "timeout": 60})
}

fn grouped(editors: &str, shells: &str) -> Value {
    json!({"hooks": {
        "SessionStart": [{"hooks": [handler("session-start")]}],
        "PostToolUse": [{"matcher": format!("{editors}|{shells}"), "hooks": [handler("post-edit")]}],
        "PreToolUse": [{"matcher": shells, "hooks": [handler("pre-tool-use")]}],
    }})
}

/// The handlers of each event, in an order that does not depend on which was added first.
fn sorted_hooks(repo: &Repo, file: &str) -> Value {
    let mut settings = settings(repo, file);
    for list in settings["hooks"].as_object_mut().expect("hooks").values_mut() {
        list.as_array_mut().expect("a list").sort_by_key(Value::to_string);
    }
    settings
}

#[test]
fn earlier_hooks_become_what_a_new_setup_writes() {
    let flat = json!({"hooks": {
        "SessionStart": [handler("session-start")],
        "PostToolUse": [handler("post-edit")],
        "PreToolUse": [handler("pre-tool-use")],
    }});
    let claude = grouped("Edit|MultiEdit|Write|NotebookEdit", "Bash|PowerShell");
    for (client, file, earlier) in [
        ("claude-code", ".claude/settings.json", claude),
        ("codex", ".codex/hooks.json", grouped("apply_patch", "Bash")),
        ("vscode", ".github/hooks/holo.json", flat),
    ] {
        let repo = Repo::without_store();
        repo.ok(&["setup", client]);
        repo.ok(&["guard", "add", "--hook", client]);
        let new = sorted_hooks(&repo, file);

        repo.write(file, format!("{earlier:#}\n"));
        assert_has(&diagnosis(&repo, 0, client), "out of date");
        repo.ok(&["setup", client]);
        assert_eq!(sorted_hooks(&repo, file), new, "{client}");
        assert_lacks(&diagnosis(&repo, 0, client), "warning");
    }
}

#[test]
fn what_the_user_adjusted_stays_and_the_new_hooks_follow_it() {
    let repo = Repo::without_store();
    let mut earlier = grouped("apply_patch|Mine", "Bash");
    let own =
        json!({"type": "command", "command": "/opt/holo hook post-edit --store /s", "timeout": 5});
    earlier["hooks"]["PostToolUse"][0]["hooks"][0] = own;
    earlier["hooks"] = json!({"PostToolUse": earlier["hooks"]["PostToolUse"]});
    repo.write(".codex/hooks.json", earlier.to_string());
    let server = "[mcp_servers.holo]\ncommand = '/opt/holo' # mine\nargs = ['mcp']\n";
    repo.write(".codex/config.toml", server);

    repo.ok(&["setup", "codex"]);
    let hooks = settings(&repo, ".codex/hooks.json")["hooks"].take();
    assert_eq!(hooks["PostToolUse"][0], earlier["hooks"]["PostToolUse"][0]);
    let prompt = &hooks["UserPromptSubmit"][0]["hooks"][0]["command"];
    assert_eq!(prompt, "/opt/holo hook prompt --store /s --client codex ; exit 0");
    assert_has(&repo.read(".codex/config.toml"), &format!("{server}env_vars = [\"HOLO_STORE\""));

    let once = files(&repo);
    repo.ok(&["setup", "codex"]);
    assert_eq!(files(&repo), once);
}
