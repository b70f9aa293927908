//! Reads front matter: the keys between two lines of dashes at the top of a file.
//!
//! It looks like YAML and often is not: Cursor writes `globs: *.ts,*.tsx`. So each key is read by
//! itself, and a value that is not YAML is taken as it is written.

use holo_syntax::{Document, Format};

/// The keys that limit a rule to some files: Claude Code's, Cursor's and Windsurf's, Copilot's, Kiro's.
const GLOB_KEYS: [&str; 4] = ["paths", "globs", "applyTo", "fileMatchPattern"];

/// A file's front matter.
#[derive(Debug, Clone, Copy)]
pub struct FrontMatter<'a>(&'a str);

impl<'a> FrontMatter<'a> {
    /// The front matter of `source`, if it has any, and the rest of it.
    pub fn split(source: &'a str) -> (Option<Self>, &'a str) {
        let inside = source.trim_start().split_once('\n').filter(|_| opens(source));
        let Some((_, inside)) = inside else { return (None, source) };
        let mut end = 0;
        for line in inside.split_inclusive('\n') {
            if matches!(line.trim_end(), "---" | "...") {
                return (Some(Self(&inside[..end])), &inside[end + line.len()..]);
            }
            end += line.len();
        }
        (None, source)
    }

    /// The text at `pointer`, such as `name` or `metadata.type`.
    pub fn get(&self, pointer: &str) -> Option<String> {
        let key = pointer.split('.').next()?;
        let written = self.written(key)?;
        let document = Document::parse(Format::Yaml, &format!("{key}:{written}")).ok();
        let value = document.and_then(|document| document.get(pointer));
        let text = value.and_then(|value| serde_json::from_str(&value.text).ok());
        let text: String =
            text.or_else(|| (key == pointer).then(|| uncommented(&written).into()))?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The files that the document is limited to. There are none if it applies everywhere.
    pub fn globs(&self) -> Vec<String> {
        let is = |key, value| self.get(key).is_some_and(|text| text.eq_ignore_ascii_case(value));
        let values = GLOB_KEYS.iter().filter_map(|key| self.written(key));
        let globs: Vec<_> = values.flat_map(|value| split_globs(&value)).collect();
        let is_everywhere = is("alwaysApply", "true")
            || is("trigger", "always_on")
            || globs.iter().all(|glob| matches!(glob.as_str(), "**" | "**/*" | "*"));
        if is_everywhere { Vec::new() } else { globs }
    }

    /// All that follows `key:`, up to the next key.
    fn written(&self, key: &str) -> Option<String> {
        let mut lines = self.0.lines();
        let first =
            lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
        let rest = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
        Some([first].into_iter().chain(rest).collect::<Vec<_>>().join("\n"))
    }
}

/// Whether `source` starts with front matter. Around prose, the same three dashes are rules.
pub(super) fn opens(source: &str) -> bool {
    let first_word = source.trim_start().strip_prefix("---").and_then(|rest| {
        rest.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).next()
    });
    first_word.is_some_and(|word| word.ends_with(':'))
}

fn uncommented(line: &str) -> &str {
    line.split(" #").next().unwrap_or_default().trim()
}

/// The globs in a list of either YAML style, or in a text that has commas between them.
fn split_globs(value: &str) -> Vec<String> {
    let lines = value.lines().map(uncommented).filter(|line| !line.starts_with('#'));
    let lines: Vec<_> = lines.map(|line| line.strip_prefix("- ").unwrap_or(line)).collect();
    let joined = lines.join(",");
    let joined = joined.trim_matches(',');
    let list = joined.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(joined);

    let mut braces = 0_usize;
    let parts = list.split(|c| {
        braces = match c {
            '{' => braces + 1,
            '}' => braces.saturating_sub(1),
            _ => braces,
        };
        c == ',' && braces == 0
    });
    let globs = parts.map(|glob| glob.trim_matches([' ', '\t', '"', '\'']));
    let is_syntax = |glob: &str| matches!(glob, "" | "null" | "~" | "|" | "|-" | ">" | ">-");
    globs.filter(|glob| !is_syntax(glob)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(keys: &str, expected: &[&str]) {
        let source = format!("---\n{keys}\n---\nbody");
        let (front_matter, body) = FrontMatter::split(&source);
        assert_eq!(front_matter.unwrap().globs(), expected);
        assert_eq!(body, "body");
    }

    #[test]
    fn globs_are_read_as_people_write_them() {
        for keys in [
            "paths:\n  - \"**/*.{ts,tsx}\" # code\n  # and\n  - 'app/[id]/**'\nname: x",
            "paths:\n- **/*.{ts,tsx}\n- app/[id]/**",
            "description: Rules: mine\nglobs: **/*.{ts,tsx},app/[id]/**\nalwaysApply: false",
            "globs: [\"**/*.{ts,tsx}\", app/[id]/**]",
            "globs: [\n  \"**/*.{ts,tsx}\",\n  \"app/[id]/**\"\n]",
            "applyTo: '**/*.{ts,tsx}, app/[id]/**'\r",
        ] {
            check(keys, &["**/*.{ts,tsx}", "app/[id]/**"]);
        }
    }

    #[test]
    fn some_rules_apply_everywhere() {
        for keys in ["globs: *.ts\nalwaysApply: true", "globs:", "globs: []", "applyTo: \"**\""] {
            check(keys, &[]);
        }
    }

    #[test]
    fn one_key_that_is_no_yaml_does_not_hide_the_others() {
        let source = "---\nabout: a: b\nname: \"x \\\"y\\\"\"\nmetadata:\n  type: user\n---\n";
        let keys = FrontMatter::split(source).0.unwrap();
        let values = ["about", "name", "metadata.type", "type"].map(|key| keys.get(key));
        assert_eq!(
            values.each_ref().map(Option::as_deref),
            [Some("a: b"), Some("x \"y\""), Some("user"), None]
        );
    }
}
