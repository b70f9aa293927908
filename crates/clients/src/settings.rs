//! Reads the settings by which a client decides what it loads.

use std::path::Path;

use jsonc_parser::{JsonValue, ParseOptions};
use serde_json::Value;

use crate::Homes;
use crate::edit::TextFile;

/// The content of a JSON file, comments and all. Null if it is missing or cannot be parsed.
pub(crate) fn read(path: &Path) -> Value {
    let text = TextFile::read(path).map(|file| file.text()).unwrap_or_default();
    parse_loosely(&text).unwrap_or_default()
}

/// Accepts what JavaScript would: comments, bare keys, single quotes and trailing commas.
pub(crate) fn parse_loosely(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_value(text, &ParseOptions::default()).ok()?.map(convert)
}

fn convert(value: JsonValue<'_>) -> Value {
    match value {
        JsonValue::String(text) => text.into(),
        JsonValue::Number(digits) => serde_json::from_str(digits).unwrap_or_default(),
        JsonValue::Boolean(value) => value.into(),
        JsonValue::Array(items) => items.into_iter().map(convert).collect(),
        JsonValue::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, convert(value))).collect()
        }
        JsonValue::Null => Value::Null,
    }
}

/// The strings in a setting that is either one string or a list.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}

/// The names of the instruction files that Gemini CLI loads when it starts in `dir`. Never empty.
pub(crate) fn gemini_instruction_names(dir: &Path, homes: Option<&Homes>) -> Vec<String> {
    let folders = [dir.join(".gemini")].into_iter().chain(homes.map(|homes| homes.gemini.clone()));
    for folder in folders {
        let settings = read(&folder.join("settings.json"));
        // Setup writes to the first of these, so a path is not taken from a project's settings.
        let is_plain = |name: &&str| Path::new(name).file_name().is_some_and(|own| own == *name);
        let names = strings(&settings["context"]["fileName"]).filter(is_plain);
        let names: Vec<_> = names.map(str::to_owned).collect();
        if !names.is_empty() {
            return names;
        }
    }
    vec!["GEMINI.md".to_owned()]
}
