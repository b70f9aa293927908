//! What a client sends to a hook. Each client has its own spellings, and adds fields over time.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::caller::Environment;
use super::shell_reads;
use crate::{Client, settings};

/// A call can carry a file's text twice, before and after. Most of it is skipped, not kept.
const MAX_BYTES: u64 = 4 * holo_evidence::MAX_FILE_BYTES;

/// Words in the names of tools. VS Code calls a hook after every tool, whatever the matcher.
const SHELLS: [&str; 3] = ["bash", "shell", "terminal"];
const EDITORS: [&str; 6] = ["edit", "write", "create", "replace", "patch", "delete"];
const READERS: [&str; 2] = ["read", "view"];
/// The tools that return when a subagent has finished: by name, and by the end of the name.
const SUBAGENTS: [&str; 3] = ["agent", "task", "taskoutput"];
const SUBAGENT_ENDINGS: [&str; 4] =
    ["wait_agent", GEMINI_SUBAGENT_TOOL, "read_agent", "runsubagent"];
const GEMINI_SUBAGENT_TOOL: &str = "invoke_agent";

const DIR_KEYS: [&str; 4] = ["cwd", "workdir", "working_directory", "dir_path"];
const PATH_KEYS: [&str; 8] = [
    "file_path",
    "filePath",
    "notebook_path",
    "absolute_path",
    "target_file",
    "path",
    "files",
    "include",
];
const PATCH_KEYS: [&str; 4] = ["command", "input", "patch", "patchText"];
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// Gemini CLI puts the packet in front of the first prompt, between these. Copilot does that to a
/// subagent's task without them, so there holo adds them itself.
pub(super) const CONTEXT_START: &str = "<hook_context>";
pub(super) const CONTEXT_END: &str = "</hook_context>";

/// One call of a hook. The default is a call that says nothing.
#[derive(Debug, Default, Deserialize)]
pub struct Call {
    session_id: Option<String>,
    #[serde(rename = "sessionId")]
    session_id_in_vscode: Option<String>,
    conversation_id: Option<String>,
    agent_id: Option<String>,
    subagent_id: Option<String>,
    parent_agent_id: Option<String>,
    pub(super) agent_type: Option<String>,
    pub(super) cursor_version: Option<String>,
    pub(super) hook_event_name: Option<String>,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) timestamp: Option<Value>,
    pub(super) turn_id: Option<Value>,
    pub(super) generation_id: Option<Value>,
    pub(super) tool_use_id: Option<Value>,
    pub(super) source: Option<String>,
    prompt: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    pub(super) tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(skip)]
    pub(super) environment: Environment,
}

/// The files that a tool may have changed.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Touched {
    Files(Vec<PathBuf>),
    /// It ran a command or a subagent, which does not say.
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
        let mut call: Self = first.transpose()?.unwrap_or_default();
        for dir in call.cwd.iter_mut().chain(call.workspace_roots.iter_mut().flatten()) {
            if let Some(native) = dir.to_str().map(native_path) {
                *dir = native;
            }
        }
        Ok(call)
    }

    /// The directories that the client says it works in, likeliest first.
    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        let dirs = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        dirs.map(PathBuf::as_path).filter(|dir| !dir.as_os_str().is_empty())
    }

    pub(super) fn session(&self) -> &str {
        // In Copilot, a subagent's first call names its parent's session and the others its own.
        let ids = [
            &self.parent_agent_id,
            &self.conversation_id,
            &self.session_id,
            &self.session_id_in_vscode,
        ];
        ids.into_iter().find_map(Option::as_deref).unwrap_or_default()
    }

    /// The subagent that calls, which shares its parent's session and none of its context.
    pub(super) fn agent(&self) -> &str {
        // In Gemini CLI a subagent's calls look like its parent's, and use up the parent's notices.
        // So the calls before and after it count as another agent's, who has not yet been told.
        if self.tool_name.as_deref() == Some(GEMINI_SUBAGENT_TOOL) {
            return GEMINI_SUBAGENT_TOOL;
        }
        self.agent_id.as_deref().or(self.subagent_id.as_deref()).unwrap_or_default()
    }

    pub(super) fn start(&self) -> Start {
        let event = self.hook_event_name.as_deref().unwrap_or_default();
        match self.source.as_deref() {
            _ if event.to_lowercase().starts_with("precomp") => Start::Compacting,
            Some("resume") => Start::Resumed,
            _ => Start::Fresh,
        }
    }

    /// What the user typed. Nothing if the client would drop the reply, and its claims with it.
    pub(super) fn prompt(&self) -> &str {
        let prompt = self.prompt.as_deref().filter(|_| self.client() != Client::Cursor);
        let mut typed = prompt.unwrap_or_default();
        while let Some((_, rest)) = typed
            .trim_start()
            .strip_prefix(CONTEXT_START)
            .and_then(|context| context.split_once(CONTEXT_END))
        {
            typed = rest.trim_start();
        }
        typed
    }

    /// The files that the tool has shown to the model.
    pub(super) fn files_read(&self) -> Vec<PathBuf> {
        if let Some(line) = self.command() {
            return shell_reads::files(&line, &self.command_dir());
        }
        let tool = self.tool_name.as_deref().unwrap_or("read").to_lowercase();
        if READERS.iter().any(|word| tool.contains(word)) { self.named_files() } else { Vec::new() }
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
        let is_subagent = SUBAGENTS.contains(&&*tool)
            || SUBAGENT_ENDINGS.iter().any(|ending| tool.ends_with(ending));
        if is_among(&SHELLS) || is_subagent {
            return Touched::Anything;
        }
        Touched::Files(if is_among(&EDITORS) { self.named_files() } else { Vec::new() })
    }

    fn named_files(&self) -> Vec<PathBuf> {
        let dir = self.dirs().next().unwrap_or(Path::new(""));
        file_names(&self.tool_input).into_iter().map(|name| dir.join(native_path(name))).collect()
    }
}

