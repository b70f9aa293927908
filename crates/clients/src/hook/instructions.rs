//! Lists the instruction files that a client loads by itself, so that the packet need not repeat
//! them. A file listed wrongly costs the agent a claim, so one that is in doubt is left out.

use std::fs;
use std::path::{Path, PathBuf};

use super::Call;
use crate::edit::TextFile;
use crate::{Client, Homes, settings};

const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/// Codex's default for all its instruction files together. It cuts off the rest.
const CODEX_MAX_BYTES: u64 = 32 * 1024;
/// Other subagents have a prompt of their own, and may get no instruction file.
const GENERAL_SUBAGENTS: [&str; 2] = ["general-purpose", "default"];
/// Links can make a loop of folders.
const MAX_RULE_DEPTH: usize = 8;

impl Call {
    /// The instruction files that the calling client has given its model whole, less their includes.
    pub(super) fn instruction_files(&self, root: &Path) -> Vec<PathBuf> {
        let is_general =
            self.agent_type.as_deref().is_some_and(|kind| GENERAL_SUBAGENTS.contains(&kind));
        let start = self.start_dir().unwrap_or_else(|| root.to_owned());
        let Ok(below) = start.strip_prefix(root.canonicalize().as_deref().unwrap_or(root)) else {
            return Vec::new();
        };
        if !self.agent().is_empty() && !is_general {
            return Vec::new();
        }
        // From the root down to where the client started.
        let mut dirs: Vec<_> = below.ancestors().map(|dir| root.join(dir)).collect();
        dirs.reverse();
        let mut files = match self.client() {
            Client::ClaudeCode => claude_code(&dirs, &start),
            // After a command, `cwd` is where that ran.
            Client::Codex if self.tool_name.is_some() => codex(&dirs[..1]),
            Client::Codex => codex(&dirs),
            Client::Copilot => copilot(root, &root.join(below)),
            Client::Cursor => cursor(root),
            Client::Gemini => {
                existing(&dirs, &settings::gemini_instruction_names(&start, Homes::find().as_ref()))
            }
            Client::OpenCode => {
                let files = existing(&dirs, &["AGENTS.md"]);
                if files.is_empty() { existing(&dirs, &["CLAUDE.md"]) } else { files }
            }
            Client::VsCode => existing(&[root], &[".github/copilot-instructions.md", "AGENTS.md"]),
        };
        files.sort();
        files.dedup();
        files
    }

    /// Whether it also gives the model the files that those include with `@`.
    pub(super) fn follows_includes(&self) -> bool {
        match self.client() {
            // It asks the user before it includes anything from above the folder where it started.
            Client::ClaudeCode => self.start_dir().is_none_or(|start| !is_subfolder(&start)),
            Client::Copilot | Client::Gemini => true,
            Client::Codex | Client::Cursor | Client::OpenCode | Client::VsCode => false,
        }
    }

    fn start_dir(&self) -> Option<PathBuf> {
        let project = self.environment.project_dir.as_deref();
        let project = project.filter(|_| self.client() == Client::ClaudeCode);
        project.or_else(|| self.dirs().next())?.canonicalize().ok()
    }
}

fn is_subfolder(dir: &Path) -> bool {
    let is_root = |dir: &Path| dir.join(".git").exists() || dir.join(".holo").is_dir();
    dir.ancestors().position(is_root).is_some_and(|levels| levels > 0)
}

fn claude_code(dirs: &[PathBuf], start: &Path) -> Vec<PathBuf> {
    let users_folder = Homes::find().map(|homes| homes.claude);
    let mut folders: Vec<_> = dirs.iter().map(|dir| dir.join(".claude")).collect();
    folders.extend(users_folder.clone());
    let settings = existing(&folders, &["settings.json", "settings.local.json"]);
    let excludes =
        |path: &PathBuf| settings::strings(&settings::read(path)["claudeMdExcludes"]).count() > 0;
    if settings.iter().any(excludes) {
        return Vec::new();
    }
    // One of its own files hides `AGENTS.md`, even from above the repository. The user's own does not.
    let mut own_files = existing(&start.ancestors().collect::<Vec<_>>(), &CLAUDE_FILES);
    own_files.retain(|file| file.parent() != users_folder.as_deref());
    let mut files = if own_files.is_empty() {
        existing(dirs, &["AGENTS.md", ".claude/AGENTS.md"])
    } else {
        existing(dirs, &CLAUDE_FILES)
    };
    files.extend(dirs.iter().flat_map(|dir| claude_rules(dir)));
    files
}

