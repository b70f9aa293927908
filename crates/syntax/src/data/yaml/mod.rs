//! Reads YAML 1.2 with merge keys. A value is the same whether written out or reached by an alias.
//!
//! There are two parsers. Saphyr follows the specification, and stored digests rest on how it
//! reads. Granit, a fork of it, also accepts what most tools accept, such as a `]` that lines up
//! with its key. It reads a few valid files differently, so it gets only what Saphyr refuses.

mod builder;

use self::builder::Builder;
use super::store::{Id, Store};
use crate::SyntaxError;

/// The root, and whether it is a list of several documents.
pub(super) fn read(source: &str, store: &mut Store) -> Result<(Id, bool), SyntaxError> {
    strict(source, Builder::new(store)).or_else(|_| lenient(source, Builder::new(store)))
}

fn strict(source: &str, mut builder: Builder<'_>) -> Result<(Id, bool), SyntaxError> {
    use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

    let name = |tag: Option<&Tag>| tag.map(|tag| tag_name(&tag.handle, &tag.suffix));
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| invalid(error.marker().line(), error.info()))?;
        let step = match event {
            Event::Scalar(text, style, anchor, tag) => {
                builder.scalar(&text, style == ScalarStyle::Plain, anchor, name(tag.as_deref()))
            }
            Event::Alias(anchor) => builder.alias(anchor),
            Event::SequenceStart(anchor, tag) => builder.sequence(anchor, name(tag.as_deref())),
            Event::MappingStart(anchor, tag) => builder.mapping(anchor, name(tag.as_deref())),
            Event::SequenceEnd | Event::MappingEnd => builder.end(),
            _ => Ok(()),
        };
        step.map_err(|reason| SyntaxError::new(span.start.line(), reason))?;
    }
    Ok(builder.root())
}

fn lenient(source: &str, mut builder: Builder<'_>) -> Result<(Id, bool), SyntaxError> {
    use granit_parser::{Event, Parser, ScalarStyle, Tag};

    let name = |tag: Option<&Tag>| tag.map(|tag| tag_name(tag.handle(), tag.suffix()));
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| invalid(error.marker().line(), &error.info()))?;
        let step = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                builder.scalar(&value, is_plain, anchor_id, name(tag.as_deref()))
            }
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id),
            Event::SequenceStart { anchor_id, tag, .. } => {
                builder.sequence(anchor_id, name(tag.as_deref()))
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                builder.mapping(anchor_id, name(tag.as_deref()))
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => builder.end(),
            _ => Ok(()),
        };
        step.map_err(|reason| SyntaxError::new(span.start.line(), reason))?;
    }
    Ok(builder.root())
}

fn invalid(line: usize, reason: &str) -> SyntaxError {
    SyntaxError::new(line, format!("invalid YAML ({reason})"))
}

fn tag_name(handle: &str, suffix: &str) -> String {
    let handle = if handle == "tag:yaml.org,2002:" { "!!" } else { handle };
    format!("{handle}{suffix}")
}
