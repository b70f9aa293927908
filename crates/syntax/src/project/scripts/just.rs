//! The recipes of a justfile.

use crate::project::lines::{self, group};
use crate::project::{Collector, environment, pattern};
use crate::{Kind, Runner};

const RECIPE: Kind = Kind::Script(Runner::Just);
/// A string or a backtick. It may span lines, and what it holds is not syntax.
const STRING: &str =
    r#"(?s:'''.*?'''|""".*?"""|```.*?```|'[^']*'|"(?:[^"\\]|\\.)*(?:"|\\?\z)|`[^`]*`)"#;

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    // An item is an unindented line, and its body is the indented lines after it.
    let item = pattern!(r"(?m)^((?:", STRING, r#"|[^\n#'"`])*).*((?:\n+[ \t].*)*)\n*"#);
    let source = lines::joined(source);
    for (_, [head, body]) in item.captures_iter(&source).map(|c| c.extract()) {
        read_item(head.trim_end(), body, found);
    }
    let read = pattern!(r#"\benv(?:_var(?:_or_default)?)?\(\s*['"](\w+)['"](?:,\s*['"]([^'"]*))?"#);
    for captures in lines::significant(&source).flat_map(|line| read.captures_iter(line)) {
        environment::set(&captures[1], group(&captures, 2), found);
    }
}

fn read_item(head: &str, body: &str, found: &mut Collector) {
    let assignment = pattern!(r"(?s)^(?:(alias|export|set)\s+)?([\w-]+)\s*:=\s*(.*)");
    let recipe = pattern!(r"^(?:\[.*?\]\s*)*@?([\w-]+)(?:", STRING, r#"|[^:'"`])*:(?:[^=]|$)"#);
    if let Some(captures) = assignment.captures(head) {
        let (name, expression) = (&captures[2], &captures[3]);
        let literal = lines::strings(expression).next().filter(|s| s.len() + 2 == expression.len());
        match group(&captures, 1) {
            Some("alias") => found.add(RECIPE, name, None),
            Some("export") => environment::set(name, literal, found),
            _ => found.add(Kind::Setting, name, literal),
        }
    } else if let Some(captures) = recipe.captures(head) {
        let commands: Vec<_> = lines::significant(body).collect();
        found.add(RECIPE, &captures[1], Some(&commands.join("\n")));
    } else if let Some(captures) = pattern!(r"^mod\??\s+([\w-]+)").captures(head) {
        found.add_all(RECIPE, [&captures[1], &format!("{}::*", &captures[1])]);
    } else if head.starts_with("import") {
        found.add_all(Kind::Include(Runner::Just), lines::strings(head));
    }
}
