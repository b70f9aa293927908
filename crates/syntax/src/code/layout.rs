//! Builds the [`Layout`] of a source file from its syntax tree.

use std::ops::Range;

use super::parser::{first_error, parse};
use super::spelling::Spelling;
use super::tree::Tree;
use super::{Language, frames};
use crate::layout::{Blocks, Frame, Regions, Spacing, overrides};
use crate::text::pattern;
use crate::{Layout, SyntaxError};

/// The only error is a file that would take unreasonable work.
pub(crate) fn layout(language: Language, source: &str) -> Result<Layout, SyntaxError> {
    let (parsed, dialect) = (parse(language, source)?, language.dialect());
    let tree = Tree::new(&parsed, source, dialect);
    of_tree(language, &parsed, &tree, &Spelling::new(&tree, dialect))
}

pub(super) fn of_tree<'t>(
    language: Language,
    parsed: &tree_sitter::Tree,
    tree: &'t Tree<'t>,
    spelling: &Spelling,
) -> Result<Layout, SyntaxError> {
    let source = tree.root().source();
    let has_directives =
        matches!(language, Language::C | Language::Cpp | Language::CSharp | Language::Swift);
    let mut regions = regions(language, parsed, source);
    // The grammar is shown a comment in the place of each directive.
    let is_directive = |comment: &Range<usize>| source.as_bytes().get(comment.start) == Some(&b'#');
    regions.comments.retain(|comment| !(has_directives && is_directive(comment)));
    let text = regions.apply(source);

    let mut frames = frames::of(language, tree, spelling)?;
    if has_directives {
        frames.extend(Blocks::Directives.frames(&text));
        frames.extend(redefined_macros(&text.code));
    } else if language == Language::Go {
        frames.extend(build_constraint(source, &text.code));
    }
    let error = first_error(parsed).map(|at| SyntaxError::at(source, at, "a syntax error"));
    Ok(Layout::new(text, frames, spacing(language), error))
}

fn regions(language: Language, parsed: &tree_sitter::Tree, source: &str) -> Regions {
    let mut regions = Regions::default();
    let mut cursor = parsed.walk();
    loop {
        let node = cursor.node();
        let (kind, bytes) = (node.kind(), node.byte_range());
        if kind.ends_with("comment")
            || kind == "uninterpreted"
            || language == Language::Python && is_docstring(node)
        {
            regions.comments.push(bytes);
        } else if kind == "heredoc_body" {
            // It has no quote to open it, so the line break stands for one.
            let start = source.floor_char_boundary(bytes.start.saturating_sub(1));
            regions.strings.push(start..bytes.end);
        } else if node.is_named() && is_string(kind) {
            regions.strings.push(bytes);
        } else if language == Language::Php && kind == "text" {
            let markup = source.get(bytes.clone()).unwrap_or_default();
            let comments = pattern!(r"(?s)<!--.*?(?:-->|\z)").find_iter(markup);
            regions
                .comments
                .extend(comments.map(|c| bytes.start + c.start()..bytes.start + c.end()));
        } else if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return regions;
            }
        }
    }
}

fn is_string(kind: &str) -> bool {
    let others =
        ["char_literal", "character_literal", "heredoc", "nowdoc", "regex", "rune_literal"];
    let endings = ["string", "string_literal", "string_expression"];
    others.contains(&kind)
        || endings.iter().any(|ending| kind.ends_with(ending))
            && !matches!(kind, "chained_string" | "concatenated_string")
}

/// A string that stands alone does nothing, which makes it Python's block comment.
fn is_docstring(node: tree_sitter::Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.child_count() == 1
        && node.child(0).is_some_and(|only| only.kind() == "string")
}

fn redefined_macros(code: &str) -> Vec<Frame> {
    let directives = pattern!(r"(?m)#[ \t]*(?:define|undef)[ \t]+(\w+).*").captures_iter(code);
    overrides(directives.map(|found| (found.extract::<1>().1, found.get_match().range())).collect())
}

/// The `//go:build` line above the package clause, or failing that its older form.
fn build_constraint(source: &str, code: &str) -> Option<Frame> {
    let header = source.get(..code.len() - code.trim_start().len())?;
    let after = |prefix| header.lines().find_map(|line| line.strip_prefix(prefix));
    let constraint = after("//go:build ").or_else(|| after("// +build "))?;
    Some(Frame::condition(header.len()..source.len(), constraint))
}

fn spacing(language: Language) -> Spacing {
    match language {
        Language::Python => Spacing::Python,
        Language::Ruby => Spacing::Ruby,
        Language::Shell => Spacing::Shell,
        Language::Go | Language::Kotlin | Language::Swift => Spacing::Statements,
        Language::JavaScript | Language::Tsx | Language::TypeScript => Spacing::Script,
        _ => Spacing::Free,
    }
}
