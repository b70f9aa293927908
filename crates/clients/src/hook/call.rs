//! What a client sends to a hook. Each client has its own spellings, and adds fields over time.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

/// A call can carry a file's text twice, before and after. Most of it is skipped, not kept.
const MAX_BYTES: u64 = 4 * holo_evidence::MAX_FILE_BYTES;

/// Words in the names of tools. VS Code calls a hook after every tool, those that only read too.
const SHELLS: [&str; 3] = ["bash", "shell", "terminal"];
const EDITORS: [&str; 6] = ["edit", "write", "create", "replace", "patch", "delete"];

const CURSOR_EVENTS: [&str; 3] = ["sessionStart", "preToolUse", "postToolUse"];

const DIR_KEYS: [&str; 3] = ["cwd", "workdir", "working_directory"];
const PATH_KEYS: [&str; 5] = ["file_path", "filePath", "notebook_path", "path", "files"];
const PATCH_KEYS: [&str; 3] = ["command", "input", "patch"];
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// One call of a hook. The default is a call that says nothing.
#[derive(Debug, Default, Deserialize)]
pub struct Call {
    session_id: Option<String>,
    #[serde(rename = "sessionId")]
    session_id_in_vscode: Option<String>,
    conversation_id: Option<String>,
    agent_id: Option<String>,
    cursor_version: Option<String>,
    hook_event_name: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
}

/// The files that a tool may have changed.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Touched {
    Files(Vec<PathBuf>),
    /// It ran a command, which does not say.
    Anything,
}

/// What the session-start hook is called for.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// The agent knows nothing yet, or nothing any more.
    Fresh,
    /// The agent still has the conversation so far.
    Resumed,
    /// The conversation is about to be compacted, and the client takes no reply.
    Compacting,
}

impl Call {
    /// Reads one JSON object, without waiting for the client to close the stream.
    pub fn read(input: impl Read) -> Result<Self, serde_json::Error> {
        let input = holo_text::Reader::new(input.take(MAX_BYTES));
        let first = serde_json::Deserializer::from_reader(input).into_iter().next();
        first.transpose().map(Option::unwrap_or_default)
    }

    /// The directories that the client says it works in, likeliest first.
    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        let dirs = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        dirs.map(PathBuf::as_path).filter(|dir| !dir.as_os_str().is_empty())
    }

    pub(super) fn session(&self) -> &str {
        let ids = [&self.conversation_id, &self.session_id, &self.session_id_in_vscode];
        ids.into_iter().find_map(Option::as_deref).unwrap_or_default()
    }

    /// The subagent that calls, which shares its parent's session and none of its context.
    pub(super) fn agent(&self) -> &str {
        self.agent_id.as_deref().unwrap_or_default()
    }

    pub(super) fn start(&self) -> Start {
        let event = self.hook_event_name.as_deref().unwrap_or_default();
        match self.source.as_deref() {
            _ if event.to_lowercase().starts_with("precomp") => Start::Compacting,
            Some("resume") => Start::Resumed,
            _ => Start::Fresh,
        }
    }

    /// What the user typed.
    pub(super) fn prompt(&self) -> &str {
        self.prompt.as_deref().unwrap_or_default()
    }

    /// The instruction files that the calling client has given its model whole, less their includes.
    pub(super) fn instruction_files(&self, root: &Path) -> Vec<PathBuf> {
        let dirs = self.dirs().next().unwrap_or(root).ancestors();
        dirs.take_while(|dir| dir.starts_with(root)).map(|dir| dir.join("CLAUDE.md")).collect()
    }

    /// Whether it also gives the model the files that those include with `@`.
    pub(super) fn follows_includes(&self) -> bool {
        !self.is_from_cursor()
    }

    /// The files that the tool has shown to the model.
    pub(super) fn files_read(&self) -> Vec<PathBuf> {
        let dir = self.dirs().next().unwrap_or(Path::new(""));
        named_files(&self.tool_input).into_iter().map(|name| dir.join(name)).collect()
    }

    /// Cursor also runs Claude Code's hooks, so only the call can tell who is asking.
    pub(super) fn is_from_cursor(&self) -> bool {
        self.cursor_version.is_some()
            || self.hook_event_name.as_deref().is_some_and(|name| CURSOR_EVENTS.contains(&name))
    }

    /// The line that the tool would hand to a shell, if it runs one.
    pub fn command(&self) -> Option<String> {
        let tool = self.tool_name.as_deref().unwrap_or("shell").to_lowercase();
        if !SHELLS.iter().any(|word| tool.contains(word)) {
            return None;
        }
        match &self.tool_input["command"] {
            Value::String(line) => Some(line.clone()),
            Value::Array(argv) => Some(shell_words::join(argv.iter().filter_map(Value::as_str))),
            _ => None,
        }
    }

    /// Where that shell would start.
    pub(super) fn command_dir(&self) -> PathBuf {
        let own = DIR_KEYS.into_iter().find_map(|key| self.tool_input[key].as_str());
        self.dirs().next().unwrap_or(Path::new(".")).join(own.unwrap_or_default())
    }

    pub(super) fn touched(&self) -> Touched {
        let tool = self.tool_name.as_deref().unwrap_or("edit").to_lowercase();
        let is_among = |words: &[&str]| words.iter().any(|word| tool.contains(word));
        if is_among(&SHELLS) {
            return Touched::Anything;
        }
        let names = if is_among(&EDITORS) { named_files(&self.tool_input) } else { Vec::new() };
        let dir = self.dirs().next().unwrap_or(Path::new(""));
        Touched::Files(names.into_iter().map(|name| dir.join(name)).collect())
    }
}

