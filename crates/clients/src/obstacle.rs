//! Finds what keeps a client from loading a setup, although all of its parts are in place.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::DocumentMut;

use crate::edit::{PROGRAM, TextFile};
use crate::part::Part;
use crate::{Client, Reach, Role, Site, settings};

/// Why a client will not load some of a setup.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Obstacle {
    #[error("the {role} in {} {defect}", path.display())]
    Defect { role: Role, path: PathBuf, defect: &'static str },
    #[error("`{setting}` in {} turns {} off", path.display(), if *is_server { "the server" } else { "hooks" })]
    TurnedOff { setting: &'static str, path: PathBuf, is_server: bool },
    #[error("{} has a comment or a trailing comma, so the client passes over all of it", .0.display())]
    NotStrictJson(PathBuf),
    #[error("git ignores {}, so teammates will not get it", .0.display())]
    Ignored(PathBuf),
    #[error("AGENTS.override.md hides the guidance in AGENTS.md")]
    HiddenGuidance,
    #[error("started in this subfolder, the client does not read the project's settings")]
    Subfolder,
}

impl Obstacle {
    /// What a person can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Defect { .. } => "fix that entry, or delete it and run `holo setup` again",
            Self::TurnedOff { .. } => "change that setting",
            Self::NotStrictJson(_) => "make that file plain JSON",
            Self::Ignored(_) => "commit it with `git add --force`, or use `holo setup --local`",
            Self::HiddenGuidance => "copy the guidance into that file",
            Self::Subfolder => "start it in the top folder, or run `holo setup --local`",
        }
    }

    /// All that stand in the way of the setup that has these `parts`.
    pub(crate) fn find(client: Client, reach: Reach, parts: &[Part], site: &Site) -> Vec<Self> {
        let mut found = Vec::new();
        for part in parts {
            if let Some(defect) = part.find().and_then(|found| found.defect) {
                let (role, path) = (part.role, site.shorten(&part.path));
                found.push(Self::Defect { role, path, defect });
            }
        }
        found.extend(Self::to_hooks(client, parts, site));
        found.extend(server_switch(client, reach, site));
        if reach == Reach::Local {
            return found;
        }

        // Claude Code's copy for subfolders is meant to be ignored.
        let is_for_the_team = |part: &&Part| {
            part.role == Role::Server || (!part.is_borrowed && part.path.starts_with(&site.root))
        };
        let ignored = files(parts.iter().filter(is_for_the_team)).filter(|path| site.ignores(path));
        found.extend(ignored.map(|path| Self::Ignored(site.shorten(path))));
        let overriding = TextFile::read(&site.root.join("AGENTS.override.md"));
        if client == Client::Codex
            && overriding.is_ok_and(|file| file.exists() && !file.text().contains("holo:begin"))
        {
            found.push(Self::HiddenGuidance);
        }
        let reads_only_where_it_starts =
            client == Client::Gemini || (client == Client::ClaudeCode && site.git_dir.is_none());
        if reads_only_where_it_starts && site.is_in_subfolder {
            found.push(Self::Subfolder);
        }
        found
    }

    /// Those that keep every hook in a file from running.
    pub(crate) fn to_hooks(client: Client, parts: &[Part], site: &Site) -> Vec<Self> {
        let mut found = Vec::from_iter(hook_switch(client, site));
        let is_hook = |part: &&Part| matches!(part.role, Role::SessionStart | Role::PreToolUse);
        for path in files(parts.iter().filter(is_hook)) {
            let text = TextFile::read(path).map(|file| file.text()).unwrap_or_default();
            let Some(content) = settings::parse_loosely(&text).filter(Value::is_object) else {
                continue;
            };
            let is_strict = matches!(client, Client::ClaudeCode | Client::Codex | Client::Copilot);
            if is_strict && serde_json::from_str::<Value>(&text).is_err() {
                found.push(Self::NotStrictJson(site.shorten(path)));
            }
            let is_copilots = matches!(client, Client::Copilot | Client::VsCode);
            if is_copilots && content["disableAllHooks"] == true {
                found.push(turned_off("disableAllHooks", path, false, site));
            }
        }
        found
    }
}

fn files<'a>(parts: impl Iterator<Item = &'a Part>) -> impl Iterator<Item = &'a Path> {
    let mut paths: Vec<_> = parts.map(|part| part.path.as_path()).collect();
    paths.dedup();
    paths.into_iter()
}

