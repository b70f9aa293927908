//! Reads JSON, with comments and the like allowed. Of two equal keys the last counts, as is usual.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::store::{Id, MAX_DEPTH, Shape, Store, TOO_DEEP};
use crate::{SyntaxError, number};

pub(super) fn read(source: &str, store: &mut Store) -> Result<Id, SyntaxError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(source, &CollectOptions::default(), &options).map_err(|error| {
        SyntaxError::at(source, error.range().start, format!("invalid JSON ({})", error.kind()))
    })?;
    let root = parsed.value.ok_or_else(|| SyntaxError::new(1, "invalid JSON (no value)"))?;
    add(root, 0, store).map_err(|offset| SyntaxError::at(source, offset, TOO_DEEP))
}

/// Fails with the offset of a value that lies too deep.
fn add(value: Value<'_>, depth: usize, store: &mut Store) -> Result<Id, usize> {
    if depth > MAX_DEPTH {
        return Err(value.start());
    }
    let mut inner = |value| add(value, depth + 1, store);
    let shape = match value {
        Value::StringLit(string) => Shape::String(string.value.into_owned()),
        Value::NumberLit(literal) => Shape::Atom {
            meaning: number::by_value(literal.value),
            written: literal.value.to_owned(),
        },
        Value::BooleanLit(boolean) => Shape::word(&boolean.value),
        Value::NullKeyword(_) => Shape::word("null"),
        Value::Array(array) => {
            Shape::List(array.elements.into_iter().map(inner).collect::<Result<_, _>>()?)
        }
        Value::Object(object) => {
            let members = object.properties.into_iter();
            let members = members.map(|m| inner(m.value).map(|id| (m.name.into_string(), id)));
            Shape::Map(members.collect::<Result<_, _>>()?)
        }
    };
    Ok(store.add(shape))
}