fn named_files(input: &Value) -> Vec<&str> {
    let values =
        |key| input[key].as_array().map_or(std::slice::from_ref(&input[key]), Vec::as_slice);
    let paths = PATH_KEYS.into_iter().flat_map(values).filter_map(Value::as_str);
    let patches = PATCH_KEYS.into_iter().map(|key| &input[key]).chain([input]);
    let headed = patches.filter_map(Value::as_str).flat_map(str::lines).filter_map(|line| {
        PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)).map(str::trim)
    });
    let replacements = input["replacements"].as_array().into_iter().flatten();
    paths.chain(headed).chain(replacements.flat_map(named_files)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn touched(tool: &str, input: &Value) -> Touched {
        let call = json!({"cwd": "/repo", "tool_name": tool, "tool_input": input, "new": [1]});
        Call::read(call.to_string().as_bytes()).unwrap().touched()
    }

    #[test]
    fn every_client_names_its_files() {
        let patch = "*** Begin Patch\n*** Update File: a\n+*** Add File: text\n*** End Patch\n";
        for (tool, input) in [
            ("Edit", json!({"file_path": "/repo/a", "old_string": "x"})),
            ("NotebookEdit", json!({"notebook_path": "/repo/a"})),
            ("apply_patch", json!({"command": patch})),
            ("apply_patch", json!(patch)),
            ("editFiles", json!({"files": ["a"]})),
            ("multi_replace_string_in_file", json!({"replacements": [{"filePath": "/repo/a"}]})),
        ] {
            assert_eq!(touched(tool, &input), Touched::Files(vec!["/repo/a".into()]), "{tool}");
        }
    }

    #[test]
    fn a_command_may_touch_anything_and_a_reader_nothing() {
        assert_eq!(touched("Bash", &json!({"command": "make"})), Touched::Anything);
        assert_eq!(touched("read_file", &json!({"filePath": "a"})), Touched::Files(Vec::new()));
        assert_eq!(touched("Write", &json!({"file_path": 7})), Touched::Files(Vec::new()));
    }

    #[test]
    fn input_is_read_as_shells_deliver_it() {
        let call = Call::read("\u{feff}{\r\n\"session_id\": \"s\"}\r\n".as_bytes()).unwrap();
        assert_eq!(call.session(), "s");
        assert_eq!(Call::read(&b""[..]).unwrap().session(), "");
        assert!(Call::read(&b"{\"cwd\": "[..]).is_err());
    }
}
