//! Reads TOML. A table is the same whether it is written inline, dotted or under a header.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::store::{Id, MAX_DEPTH, Shape, Store, TOO_DEEP};
use crate::{SyntaxError, number};

pub(super) fn read(source: &str, store: &mut Store) -> Result<Id, SyntaxError> {
    let root = DeTable::parse(source).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        SyntaxError::at(source, offset, format!("invalid TOML ({})", error.message()))
    })?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    add(&root, 0, store).map_err(|offset| SyntaxError::at(source, offset, TOO_DEEP))
}

/// Fails with the offset of a value that lies too deep.
fn add(value: &Spanned<DeValue<'_>>, depth: usize, store: &mut Store) -> Result<Id, usize> {
    if depth > MAX_DEPTH {
        return Err(value.span().start);
    }
    let mut inner = |value| add(value, depth + 1, store);
    let number =
        |written: String| Shape::Atom { meaning: number::by_type_and_value(&written), written };
    let shape = match value.get_ref() {
        DeValue::String(string) => Shape::String(string.to_string()),
        DeValue::Integer(integer) => number(integer.to_string()),
        DeValue::Float(float) => number(float.to_string()),
        DeValue::Boolean(boolean) => Shape::word(boolean),
        DeValue::Datetime(datetime) => Shape::word(datetime),
        DeValue::Array(array) => Shape::List(array.iter().map(inner).collect::<Result<_, _>>()?),
        DeValue::Table(table) => {
            let entries = table.iter();
            let entries = entries.map(|(k, v)| inner(v).map(|id| (k.get_ref().to_string(), id)));
            Shape::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(store.add(shape))
}