fn claude_rules(dir: &Path) -> Vec<PathBuf> {
    rules(&dir.join(".claude/rules"), ".md", |text| front_matter_field(text, "paths").is_none())
}

/// One file from each folder, for as long as they fit.
fn codex(dirs: &[PathBuf]) -> Vec<PathBuf> {
    let first_in = |dir| existing(&[dir], &["AGENTS.override.md", "AGENTS.md"]).into_iter().next();
    let mut total = 0;
    let fits = |file: &PathBuf| {
        total += file.metadata().map_or(0, |metadata| metadata.len());
        total <= CODEX_MAX_BYTES
    };
    dirs.iter().filter_map(first_in).take_while(fits).collect()
}

fn copilot(root: &Path, start: &Path) -> Vec<PathBuf> {
    let dirs = [root, start];
    let mut unexpanded = existing(&dirs, &["GEMINI.md"]);
    for dir in dirs {
        let applies = |text: &str| front_matter_field(text, "applyTo") == Some("**");
        unexpanded.extend(rules(&dir.join(".github/instructions"), ".instructions.md", applies));
        unexpanded.extend(claude_rules(dir));
    }
    // Copilot follows no include from these, so one that may have any is left out.
    unexpanded.retain(|file| text_of(file).is_some_and(|text| !text.contains('@')));
    let expanded = existing(&dirs, &[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"]);
    [expanded, unexpanded].concat()
}

fn cursor(root: &Path) -> Vec<PathBuf> {
    let applies = |text: &str| front_matter_field(text, "alwaysApply") == Some("true");
    [existing(&[root], &["AGENTS.md"]), rules(&root.join(".cursor/rules"), ".mdc", applies)]
        .concat()
}

/// The files that have one of `names` in one of `dirs`.
fn existing(dirs: &[impl AsRef<Path>], names: &[impl AsRef<Path>]) -> Vec<PathBuf> {
    let paths = dirs.iter().flat_map(|dir| names.iter().map(|name| dir.as_ref().join(name)));
    paths.filter(|path| path.is_file()).collect()
}

/// The files under `dir` whose names end in `suffix`, and whose text says that they always apply.
fn rules(dir: &Path, suffix: &str, always_applies: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![(dir.to_owned(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.is_dir() && depth < MAX_RULE_DEPTH {
                folders.push((path, depth + 1));
            } else if path.to_string_lossy().ends_with(suffix)
                && text_of(&path).is_some_and(|text| always_applies(&text))
            {
                found.push(path);
            }
        }
    }
    found
}

fn text_of(path: &Path) -> Option<String> {
    Some(TextFile::read(path).ok()?.text())
}

/// What follows `key` on its line of the front matter, without quotes.
fn front_matter_field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = text.trim_start().lines();
    lines.next().filter(|first| first.trim_end() == "---")?;
    let fields = lines.take_while(|line| line.trim_end() != "---");
    let mut fields = fields.filter_map(|line| line.split_once(':'));
    let unquoted = |text: &'a str| text.trim().trim_matches(['"', '\'']);
    fields.find(|(name, _)| unquoted(name) == key).map(|(_, value)| unquoted(value))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tempfile::TempDir;

    use super::*;

    fn project(files: &[(&str, &str)]) -> TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files.iter().chain(&[(".git", ""), ("sub/file", "")]) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    fn call(client: Client, input: &Value) -> Call {
        let mut call = Call::read(input.to_string().as_bytes()).unwrap().with_caller(Some(client));
        call.environment.project_dir = None;
        call
    }

    /// The files that `client` loads when it starts in `dir`, separated by spaces.
    fn loaded(root: &TempDir, client: Client, dir: &str) -> String {
        let files =
            call(client, &json!({"cwd": root.path().join(dir)})).instruction_files(root.path());
        let names = files.iter().map(|file| file.strip_prefix(root).unwrap().to_str().unwrap());
        names.collect::<Vec<_>>().join(" ").replace('\\', "/")
    }

    #[test]
    fn each_client_loads_its_own_files_from_the_root_down() {
        let root = project(&[
            ("CLAUDE.md", ""),
            ("AGENTS.md", ""),
            ("GEMINI.md", "@more.md"),
            ("sub/AGENTS.md", ""),
            ("sub/AGENTS.override.md", ""),
            ("sub/CLAUDE.local.md", ""),
            (".claude/rules/deep/all.md", "---\ndescription: paths\n---\npaths: no"),
            (".claude/rules/some.md", "\u{feff}---\r\npaths:\r\n  - src/**\r\n---\r\n"),
            (".cursor/rules/all.mdc", "---\nalwaysApply: true\n---\n"),
            (".cursor/rules/some.mdc", "---\nalwaysApply: false\n---\n"),
        ]);
        for (client, dir, expected) in [
            (Client::ClaudeCode, "", ".claude/rules/deep/all.md CLAUDE.md"),
            (Client::ClaudeCode, "sub", ".claude/rules/deep/all.md CLAUDE.md sub/CLAUDE.local.md"),
            (Client::Codex, "sub", "AGENTS.md sub/AGENTS.override.md"),
            (Client::Copilot, "", ".claude/rules/deep/all.md AGENTS.md CLAUDE.md"),
            (Client::Cursor, "sub", ".cursor/rules/all.mdc AGENTS.md"),
            (Client::Gemini, "sub", "GEMINI.md"),
            (Client::OpenCode, "sub", "AGENTS.md sub/AGENTS.md"),
            (Client::Codex, "..", ""),
        ] {
            assert_eq!(loaded(&root, client, dir), expected, "{client} in {dir}");
        }
    }

    #[test]
    fn a_file_that_is_hidden_cut_off_or_excluded_is_not_listed() {
        let root = project(&[("AGENTS.md", &"x".repeat(33 * 1024)), ("sub/CLAUDE.local.md", "")]);
        assert_eq!(loaded(&root, Client::ClaudeCode, ""), "AGENTS.md");
        assert_eq!(loaded(&root, Client::ClaudeCode, "sub"), "sub/CLAUDE.local.md");
        assert_eq!(loaded(&root, Client::Codex, ""), "");

        let root = project(&[
            ("CLAUDE.md", ""),
            ("GEMINI.md", ""),
            (".claude/settings.json", r#"{"claudeMdExcludes": ["**/CLAUDE.md"]}"#),
            (".gemini/settings.json", r#"{"context": {"fileName": "CLAUDE.md"}}"#),
        ]);
        assert_eq!(loaded(&root, Client::ClaudeCode, ""), "");
        assert_eq!(loaded(&root, Client::Gemini, ""), "CLAUDE.md");
    }

    #[test]
    fn only_a_general_subagent_is_known_to_have_them() {
        let root = project(&[("CLAUDE.md", "")]);
        for (kind, count) in [("general-purpose", 1), ("Explore", 0)] {
            let call = call(Client::ClaudeCode, &json!({"agent_id": "1", "agent_type": kind}));
            assert_eq!(call.instruction_files(root.path()).len(), count);
        }
    }

    #[test]
    fn claude_code_follows_includes_only_from_the_root() {
        let root = project(&[]);
        let follows =
            |client, dir| call(client, &json!({"cwd": root.path().join(dir)})).follows_includes();
        assert!(follows(Client::ClaudeCode, ""));
        assert!(!follows(Client::ClaudeCode, "sub") && !follows(Client::Codex, ""));
    }
}