/// The files of `client`'s settings, each before those that it overrides.
fn settings_files(client: Client, site: &Site) -> Vec<PathBuf> {
    let project = |path: &str| site.root.join(path);
    let (mut files, users) = match client {
        Client::ClaudeCode => {
            let local = ".claude/settings.local.json";
            let shared = project(".claude/settings.json");
            (vec![project(local), site.main_root.join(local), shared], "settings.json")
        }
        Client::Codex => (vec![project(".codex/config.toml")], "config.toml"),
        Client::Copilot => {
            let names = [".github/copilot/settings.local.json", ".github/copilot/settings.json"];
            (names.map(project).into(), "settings.json")
        }
        Client::Gemini => (vec![project(".gemini/settings.json")], "settings.json"),
        Client::VsCode => (vec![project(".vscode/settings.json")], "settings.json"),
        Client::Cursor | Client::OpenCode => return Vec::new(),
    };
    files.extend(site.homes.iter().map(|homes| homes.of(client).join(users)));
    files
}

/// The file that decides a true-or-false `setting` of `client`'s, and the value that it gives.
pub(crate) fn decision(client: Client, setting: &str, site: &Site) -> Option<(PathBuf, bool)> {
    let mut files = settings_files(client, site).into_iter();
    files.find_map(|path| switch(&path, setting).map(|value| (path, value)))
}

/// The setting that turns off all of `client`'s hooks, or one of holo's.
fn hook_switch(client: Client, site: &Site) -> Option<Obstacle> {
    let (setting, off) = match client {
        Client::ClaudeCode | Client::Copilot => ("disableAllHooks", true),
        Client::Codex => ("features.hooks", false),
        Client::Gemini => ("hooksConfig.enabled", false),
        Client::VsCode => ("chat.useHooks", false),
        Client::Cursor | Client::OpenCode => return None,
    };
    if let Some((path, _)) = decision(client, setting, site).filter(|&(_, value)| value == off) {
        return Some(turned_off(setting, &path, false, site));
    }
    let is_ours = |command: &str| command.contains("holo hook ");
    listing(&settings_files(client, site), "hooksConfig.disabled", is_ours)
        .map(|path| turned_off("hooksConfig.disabled", path, false, site))
}

/// The setting that lists holo's server among those that are not to be started.
fn server_switch(client: Client, reach: Reach, site: &Site) -> Option<Obstacle> {
    // Claude Code's `/mcp` menu keeps its choice with the user's record of the project.
    if let (Client::ClaudeCode, Some(homes)) = (client, &site.homes) {
        let (setting, state) = ("disabledMcpServers", settings::read(&homes.claude_state));
        let mut disabled = settings::strings(&state["projects"][site.claude_project()][setting]);
        if disabled.any(|name| name == PROGRAM) {
            return Some(turned_off(setting, &homes.claude_state, true, site));
        }
    }
    let setting = match client {
        Client::ClaudeCode if reach == Reach::Shared => "disabledMcpjsonServers",
        Client::Copilot => "disabledMcpServers",
        Client::Gemini => "mcp.excluded",
        _ => return None,
    };
    listing(&settings_files(client, site), setting, |name| name == PROGRAM)
        .map(|path| turned_off(setting, path, true, site))
}

fn turned_off(setting: &'static str, path: &Path, is_server: bool, site: &Site) -> Obstacle {
    Obstacle::TurnedOff { setting, path: site.shorten(path), is_server }
}

/// The first of `files` in which the list `setting` has a wanted item.
fn listing<'a>(
    files: &'a [PathBuf],
    setting: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<&'a PathBuf> {
    files.iter().find(|path| settings::strings(&json_setting(path, setting)).any(&is_wanted))
}

/// The value of a true-or-false `setting` in a JSON or TOML file.
fn switch(path: &Path, setting: &str) -> Option<bool> {
    if path.extension().is_some_and(|extension| extension == "toml") {
        let document: DocumentMut = TextFile::read(path).ok()?.text().parse().ok()?;
        return setting
            .split('.')
            .try_fold(document.as_item(), |item, key| item.get(key))?
            .as_bool();
    }
    json_setting(path, setting).as_bool()
}

/// A dot in `setting` leads into an object, except in VS Code's files, where it is part of the key.
fn json_setting(path: &Path, setting: &str) -> Value {
    let content = settings::read(path);
    let nested = || setting.split('.').fold(&content, |value, key| &value[key]);
    content.get(setting).unwrap_or_else(nested).clone()
}
