//! The inputs of a probe, from text lines, JSON Lines or CSV.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use holo_codes::ErrorCode;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::samples::{Flaw, Inputs, USUAL};
use super::{files, table};
use crate::failure::Failure;

#[derive(Args)]
pub(super) struct Source {
    /// Texts or vectors: one to a line, JSON Lines or CSV; - is standard input
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// How to read it [default: by its extension and content]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The column or field that holds the input; its number, if a table has no header
    #[arg(long, visible_alias = "field", value_name = "NAME")]
    column: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    #[value(alias = "json")]
    Jsonl,
    #[value(alias = "tsv")]
    Csv,
}

impl Source {
    pub(super) fn read(&self) -> Result<Inputs, Failure> {
        let (text, column) = (files::read(&self.inputs)?, self.column.as_deref());
        let inputs = match self.format.unwrap_or_else(|| self.guess(&text)) {
            Format::Text => {
                Ok(Inputs::Texts(lines(&text).map(|(_, line)| line.to_owned()).collect()))
            }
            Format::Jsonl => json(&text, column),
            Format::Csv => table::read(&text, column),
        };
        let name = self.inputs.display();
        match inputs {
            Ok(Inputs::Texts(texts)) if texts.is_empty() => {
                Err(Failure::bad_input(ErrorCode::NoInputs, format!("{name} holds no inputs"))
                    .with_hint("put one text, or one JSON array of numbers, on each line"))
            }
            Ok(inputs) => Ok(inputs),
            Err(Flaw(what, hint)) => {
                Err(Failure::bad_input(ErrorCode::InvalidInputs, format!("{name}: {what}"))
                    .with_hint(hint))
            }
        }
    }

    fn guess(&self, text: &str) -> Format {
        let extension = self.inputs.extension().unwrap_or_default().to_ascii_lowercase();
        let parsed = |(_, line): (usize, &str)| serde_json::from_str::<Value>(line).ok();
        // Prose may well begin with a line in quotes, but not with an array or an object.
        let is_json = || {
            lines(text)
                .next()
                .and_then(parsed)
                .is_some_and(|value| value.is_array() || value.is_object())
                || lines(text).all(|line| parsed(line).is_some_and(|value| value.is_string()))
        };
        match extension.to_str() {
            Some("csv" | "tsv") => Format::Csv,
            Some("json" | "jsonl" | "ndjson") => Format::Jsonl,
            _ if is_json() => Format::Jsonl,
            _ if self.column.is_some() => Format::Csv,
            _ => Format::Text,
        }
    }
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A sequence of values, or one array of them.
fn json(text: &str, field: Option<&str>) -> Result<Inputs, Flaw> {
    const HINT: &str = "give a JSON string or array of numbers on each line, or add --format text";

    let values = serde_json::Deserializer::from_str(text).into_iter();
    let mut values: Vec<Value> =
        values.collect::<Result<_, _>>().map_err(|error| Flaw(error.to_string(), HINT))?;
    if let [Value::Array(items)] = &mut values[..]
        && !items.first().is_some_and(Value::is_number)
    {
        values = std::mem::take(items);
    }

    let (mut texts, mut vectors) = (Vec::new(), Vec::new());
    for (number, value) in (1..).zip(&values) {
        let value = match value {
            Value::Object(object) => member(object, field).ok_or_else(|| {
                let (wanted, has) = (field.unwrap_or(USUAL[0]), object.keys().collect::<Vec<_>>());
                let what = format!("input {number} has no field {wanted:?}, only {has:?}");
                Flaw(what, "name the one to read with --field")
            })?,
            value => value,
        };
        match (value.as_str(), Vec::<f64>::deserialize(value)) {
            (Some(text), _) if text.trim().is_empty() => {}
            (Some(text), _) => texts.push(text.to_owned()),
            (_, Ok(vector)) if !vector.is_empty() => vectors.push(vector),
            _ => return Err(Flaw(format!("input {number} is not a text or a vector"), HINT)),
        }
        if !texts.is_empty() && !vectors.is_empty() {
            let what = format!("input {number} is of another kind than those before it");
            return Err(Flaw(what, "probe texts and vectors in separate runs"));
        }
    }
    Ok(if vectors.is_empty() { Inputs::Texts(texts) } else { Inputs::Vectors(vectors) })
}

fn member<'a>(object: &'a Map<String, Value>, field: Option<&str>) -> Option<&'a Value> {
    let named = |name: &str| {
        let alike = || Some(object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1);
        object.get(name).or_else(alike)
    };
    let only = || object.values().next().filter(|_| object.len() == 1);
    field.map_or_else(|| USUAL.into_iter().find_map(named).or_else(only), named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_holds_texts_or_vectors_in_any_usual_shape() {
        for text in [
            "\"a\"\n\n\" \"\n\"b\"",
            "[\n \"a\",\n \"b\"\n]",
            r#"{"id": 1, "Text": "a"} {"review": "b"}"#,
        ] {
            assert_eq!(json(text, None).unwrap(), Inputs::Texts(vec!["a".into(), "b".into()]));
        }
        for (text, field) in
            [("[1, 2]", None), ("[[1, 2]]", None), (r#"{"text": "", "x": [1, 2]}"#, Some("x"))]
        {
            assert_eq!(json(text, field).unwrap(), Inputs::Vectors(vec![vec![1.0, 2.0]]));
        }
    }

    #[test]
    fn a_flaw_in_json_is_located() {
        for (text, part) in [
            ("\"a\"\n{oops", "line 2"),
            ("\"a\"\n[1]", "input 2 is of another kind"),
            ("[1]\n[1, null]", "input 2 is not"),
            ("[1]\n[]", "input 2 is not"),
            (r#"{"a": "x", "b": "y"}"#, r#"only ["a", "b"]"#),
        ] {
            let Flaw(what, _) = json(text, None).unwrap_err();
            assert!(what.contains(part), "{what}");
        }
    }
}
