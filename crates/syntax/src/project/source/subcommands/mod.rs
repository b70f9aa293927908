//! The subcommands that source code registers, each as the one word that a user types.

mod clap;
mod python;

use super::{Family, STRING};
use crate::Kind;
use crate::project::lines::{self, first_group, group};
use crate::project::{Collector, pattern};

/// A cheap test that spares most files any further work.
pub(super) fn may_occur(family: Family, source: &str) -> bool {
    let signs: &[&str] = match family {
        Family::Go => &["cobra.Command", "cli.Command"],
        Family::JavaScript => &[".command(", "commander", "yargs", "CommandModule"],
        Family::Python => &[".command", ".group", "add_typer", "add_parser", "add_command"],
        Family::Ruby => &["desc"],
        Family::Rust => &["Subcommand", "clap", ".subcommand("],
        Family::Swift => &["CommandConfiguration"],
        _ => &[],
    };
    signs.iter().any(|sign| source.contains(sign))
}

/// `code` has no comments.
pub(super) fn read(family: Family, code: &str, found: &mut Collector) {
    let registrations = match family {
        Family::Python => return python::read(code, found),
        Family::Rust => return clap::read(code, found),
        Family::JavaScript => return javascript(code, found),
        Family::Go => return go(code, found),
        // Rake has a `desc` too, but with one argument.
        Family::Ruby => pattern!(r#"(?m)^[ \t]*(?:desc|subcommand)[ (]("[^"\n]*"|'[^'\n]*'),"#),
        Family::Swift => pattern!(r#"\bcommandName:\s*("[^"\n]*")"#),
        _ => return,
    };
    for usages in registrations.captures_iter(code).filter_map(|c| first_group(&c)) {
        add(usages, None, found);
    }
}

/// Declares the first word of each string in `usages`, such as `"add <file>"`.
fn add(usages: &str, owner: Option<&str>, found: &mut Collector) {
    for word in lines::strings(usages).filter_map(|usage| usage.split_whitespace().next()) {
        if pattern!(r"^\w[\w:.-]*$").is_match(word) {
            found.add(Kind::Subcommand, word, owner);
        }
    }
}

/// Commander, yargs and cac.
fn javascript(code: &str, found: &mut Collector) {
    const USAGES: &str = r#"\s*("[^"\n]*"|'[^'\n]*'|`[^`\n]*`|\[[^\[\]]*\])"#;
    let mut add = |usages: &str, owner| add(&usages.replace('`', "'"), owner, found);
    for captures in pattern!(r"(\w+)?\s*\.command\(", USAGES).captures_iter(code) {
        add(&captures[2], group(&captures, 1));
    }
    let others = if code.contains("yargs") || code.contains("CommandModule") {
        pattern!(r"\b(?:command|aliases)\s*[:=]", USAGES)
    } else {
        pattern!(r"(?:new Command\((?:\)\s*\.name\()?|createCommand\(|\.alias(?:es)?\()", USAGES)
    };
    for usages in others.captures_iter(code).filter_map(|c| first_group(&c)) {
        add(usages, None);
    }
}

/// Cobra and urfave/cli. Their flags have names and aliases too, so the enclosing literal decides.
fn go(code: &str, found: &mut Collector) {
    let token = pattern!(
        r#"\b(?:Use|Name|Aliases):\s*("[^"\n]*"|`[^`]*`|\[\]string\{[^{}]*\})|([\w.]*)\{|(\})"#,
        r"|`[^`]*`|",
        STRING,
    );
    // For each open brace, whether it is a command's. An item of a list leaves out its type.
    let mut open = Vec::new();
    for captures in token.captures_iter(code) {
        let is_inside = open.last() == Some(&true);
        if let Some(usages) = group(&captures, 1).filter(|_| is_inside) {
            add(&usages.replace('`', "\"").replace('\n', " "), None, found);
        } else if let Some(type_name) = group(&captures, 2) {
            let is_command = matches!(type_name, "cobra.Command" | "cli.Command" | "cli.Commands");
            open.push(is_command || (type_name.is_empty() && is_inside));
        } else if group(&captures, 3).is_some() {
            open.pop();
        }
    }
}
