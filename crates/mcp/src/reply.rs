//! A tool's result, as text and as JSON. Clients show a model only one of the two, so each is
//! limited in size, carries every warning, and says which workspace was checked.

use std::path::Path;

use holo_text::plain::{clip, line};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::Value;

/// The most characters in either form, warnings and workspace aside. Claude Code refuses a result
/// of 25,000 tokens, and a token is seldom less than a character.
const MAX_CHARS: usize = 20_000;
const MAX_WARNINGS: usize = 8;
const WARNING_CHARS: usize = 300;
/// Texts are cut no shorter than this; lists are shortened instead. No id is ever cut.
const SHORTEST_TEXT: usize = 300;
const LONGEST_LIST: usize = 100;
const SHORTENED: &str = "this reply was cut to fit: ask for less, or `show` one claim; \
    the `holo` command prints everything in full";

pub(crate) struct Reply {
    /// The JSON form, which is an object. It is untyped here so that any reply can be cut to fit.
    data: Value,
    text: String,
    warnings: Vec<String>,
    is_refusal: bool,
}

impl Reply {
    /// The `warnings` that the ledger put in `data` become the reply's own.
    pub(crate) fn new(data: &impl Serialize, text: String) -> Self {
        let mut data = serde_json::to_value(data).expect("a reply is a struct with string keys");
        let warnings = data.as_object_mut().and_then(|fields| fields.remove("warnings"));
        let warnings =
            warnings.and_then(|list| serde_json::from_value(list).ok()).unwrap_or_default();
        Self { data, text, warnings, is_refusal: false }
    }

    pub(crate) fn warn(mut self, warnings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.warnings.extend(warnings.into_iter().map(Into::into));
        self
    }

    pub(crate) fn refused(self) -> Self {
        Self { is_refusal: true, ..self }
    }

    /// `workspace` is absent if the call was refused before one was chosen.
    pub(crate) fn finish(self, workspace: Option<&Path>) -> CallToolResult {
        let Self { mut data, mut text, warnings, is_refusal } = self;
        let mut warnings = bounded(&warnings);
        let text_is_long = text.chars().count() > MAX_CHARS;
        if text_is_long {
            text = clip(&text, MAX_CHARS) + "\n";
        }
        if shrink(&mut data) || text_is_long {
            warnings.push(SHORTENED.to_owned());
        }

        text.extend(warnings.iter().flat_map(|warning| ["warning: ", warning, "\n"]));
        data["warnings"] = warnings.into();
        if let Some(root) = workspace.map(Path::to_string_lossy) {
            text.extend(["workspace: ", &line(&root), "\n"]);
            data["workspace"] = root.into();
        }
        let content = vec![ContentBlock::text(text)];
        let mut result = CallToolResult::success(content);
        (result.structured_content, result.is_error) = (Some(data), Some(is_refusal));
        result
    }
}

fn bounded(warnings: &[String]) -> Vec<String> {
    let shown =
        warnings.iter().take(MAX_WARNINGS).map(|warning| clip(&line(warning), WARNING_CHARS));
    let more = warnings.len().saturating_sub(MAX_WARNINGS);
    shown.chain((more > 0).then(|| format!("and {more} more warnings"))).collect()
}

/// Cuts long texts, then long lists, until `data` fits. Returns whether it had to.
fn shrink(data: &mut Value) -> bool {
    let fits = |data: &Value| data.to_string().chars().count() <= MAX_CHARS;
    if fits(data) {
        return false;
    }
    let falling = |from: usize| std::iter::successors(Some(from), |size| Some(size * 3 / 4));
    let texts = falling(MAX_CHARS).take_while(|&chars| chars > SHORTEST_TEXT);
    let lists = falling(LONGEST_LIST).take_while(|&items| items > 0);
    let texts = texts.map(|chars| (chars, LONGEST_LIST));
    for (chars, items) in texts.chain(lists.map(|items| (SHORTEST_TEXT, items))) {
        trim(data, chars, items);
        if fits(data) {
            break;
        }
    }
    true
}

fn trim(value: &mut Value, chars: usize, items: usize) {
    match value {
        Value::String(text) => *text = clip(text, chars),
        Value::Array(list) => {
            list.truncate(items);
            for item in list {
                trim(item, chars, items);
            }
        }
        Value::Object(fields) => {
            // Every other list has its best first; this one ends with what matters most.
            if let Some(Value::Array(history)) = fields.get_mut("history") {
                history.drain(..history.len().saturating_sub(items));
            }
            fields.values_mut().for_each(|field| trim(field, chars, items));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn finish(reply: Reply) -> (String, Value) {
        let mut result = json!(reply.finish(Some(Path::new("/project"))));
        (result["content"][0]["text"].as_str().unwrap().into(), result["structuredContent"].take())
    }

    #[test]
    fn warnings_and_the_workspace_are_in_both_forms() {
        let reply = Reply::new(&json!({"id": "4be1", "warnings": ["a\nb"]}), "done\n".into());
        let (text, data) = finish(reply.warn(["c"]));
        assert_eq!(text, "done\nwarning: a\\nb\nwarning: c\nworkspace: /project\n");
        assert_eq!(
            data,
            json!({"id": "4be1", "warnings": ["a\\nb", "c"], "workspace": "/project"})
        );
    }

    #[test]
    fn a_large_reply_is_cut_and_says_so() {
        let hit = json!({"id": "a".repeat(64), "text": "\u{1}".repeat(2000)});
        let history: Vec<_> = (0..500).collect();
        let reply =
            Reply::new(&json!({"hits": vec![hit; 50], "history": history}), "x".repeat(99_999));
        let (text, data) = finish(reply.warn(vec!["w".repeat(1000); 64]));

        assert!(text.len().max(data.to_string().len()) < 24_000);
        assert!(text.contains(SHORTENED) && text.contains("and 56 more warnings"));
        assert_eq!(data["warnings"].as_array().unwrap().last().unwrap(), SHORTENED);
        assert_eq!(data["hits"][0]["id"], "a".repeat(64));
        assert_eq!(data["history"].as_array().unwrap().last().unwrap(), 499);
    }
}
