//! The rules for POSIX shell and Bash. What shfmt may change is ignored.

use super::{Definition, Dialect, Kind, Node, Writer};

pub(super) struct Shell;

/// Text in which every character counts.
const VERBATIM: &[&str] = &["ansi_c_string", "expansion", "string", "translated_string"];

/// Lists of words, in which it matters whether there is a space between two.
const WORDS: &[&str] =
    &["array", "command", "concatenation", "declaration_command", "test_command"];

impl Dialect for Shell {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        Vec::from_iter(match node.kind() {
            "function_definition" => Definition::named(Kind::Function, node, node),
            // `A=1 command` sets `A` for that command alone.
            "variable_assignment" if !local && !node.is_in(&["command"]) => variable(node),
            _ => None,
        })
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        match node.kind() {
            ";" if !node.is_in(&["c_style_for_statement"]) => {}
            "function" | "(" | ")" if node.is_in(&["function_definition"]) => {}
            // The last branch of a `case` may do without.
            ";;" if node.parent().is_some_and(|item| item.precedes(&["esac"])) => {}
            "heredoc_body" | "" if node.is_in(&["heredoc_redirect"]) => {}
            "heredoc_end" => out.string(heredoc(node)),
            // Only a backslash means something else between backticks than in `$(...)`.
            "command_substitution" if node.has("`") && node.text().contains('\\') => {
                out.word(node.text());
            }
            "`" => out.word(if node.previous().is_none() { "$(" } else { ")" }),
            _ if node.is(VERBATIM) => out.word(node.text()),
            _ if node.is(WORDS) => out.group(|out| words(node, out)),
            _ if node.first().is_some() => out.grouped(node),
            _ => out.word(node.text()),
        }
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        let scopes =
            ["c_style_for_statement", "command_substitution", "function_definition", "subshell"];
        node.is(&scopes).then_some(true)
    }

    fn guards<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let head = |end| node.children().take_while(|part| part.kind() != end).collect();
        match node.kind() {
            "if_statement" | "elif_clause" => head("then"),
            "case_statement" => head("in"),
            "case_item" => head(")"),
            "else_clause" => Vec::from_iter(node.first()),
            // The right side of `a && b` or `a || b`.
            _ if node.is_in(&["list"]) && node.follows(&["&&", "||"]) => node.before().collect(),
            _ => Vec::new(),
        }
    }
}

fn variable(assignment: Node<'_>) -> Option<Definition<'_>> {
    let target = assignment.field("name")?;
    let name = target.field("name").unwrap_or(target).text();
    let is_whole = target.kind() == "variable_name" && assignment.has("=");
    let value = assignment.field("value").filter(|_| is_whole);
    let variable = Definition::new(Kind::Constant, name, assignment).with_value(value);
    let Some(command) = assignment.parent().filter(|n| n.kind() == "declaration_command") else {
        return Some(variable);
    };
    // `export`, `declare -r` and the like.
    let keywords = command.children().take_while(|word| !word.kind().starts_with("variable_"));
    let is_alone = !assignment.follows(&["variable_assignment"]) && assignment.next().is_none();
    let written = if is_alone { command.bytes() } else { assignment.bytes() };
    Some(Definition { written, ..variable.with_context(keywords) })
}

/// Writes each word, and the gap before it if that is not plain white space.
fn words<'t>(list: Node<'t>, out: &mut Writer<'t>) {
    for word in list.children() {
        if let Some(previous) = word.previous()
            && !previous.is(&["("])
            && !word.is(&[")"])
        {
            let gap = list.source().get(previous.bytes().end..word.bytes().start);
            let gap = gap.unwrap_or_default().replace("\\\n", "");
            if gap.is_empty() || gap.contains('\\') && !gap.contains('#') {
                out.string(gap);
            }
        }
        out.nodes([word]);
    }
}

/// The lines of a heredoc, with the indentation that the grammar leaves out of its body.
fn heredoc(end: Node<'_>) -> String {
    let start = end.previous().filter(|body| body.kind() == "heredoc_body").unwrap_or(end);
    let before = end.source().get(..start.bytes().start).unwrap_or_default().trim_end();
    let text = end.source().get(before.len()..end.bytes().end).unwrap_or_default();
    let strips_tabs = end.parent().is_some_and(|redirect| redirect.has("<<-"));
    let lines = text.split('\n').skip(usize::from(text.starts_with(char::is_whitespace)));
    let lines = lines.map(|line| if strips_tabs { line.trim_start_matches('\t') } else { line });
    lines.collect::<Vec<_>>().join("\n")
}
