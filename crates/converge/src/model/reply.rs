//! Parses a model's reply into edits: whole files, search-and-replace blocks, unified diffs or
//! JSON.

use std::collections::BTreeMap;

use serde::Deserialize;

/// An edit as the model wrote it. Nothing in it has been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ProposedEdit {
    pub(super) path: Option<String>,
    /// The text to replace. With none, `text` is a whole file or some of its definitions.
    pub(super) find: Option<String>,
    pub(super) text: String,
}

#[derive(Deserialize)]
struct JsonReply {
    #[serde(alias = "files", alias = "changes")]
    edits: JsonEdits,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum JsonEdits {
    List(Vec<JsonEdit>),
    ByPath(BTreeMap<String, String>),
}

#[derive(Deserialize)]
struct JsonEdit {
    #[serde(alias = "file")]
    path: String,
    #[serde(alias = "search", alias = "old")]
    find: Option<String>,
    #[serde(alias = "content", alias = "new")]
    replace: String,
}

/// The edits in `reply`. `is_file` tells the names of existing files from other words.
pub(super) fn parse(reply: &str, is_file: &dyn Fn(&str) -> bool) -> Vec<ProposedEdit> {
    let reply = holo_text::decode(reply.as_bytes()).unwrap_or(reply.into());
    let reply = reply.trim_start().strip_prefix("<think>").map_or(&*reply, |thinking| {
        thinking.split_once("</think>").map_or("", |(_, answer)| answer)
    });
    if let Some(edits) = json(reply) {
        return edits;
    }
    let lines: Vec<_> = reply.lines().collect();
    if lines.iter().any(|line| is_search(line)) {
        return searches(&lines, is_file);
    }
    let is_bare_diff = |line: &&str| line.starts_with("--- ") || line.starts_with("diff ");
    let first = lines.iter().find(|line| is_bare_diff(line) || fence(line).is_some());
    if first.is_some_and(is_bare_diff) && is_diff(&lines) {
        return hunks(&lines);
    }
    fenced(&lines, is_file)
}

fn json(text: &str) -> Option<Vec<ProposedEdit>> {
    let listed =
        |JsonEdit { path, find, replace }| ProposedEdit { path: Some(path), find, text: replace };
    let whole = |(path, text)| ProposedEdit { path: Some(path), find: None, text };
    Some(match serde_json::from_str::<JsonReply>(text).ok()?.edits {
        JsonEdits::List(edits) => edits.into_iter().map(listed).collect(),
        JsonEdits::ByPath(files) => files.into_iter().map(whole).collect(),
    })
}

fn fenced(lines: &[&str], is_file: &dyn Fn(&str) -> bool) -> Vec<ProposedEdit> {
    let (mut edits, mut label, mut rest) = (Vec::new(), None, lines);
    while let Some((line, after)) = rest.split_first() {
        rest = after;
        let Some((marks, info)) = fence(line) else {
            if !line.trim().is_empty() {
                label = path_in(line, is_file);
            }
            continue;
        };
        // A block that is never closed may be half a file.
        let closes = |line: &&str| {
            fence(line).is_some_and(|(length, info)| length >= marks && info.is_empty())
        };
        let Some(end) = rest.iter().position(closes) else { break };
        let indent = &line[..line.len() - line.trim_start().len()];
        let mut body: Vec<_> =
            rest[..end].iter().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
        rest = &rest[end + 1..];

        let mut path = info.split([' ', ':', '=']).find_map(|word| path_in(word, is_file));
        path = path.or(label.take());
        let comment =
            body.first().and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("// ")));
        if path.is_none() && comment.is_some_and(is_file) {
            path = comment.map(str::to_owned);
            body.remove(0);
        }
        let text = joined(&body);
        match json(&text).filter(|_| path.is_none()) {
            Some(listed) => edits.extend(listed),
            None if is_diff(&body) => edits.extend(hunks(&body)),
            None => edits.push(ProposedEdit { path, find: None, text }),
        }
    }
    edits
}

fn searches(lines: &[&str], is_file: &dyn Fn(&str) -> bool) -> Vec<ProposedEdit> {
    let (mut edits, mut path, mut lines) = (Vec::new(), None, lines.iter().copied());
    while let Some(line) = lines.next() {
        if !is_search(line) {
            path = path_in(fence(line).map_or(line, |(_, info)| info), is_file).or(path);
            continue;
        }
        let mut until = |mark: &str| {
            let length = lines.clone().position(|line| line.trim_end() == mark)?;
            Some(joined(&lines.by_ref().take(length + 1).collect::<Vec<_>>()[..length]))
        };
        let Some((find, text)) = until("=======").zip(until(">>>>>>> REPLACE")) else {
            return Vec::new();
        };
        edits.push(ProposedEdit { path: path.clone(), find: Some(find), text });
    }
    edits
}

