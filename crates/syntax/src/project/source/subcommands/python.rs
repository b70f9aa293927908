//! The subcommands of Typer, Click and argparse.

use super::add;
use crate::Kind;
use crate::project::lines::{first_group, group};
use crate::project::source::STRING;
use crate::project::{Collector, pattern};

pub(super) fn read(code: &str, found: &mut Collector) {
    let token = pattern!(
        r"(@)?(\w+)\.(command|group|add_typer|add_command|add_parser)\b(?:\(((?:",
        STRING,
        r#"|[^()"']|\([^()]*\))*))?|\bdef (\w+)"#,
    );
    let uses_click = code.contains("click");
    // The owners of decorators that take their name from the next function.
    let mut unnamed = Vec::new();
    for captures in token.captures_iter(code) {
        if let Some(function) = group(&captures, 5) {
            for owner in unnamed.drain(..) {
                add_function(function, owner, uses_click, found);
            }
            continue;
        }
        let is_decorator = group(&captures, 1).is_some();
        let owner = group(&captures, 2).filter(|&owner| owner != "click");
        let (method, arguments) = (&captures[3], group(&captures, 4).unwrap_or_default());
        // A regular expression's match has a `group` too.
        if method == "group" && !is_decorator {
            continue;
        }
        match explicit_name(arguments) {
            Some(name) => add(name, owner, found),
            None if is_decorator => unnamed.push(owner),
            None if method == "add_command" && pattern!(r"^[\w.]+$").is_match(arguments) => {
                add_function(arguments.rsplit('.').next().unwrap_or(arguments), owner, true, found);
            }
            None => {}
        }
        if let Some(aliases) = pattern!(r"\baliases\s*=\s*[\[(]([^\])]*)").captures(arguments) {
            add(&aliases[1], owner, found);
        }
    }
}

/// The quoted name among a call's arguments: the first or second, or the one called `name`.
fn explicit_name(arguments: &str) -> Option<&str> {
    let name = pattern!(r#"(?:^\s*(?:[\w.]+,\s*)?|\bname\s*=\s*)("[^"]*"|'[^']*')"#);
    first_group(&name.captures(arguments)?)
}

fn add_function(function: &str, owner: Option<&str>, uses_click: bool, found: &mut Collector) {
    let name = function.to_ascii_lowercase().replace('_', "-");
    // Click drops these suffixes from version 8.2 on.
    if uses_click && let Some((stem, "command" | "cmd" | "group" | "grp")) = name.rsplit_once('-') {
        found.add(Kind::Subcommand, stem, owner);
    }
    found.add(Kind::Subcommand, name, owner);
}
