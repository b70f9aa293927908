//! Finds the headings and conditions under which a file declares a mentioned thing.

use holo_syntax::{Declaration, Format, Kind, Value};

use crate::Error;
use crate::files::Content;
use crate::text::flat;

/// A name that stands on more lines than this is looked for only on the first of them.
const MAX_PLACES: usize = 256;

/// The fingerprint of each place that could be the declaration, in the order of the file.
pub(crate) fn contexts(declaration: &Declaration, content: &Content) -> Result<Vec<u32>, Error> {
    if Format::of(content.path.as_str()).is_some() {
        let identity = |value: Value| value.siblings.unwrap_or(value.context).fingerprint();
        return Ok(Vec::from_iter(setting(declaration, content)?.map(identity)));
    }
    let layout = content.layout()?;
    if !declaration.span.is_empty() {
        let is_live = !layout.is_comment(&declaration.span);
        return Ok(Vec::from_iter(
            is_live.then(|| layout.headings(&declaration.span).fingerprint()),
        ));
    }
    // All that is known of it is its name and value, so it is a line that has those.
    let value =
        declaration.value.as_deref().and_then(|value| value.lines().next()).unwrap_or_default();
    let key = flat::words(&declaration.name).last().unwrap_or_default();
    let code = layout.code();
    let places = code.match_indices(value).take(MAX_PLACES).map(|(at, _)| at..at + value.len());
    let (named, others): (Vec<_>, Vec<_>) = places.partition(|place| {
        let line = code[..place.start].rsplit('\n').next().unwrap_or_default();
        flat::words(line).any(|word| word == key)
    });
    let context = |place| match declaration.kind {
        Kind::Setting => layout.headings(place),
        // Any function may read a variable, and any stage or group may take a dependency.
        _ => layout.conditions(place),
    };
    let places = if named.is_empty() && declaration.kind != Kind::Setting { others } else { named };
    Ok(places.iter().map(|place| context(place).fingerprint()).collect())
}

pub(crate) fn has_context(
    declaration: &Declaration,
    content: &Content,
    context: u32,
) -> Result<bool, Error> {
    // A list item without a name has been followed as far as it can be.
    let is_unnamed = setting(declaration, content)?.is_some_and(|value| value.siblings.is_some());
    Ok(is_unnamed || contexts(declaration, content)?.contains(&context))
}

/// The value in a data file that a setting is. Other declarations there have no pointer.
fn setting(declaration: &Declaration, content: &Content) -> Result<Option<Value>, Error> {
    let is_data = declaration.kind == Kind::Setting && Format::of(content.path.as_str()).is_some();
    Ok(if is_data { content.document()?.get(&declaration.name) } else { None })
}
