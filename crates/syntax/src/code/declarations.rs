//! Lists every name that a source file declares, without computing digests.

use std::borrow::Cow;

use super::copy_limit::CopyLimit;
use super::literal::literal;
use super::parser::parse;
use super::tree::Tree;
use super::{Language, scope};
use crate::{Declaration, SyntaxError, text};

/// Skips what does not parse. The only error is a file that would take unreasonable work.
pub(crate) fn declarations(path: &str, source: &str) -> Result<Vec<Declaration>, SyntaxError> {
    let Some((language, code)) = code_of(path, source) else { return Ok(Vec::new()) };
    let dialect = language.dialect();
    let parsed = parse(language, &code)?;
    let tree = Tree::new(&parsed, &code, dialect);
    let definitions = scope::qualified(&tree, dialect, |node, scope| {
        if dialect.is_import(node) {
            return Vec::new();
        }
        let mut found = dialect.define(node, scope.local);
        found.extend(dialect.declare(node, scope));
        found
    })?;
    let mut copy_limit = CopyLimit::new(source);
    let mut declarations = Vec::with_capacity(definitions.len());
    for definition in definitions {
        let value = definition.value.and_then(literal);
        copy_limit.charge(value.map_or(0, str::len), definition.written.start)?;
        declarations.push(Declaration {
            kind: definition.kind,
            name: definition.name,
            value: value.map(|value| value.replace("\r\n", "\n")),
            span: definition.written,
        });
    }
    Ok(declarations)
}

/// The file's code, at the same offsets as in the file.
fn code_of<'s>(path: &str, source: &'s str) -> Option<(Language, Cow<'s, str>)> {
    match text::name_and_extension(path).1.as_str() {
        "astro" | "svelte" | "vue" => Some((Language::TypeScript, scripts(source).into())),
        _ => Some((Language::of(path)?, source.into())),
    }
}

/// A component with its markup blanked, which leaves its `<script>`s and Astro's front matter.
fn scripts(component: &str) -> String {
    let mut code = String::with_capacity(component.len());
    let mut rest = component;
    while let Some((script, after)) = next_script(rest, code.is_empty()) {
        let markup = rest.len() - script.len() - after.len();
        code.push('\n');
        code.push_str(&" ".repeat(markup - 1));
        code.push_str(script);
        rest = after;
    }
    code
}

/// The first script in `text`, and all that follows it.
fn next_script(text: &str, at_start: bool) -> Option<(&str, &str)> {
    let (inside, end) = match text.strip_prefix("---") {
        Some(front_matter) if at_start => (front_matter, "\n---"),
        _ => (text.split_once("<script")?.1.split_once('>')?.1, "</script"),
    };
    Some(inside.split_at(inside.find(end)?))
}
