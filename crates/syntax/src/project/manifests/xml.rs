//! Helpers for the manifests that are written in XML.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use crate::SyntaxError;

pub(in crate::project) fn parse(source: &str) -> Result<Document<'_>, SyntaxError> {
    Document::parse(source).map_err(|error| {
        SyntaxError::new(error.pos().row as usize, format!("invalid XML ({error})"))
    })
}

/// The text of the child element called `name`.
pub(super) fn child<'x>(parent: Node<'x, '_>, name: &str) -> Option<&'x str> {
    parent.children().find(|child| child.tag_name().name() == name)?.text().map(str::trim)
}

/// The name and text of each element inside a `group` element.
pub(super) fn properties<'x>(root: Node<'x, '_>, group: &str) -> Vec<(&'x str, &'x str)> {
    let groups = root.descendants().filter(|node| node.tag_name().name() == group);
    let elements = groups.flat_map(|group| group.children()).filter(Node::is_element);
    elements.filter_map(|node| Some((node.tag_name().name(), node.text()?.trim()))).collect()
}

/// The text, or the property that it refers to as `${name}` or `$(name)`, if that is a literal.
pub(super) fn resolved<'x>(text: &'x str, properties: &HashMap<&str, &'x str>) -> Option<&'x str> {
    let name = text.strip_prefix('$').map(|name| name.trim_matches(['{', '}', '(', ')']));
    let text = name.map_or(Some(text), |name| properties.get(name).copied())?;
    (!text.contains('$')).then_some(text)
}
