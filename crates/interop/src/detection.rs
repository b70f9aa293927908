//! Detecting a file's format from its name and its first bytes.

use std::path::Path;

use serde_json::Value;

use crate::{Format, auto_memory, records};

const BULK_KEYS: [&str; 3] = ["text", "cite", "scope"];

impl Format {
    /// The format of the file `name` that begins with `head`. `None` stands for another system's
    /// JSON, which [`of_record`](Self::of_record) tells apart once all of it is read.
    pub(crate) fn sniff(name: &Path, head: &str) -> Option<Self> {
        let extension =
            name.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let is_named = |names: &[&str]| {
            extension.as_deref().is_some_and(|extension| names.contains(&extension))
        };
        let head = head.trim_start();
        let opens_with = |key: &str| {
            head.strip_prefix('{').is_some_and(|rest| rest.trim_start_matches(' ').starts_with(key))
        };
        if opens_with("\"holo_export\"") {
            return Some(Self::Export);
        }
        if opens_a_chain(head) {
            return Some(Self::Holosim);
        }
        if auto_memory::is_memory(head) {
            return Some(Self::AutoMemory);
        }
        if is_named(&["md", "markdown", "mdc", "mdx"]) {
            return Some(Self::Markdown);
        }
        if !head.starts_with(['{', '[', '"']) {
            // A bad first line of data is to be named, not taken for prose.
            let is_prose = head.starts_with(['#', '-', '*', '<'])
                || name.to_string_lossy().ends_with("rules")
                || is_named(&["txt"])
                || (extension.is_none()
                    && head.starts_with(char::is_alphabetic)
                    && !head.contains('{'));
            let is_data = is_named(&["json", "jsonl", "ndjson", "af"]);
            return Some(if is_prose && !is_data { Self::Markdown } else { Self::Bulk });
        }
        let mut lines = head.lines().map(serde_json::from_str::<Value>);
        let is_bulk = match lines.next() {
            Some(Ok(first)) if is_foreign(&first) => false,
            Some(Ok(first)) if first["text"].is_string() => Self::of_record(&first).is_none(),
            // One odd record does not hide what those after it are.
            Some(Ok(first)) => {
                !records::could_be_foreign(&first)
                    && lines.flatten().all(|line| Self::of_record(&line).is_none())
            }
            _ => ["\"text\"", "\"cite\"", "\"scope\""].into_iter().any(opens_with),
        };
        is_bulk.then_some(Self::Bulk)
    }
}

/// Whether `line` has too many keys that the bulk form lacks to be a slip in that form.
fn is_foreign(line: &Value) -> bool {
    let keys = line.as_object().into_iter().flat_map(|object| object.keys());
    keys.filter(|key| !BULK_KEYS.contains(&key.as_str())).nth(1).is_some()
}

/// Judged by its keys, since the first line may be cut short, or hold JSON that only Python reads.
fn opens_a_chain(head: &str) -> bool {
    let line = head.lines().next().unwrap_or_default();
    let has = |key: &&str| line.contains(&format!("\"{key}\":"));
    match serde_json::from_str::<Value>(line) {
        Ok(first) => {
            ["idx", "timestamp", "content", "hash"].iter().all(|key| first.get(key).is_some())
        }
        Err(_) => line.starts_with('{') && ["idx", "timestamp", "content"].iter().all(has),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_name_and_first_line() {
        for (name, head, format) in [
            ("-", "", Some(Format::Bulk)),
            ("-", "\n{\"scope\":\"a\",\"text\":\"b\"}\nrubbish", Some(Format::Bulk)),
            ("-", "{\"text\": \"cut sho", Some(Format::Bulk)),
            ("-", "{\"txet\":\"a\"}", Some(Format::Bulk)),
            ("a.jsonl", r#"{"id":"app-1","title":"Trim the cache"}"#, None),
            ("a.jsonl", r#"{"id":1,"text":"a","role":"user"}"#, None),
            ("a.md", "---\nname: a\ntype: user\n---\nb", Some(Format::AutoMemory)),
            ("SKILL.md", "---\nname: a\ndescription: b\n---\nc", Some(Format::Markdown)),
            ("-", "[\"a\"]", Some(Format::Bulk)),
            ("a.jsonl", "# not JSON", Some(Format::Bulk)),
            ("-", "Use pnpm", Some(Format::Markdown)),
            ("-", "rubbish\n{\"text\":\"a\"}", Some(Format::Bulk)),
            ("-", "# Notes", Some(Format::Markdown)),
            (".cursorrules", "Be brief.", Some(Format::Markdown)),
            ("NOTES.MD", "[![badge](a)](b)", Some(Format::Markdown)),
            ("a.md", "{\"holo_export\":1}", Some(Format::Export)),
            ("a.jsonl", r#"{"type":"entity","name":"a","entityType":"b"}"#, None),
            ("a.json", "{\n  \"results\": [", None),
            ("a.jsonl", "{\"type\":\"odd\"}\n{\"id\":\"1\",\"memory\":\"a\"}", None),
            ("a.json", "{\"results\": []}", None),
            ("-", r#"{"idx": 1, "timestamp": "", "content": "cut sho"#, Some(Format::Holosim)),
            ("a.af", r#""{\"agents\":[]}""#, None),
        ] {
            assert_eq!(Format::sniff(Path::new(name), head), format, "{name}: {head}");
        }
    }
}