/// Cursor on Windows gives the path of a URI, such as `/c:/Users/me`, for a directory or a file.
fn native_path(path: &str) -> PathBuf {
    match path.as_bytes() {
        [b'/', drive, b':'] | [b'/', drive, b':', b'/' | b'\\', ..]
            if drive.is_ascii_alphabetic() =>
        {
            format!("{}:/{}", &path[1..2], path.get(4..).unwrap_or_default()).into()
        }
        _ => path.into(),
    }
}

fn file_names(input: &Value) -> Vec<&str> {
    let paths = PATH_KEYS.into_iter().flat_map(|key| settings::strings(&input[key]));
    let patches = PATCH_KEYS.into_iter().map(|key| &input[key]).chain([input]);
    let headed = patches.filter_map(Value::as_str).flat_map(str::lines).filter_map(|line| {
        PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)).map(str::trim)
    });
    let replacements = input["replacements"].as_array().into_iter().flatten();
    paths.chain(headed).chain(replacements.flat_map(file_names)).collect()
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
    fn a_subagent_that_returns_may_have_touched_anything() {
        for tool in ["Agent", "task", "multi_agent_v1wait_agent", "invoke_agent"] {
            assert_eq!(touched(tool, &json!({})), Touched::Anything, "{tool}");
        }
        assert_eq!(touched("TaskList", &json!({})), Touched::Files(Vec::new()));
    }

    fn call(input: &Value) -> Call {
        Call::read(input.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn only_a_reader_reads_the_file_that_it_names() {
        let read = |tool| {
            call(&json!({"cwd": "/repo", "tool_name": tool, "tool_input": {"path": "a"}}))
                .files_read()
        };
        for tool in ["Read", "view", "read_file"] {
            assert_eq!(read(tool), [Path::new("/repo/a")]);
        }
        assert!(read("Edit").is_empty() && read("Grep").is_empty());
    }

    #[test]
    fn a_drive_letter_loses_the_slash_before_it() {
        let roots = ["/c:/Users/me", "/D:", "/home/c:/x", "/cd:/x"];
        let call = call(&json!({"workspace_roots": roots}));
        let dirs: Vec<_> = call.dirs().map(|dir| dir.to_str().unwrap()).collect();
        assert_eq!(dirs, ["c:/Users/me", "D:/", "/home/c:/x", "/cd:/x"]);
    }

    #[test]
    fn the_prompt_is_what_the_user_typed_where_a_reply_can_follow() {
        let prompt = "<hook_context>the packet</hook_context>\n\nWhy 8080?";
        assert_eq!(call(&json!({"prompt": prompt})).prompt(), "Why 8080?");
        assert_eq!(call(&json!({"prompt": prompt, "cursor_version": "3"})).prompt(), "");
    }

    #[test]
    fn a_copilot_subagent_has_one_identity_in_all_its_calls() {
        let start = call(&json!({"sessionId": "top", "agent_id": "sub", "parent_agent_id": "top"}));
        let later =
            call(&json!({"session_id": "sub", "agent_id": "sub", "parent_agent_id": "top"}));
        assert_eq!((start.session(), start.agent()), (later.session(), later.agent()));
    }

    #[test]
    fn input_is_read_as_shells_deliver_it() {
        let call = Call::read("\u{feff}{\r\n\"session_id\": \"s\"}\r\n".as_bytes()).unwrap();
        assert_eq!(call.session(), "s");
        assert_eq!(Call::read(&b""[..]).unwrap().session(), "");
        assert!(Call::read(&b"{\"cwd\": "[..]).is_err());
    }
}
