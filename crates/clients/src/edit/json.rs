//! Parses JSON with comments into a tree that prints back as exactly the text it came from.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

use super::{Launcher, PROGRAM};
use crate::Flaw;

/// What editors accept in their settings. Anything looser is a mistake that a client would reject.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_non_finite_numbers: false,
    allow_single_quoted_strings: false,
    allow_unary_plus_numbers: false,
};

pub(super) struct Document {
    root: CstRootNode,
    pub(super) top: CstObject,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self, Flaw> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| Flaw::Syntax {
            format: "JSON",
            line: error.line_display(),
            message: error.kind().to_string(),
        })?;
        let not_an_object = || Flaw::Shape { what: "its content".into(), expected: "an object" };
        Ok(Self { top: root.object_value_or_create().ok_or_else(not_an_object)?, root })
    }

    /// The object under `keys`, which is made if it is missing.
    pub(super) fn object(&self, keys: &[impl AsRef<str>]) -> Result<CstObject, Flaw> {
        keys.iter().map(AsRef::as_ref).try_fold(self.top.clone(), |object, key| {
            property(&object, key)?;
            object.object_value_or_create(key).ok_or_else(|| Flaw::shape(key, "an object"))
        })
    }

    /// The text; none if all that is left is an empty object.
    pub(super) fn into_text(self) -> String {
        let text = self.root.to_string();
        if text.split_whitespace().collect::<String>() == "{}" { String::new() } else { text }
    }
}

/// Parsers disagree on which of two equal keys counts, so neither is edited.
pub(super) fn property(object: &CstObject, key: &str) -> Result<Option<CstObjectProp>, Flaw> {
    let properties = object.properties().into_iter();
    let mut named = properties.filter(|property| property.decoded_name().as_deref() == Some(key));
    match (named.next(), named.next()) {
        (only, None) => Ok(only),
        _ => Err(Flaw::DuplicateKey(key.to_owned())),
    }
}

pub(super) fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

pub(super) fn string_at(object: &CstObject, key: &str) -> Option<String> {
    string(&object.get(key)?.value()?)
}

/// The strings under `key`, which may be one string or a list.
pub(super) fn strings_at(object: &CstObject, key: &str) -> Vec<String> {
    match object.array_value(key) {
        Some(list) => list.elements().iter().filter_map(string).collect(),
        None => string_at(object, key).into_iter().collect(),
    }
}

pub(super) fn bool_at(object: &CstObject, key: &str) -> Option<bool> {
    Some(object.get(key)?.value()?.as_boolean_lit()?.value())
}

pub(super) fn object<'a>(
    fields: impl IntoIterator<Item = (&'a str, CstInputValue)>,
) -> CstInputValue {
    CstInputValue::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

/// Puts `launcher` in place of the bare name in `entry`, whose `command` is either a program that
/// has `args`, or one list of both.
pub(super) fn reroute(entry: &CstObject, launcher: &Launcher) {
    let command = entry.get("command").and_then(|property| property.value());
    let list = command.as_ref().and_then(CstNode::as_array);
    let name = list.as_ref().map_or(command, |list| list.elements().into_iter().next());
    let name = name.filter(|node| string(node).as_deref() == Some(PROGRAM));
    let Some(name) = name.and_then(|node| node.as_string_lit()) else { return };
    let mut words = launcher.words();
    // Only at its front does a list on one line take an element without a stray space.
    let (list, replacement) = match (list, entry.array_value("args")) {
        (Some(list), _) => (list, words.remove(words.len() - 1)),
        (None, Some(args)) => (args, words.remove(0)),
        (None, None) => return,
    };
    name.replace_with(replacement.into());
    for word in words.into_iter().rev() {
        list.insert(0, word.into());
    }
}

/// Removes `node`, and then each list or object that this leaves without a value or a comment.
pub(super) fn remove_and_prune(node: CstNode) {
    let container = node.parent().map(CstNode::from);
    node.remove();
    let holder = container.filter(is_empty).and_then(|container| container.parent());
    if let Some(property) = holder.and_then(|holder| holder.as_object_prop()) {
        remove_and_prune(property.into());
    }
}

fn is_empty(container: &CstNode) -> bool {
    let is_filler = |node: &CstNode| node.is_token() || node.is_whitespace() || node.is_newline();
    container.children().iter().all(is_filler)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flaw(text: &str) -> Option<String> {
        let servers = Document::parse(text).and_then(|document| document.object(&["servers"]));
        servers.err().map(|flaw| flaw.to_string())
    }

    #[test]
    fn both_spellings_of_a_command_are_rerouted_on_their_line() {
        let script = r#""PATH=\"$PATH:$HOME/.local/share/holo/bin\" exec holo \"$@\"""#;
        for (before, after) in [
            (r#"["holo", "mcp"]"#, format!(r#"["sh", "-c", {script}, "holo", "mcp"]"#)),
            (
                r#""holo", "args": ["mcp"]"#,
                format!(r#""sh", "args": ["-c", {script}, "holo", "mcp"]"#),
            ),
        ] {
            let document = Document::parse(&format!(r#"{{"command": {before}}}"#)).unwrap();
            reroute(&document.top, &Launcher::portable());
            assert_eq!(document.into_text(), format!(r#"{{"command": {after}}}"#));
        }
    }

    #[test]
    fn what_editors_accept_is_accepted() {
        for text in ["", " \n", "// nothing yet\n", "{\"a\": [1,], /* b */}"] {
            assert_eq!(flaw(text), None, "{text}");
        }
    }

    #[test]
    fn the_rest_is_refused_with_its_cause() {
        for text in ["{\n\"a\": 1 \"b\": 2}", "{\n'a': 1}", "{}\n{}", "{\n<<<<<<< HEAD\n}"] {
            assert!(flaw(text).unwrap().starts_with("it is not valid JSON at line "), "{text}");
        }
        assert!(flaw(&"[".repeat(100_000)).is_some());
        assert_eq!(flaw("[]").unwrap(), "its content is not an object");
        assert_eq!(flaw(r#"{"servers": []}"#).unwrap(), "`servers` is not an object");
        let twice = r#"{"servers": {}, "servers": {}}"#;
        assert_eq!(flaw(twice).unwrap(), "the key `servers` appears twice");
    }
}