/// Each hunk of a unified diff as a replacement. Its line numbers are often wrong, and not needed.
fn hunks(lines: &[&str]) -> Vec<ProposedEdit> {
    let (mut edits, mut path) = (Vec::new(), None);
    for (at, line) in lines.iter().enumerate() {
        if let Some(name) = line.strip_prefix("+++ ").and_then(|rest| rest.split('\t').next()) {
            path = Some(name.strip_prefix("b/").unwrap_or(name).trim().to_owned());
        } else if line.starts_with("@@") {
            let rest = &lines[at + 1..];
            let ends = |at: &usize| {
                is_diff(&rest[*at..rest.len().min(at + 2)])
                    || !(rest[*at].is_empty() || rest[*at].starts_with([' ', '+', '-', '\\']))
            };
            let mut hunk = &rest[..(0..rest.len()).find(ends).unwrap_or(rest.len())];
            while let [before @ .., ""] = hunk {
                hunk = before;
            }
            let side = |other: char| {
                let kept = hunk.iter().filter(|line| !line.starts_with([other, '\\']));
                joined(&kept.map(|line| line.get(1..).unwrap_or_default()).collect::<Vec<_>>())
            };
            edits.push(ProposedEdit { path: path.clone(), find: Some(side('+')), text: side('-') });
        }
    }
    edits
}

fn is_diff(lines: &[&str]) -> bool {
    lines.windows(2).any(|pair| pair[0].starts_with("--- ") && pair[1].starts_with("+++ "))
}

fn is_search(line: &str) -> bool {
    line.trim_end() == "<<<<<<< SEARCH"
}

/// The length of a fence's mark, and what follows it.
fn fence(line: &str) -> Option<(usize, &str)> {
    let (line, info) = (line.trim(), line.trim().trim_start_matches('`'));
    let marks = line.len() - info.len();
    (marks >= 3 && !info.contains('`')).then(|| (marks, info.trim()))
}

/// The path that `line` is, or the one existing file that it names as it introduces a block.
fn path_in(line: &str, is_file: &dyn Fn(&str) -> bool) -> Option<String> {
    let is_decoration = |c: char| "`*#:\"', ".contains(c);
    let bare = line.trim().trim_matches(is_decoration);
    let bare = ["File:", "file:", "Path:", "path:"]
        .iter()
        .find_map(|label| bare.strip_prefix(label))
        .unwrap_or(bare);
    let bare = bare.trim_matches(is_decoration);
    let looks_like_one = bare.contains(['.', '/']) && !bare.contains(' ') && !bare.ends_with('.');
    if looks_like_one || is_file(bare) {
        return Some(bare.to_owned());
    }
    let mut named = line.split(is_decoration).filter(|word| is_file(word));
    named
        .next()
        .filter(|_| named.next().is_none() && line.trim_end().ends_with(':'))
        .map(str::to_owned)
}

fn joined(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [*line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(reply: &str, expected: &[(Option<&str>, Option<&str>, &str)]) {
        let edits = parse(reply, &|name| name == "a.py");
        let edits: Vec<_> = edits
            .iter()
            .map(|edit| (edit.path.as_deref(), edit.find.as_deref(), &*edit.text))
            .collect();
        assert_eq!(edits, expected, "{reply}");
    }

    #[test]
    fn a_whole_file_is_named_in_many_ways() {
        for reply in [
            "a.py\n```python\nx\n```",
            "\u{feff}**File: `a.py`**\r\n\r\n```\r\nx\r\n```\r\n",
            "Here is the new `a.py`:\n  ```\n  x\n  ```",
            "```python title=\"a.py\"\nx\n```",
            "<think>```\ny\n```</think>```python\n# a.py\nx\n```",
            r#"{"files": {"a.py": "x\n"}}"#,
            "So:\n```json\n{\"files\": [{\"path\": \"a.py\", \"content\": \"x\\n\"}]}\n```",
        ] {
            check(reply, &[(Some("a.py"), None, "x\n")]);
        }
        check("Try this.\n````\n```\n````", &[(None, None, "```\n")]);
    }

    #[test]
    fn a_replacement_has_three_forms() {
        for reply in [
            "a.py\n```\n<<<<<<< SEARCH\nw\nx\n=======\nw\ny\n>>>>>>> REPLACE\n```",
            "```diff\n--- a/a.py\n+++ b/a.py\n@@ -9 +9 @@\n w\n-x\n+y\n```",
            "--- a.py\n+++ a.py\n@@\n w\n-x\n+y\n\nThat is all.",
            r#"{"edits": [{"path": "a.py", "find": "w\nx\n", "replace": "w\ny\n"}]}"#,
        ] {
            check(reply, &[(Some("a.py"), Some("w\nx\n"), "w\ny\n")]);
        }
    }

    #[test]
    fn what_is_unfinished_is_no_edit() {
        for reply in ["", "It passes now.", "a.py\n```\nx", "<<<<<<< SEARCH\nx\n=======\ny", "{}"] {
            check(reply, &[]);
        }
    }
}
