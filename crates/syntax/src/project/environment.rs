//! Finds the environment variables that configuration files set and read.

use super::lines::{self, group};
use super::{Collector, pattern};
use crate::Kind;
use crate::data::Node;

/// Declares a variable, with its value if that is a literal rather than computed.
pub(super) fn set(name: &str, value: Option<&str>, found: &mut Collector) {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && !name.starts_with(|c: char| c.is_ascii_digit()) {
        let is_literal = |value: &&str| !value.contains(['$', '`']) && !value.contains("{{");
        found.add(Kind::Variable, name, value.filter(is_literal));
    }
}

/// A `.env` file.
pub(super) fn dotenv(source: &str, found: &mut Collector) {
    // A quoted value may span lines, and what it holds is no assignment.
    let assignment =
        pattern!(r#"(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*("(?:[^"\\]|\\.)*"|'[^']*'|.*)"#);
    for (_, [name, value]) in assignment.captures_iter(source).map(|c| c.extract()) {
        let value = lines::unquoted(value);
        set(name, Some(value), found);
        substitutions(value, found);
    }
}

/// What one value of a data file sets or reads.
pub(super) fn in_data(pointer: &str, node: Node<'_>, found: &mut Collector) {
    let key = pointer.rsplit('.').next().unwrap_or(pointer);
    // Compose's build arguments and GitLab's variables reach the environment too.
    if matches!(key, "env" | "environment" | "containerEnv" | "remoteEnv")
        || pointer.ends_with("build.args")
        || pointer == "variables"
    {
        table(node, found);
    }
    for line in node.text().into_iter().flat_map(lines::significant) {
        substitutions(line, found);
        templates(line, found);
    }
}

/// `${X}`, `${X:-default}` and Spring's `${X:default}`. Lower-case names are seldom variables of
/// the environment.
pub(super) fn substitutions(text: &str, found: &mut Collector) {
    if text.contains("${") {
        let reference = pattern!(r"\$\{(?:env:|localEnv:)?([A-Z_][A-Z0-9_]*)", DEFAULT);
        for captures in reference.captures_iter(text) {
            // To a shell, `${X:0:7}` is a part of the value.
            let is_slice = pattern!(r"^\$\{\w+:[0-9]+:-?[0-9]+\}").is_match(&captures[0]);
            let default = group(&captures, 2).filter(|_| !is_slice);
            set(&captures[1], default.map(lines::unquoted), found);
        }
    }
}

/// What may follow the name in `${X}`, with a literal default as its one group.
const DEFAULT: &str = r"(?:(?::?[-=]|:)([^?+${}\n][^${}\n]*)?\}|[-:=?+}])";

/// The `X=1` before a command, and what the command substitutes.
pub(super) fn in_command(command: &str, found: &mut Collector) {
    if command.contains('=') {
        let assignment = pattern!(r#"(?:^|[\s;&(])([A-Z_][A-Z0-9_]*)=("[^"]*"|'[^']*'|[^\s;&]*)"#);
        for (_, [name, value]) in assignment.captures_iter(command).map(|c| c.extract()) {
            set(name, Some(lines::unquoted(value)), found);
        }
    }
}

/// A mapping of names to values, or a list of `X=1` or of `{name, value}`.
fn table(node: Node<'_>, found: &mut Collector) {
    for (name, value) in node.entries() {
        // A plain word is something else: ESLint's `node`, a deployment's `name`, `production`.
        if name.contains(|c: char| c.is_ascii_uppercase() || c == '_') {
            set(name, value.get("value").or(value).text(), found);
        }
    }
    for item in node.items() {
        match (item.text(), item.get("name").or(item.get("key")).text()) {
            (Some(text), _) => match text.split_once('=') {
                Some((name, value)) => set(name, Some(value), found),
                None if text.contains(|c: char| c.is_ascii_lowercase()) => {}
                None => set(text, None, found),
            },
            (_, Some(name)) => set(name, item.get("value").text(), found),
            _ => {}
        }
    }
}

/// A workflow's `${{ secrets.X }}`, and the `<%= ENV["X"] %>` of a Rails configuration.
fn templates(line: &str, found: &mut Collector) {
    if line.contains("${{") {
        for captures in pattern!(r"\b(?:secrets|vars|env)\.([A-Z_]\w*)").captures_iter(line) {
            set(&captures[1], None, found);
        }
    }
    if line.contains("<%") {
        super::source::variables::read(super::source::Family::Ruby, line, found);
    }
}
