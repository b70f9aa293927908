//! Adds and removes holo's MCP server in Codex's `config.toml`.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value, value};

use super::{Edit, Found, Launcher, PROGRAM};
use crate::Flaw;

const SERVERS: &str = "mcp_servers";
const VARIABLES: &str = "env_vars";

pub(crate) struct TomlServer {
    pub(crate) args: Vec<String>,
    /// The environment variables that Codex is to pass on to it.
    pub(crate) variables: &'static [&'static str],
}

impl Edit for TomlServer {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let describe = |entry: &Item| {
            let args = entry.get("args").and_then(Item::as_array).into_iter().flatten();
            let program = entry.get("command").and_then(Item::as_str);
            let words = program.into_iter().chain(args.filter_map(Value::as_str));
            let is_enabled = entry.get("enabled").and_then(Item::as_bool) != Some(false);
            Found::server(&words.map(str::to_owned).collect::<Vec<_>>(), is_enabled)
        };
        Ok(servers(&mut parse(text)?)?.get(PROGRAM).map(describe))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let mut document = parse(text)?;
        if let Some(entry) = servers(&mut document)?.get_mut(PROGRAM) {
            let entry = entry.as_table_like_mut().ok_or_else(|| Flaw::shape(PROGRAM, "a table"))?;
            let has_changed = self.add_variables(entry)?;
            return Ok(if has_changed { document.to_string() } else { text.to_owned() });
        }
        let mut entry = Table::new();
        entry["command"] = value(PROGRAM);
        entry["args"] = value(Array::from_iter(&self.args));
        self.add_variables(&mut entry)?;
        if document[SERVERS].is_inline_table() {
            servers(&mut document)?.insert(PROGRAM, value(entry.into_inline_table()));
            return Ok(document.to_string());
        }
        // Appended as text, it comes after any closing comment and nothing else is laid out anew.
        let table = format!("[{SERVERS}.{PROGRAM}]\n{entry}");
        Ok(match text {
            "" => table,
            _ if text.ends_with('\n') => format!("{text}\n{table}"),
            _ => format!("{text}\n\n{}", table.trim_end()),
        })
    }

    fn reroute(&self, text: &str, launcher: &Launcher) -> Result<String, Flaw> {
        let mut document = parse(text)?;
        let entry = servers(&mut document)?.get_mut(PROGRAM).and_then(Item::as_table_like_mut);
        let is_bare = |entry: &&mut dyn TableLike| {
            entry.get("command").and_then(Item::as_str) == Some(PROGRAM)
        };
        let Some(entry) = entry.filter(is_bare) else { return Ok(text.to_owned()) };
        let Some(args) = entry.get_mut("args").and_then(Item::as_array_mut) else {
            return Ok(text.to_owned());
        };
        if let Some(first) = args.get_mut(0).filter(|first| is_undecorated(first)) {
            // It is first no longer, and needs the space that follows a comma.
            first.decor_mut().clear();
        }
        for (at, arg) in launcher.args.iter().enumerate() {
            args.insert(at, arg);
        }
        if let Some(command) = entry.get_mut("command").and_then(Item::as_value_mut) {
            let comments = command.decor().clone();
            *command = launcher.program.as_str().into();
            *command.decor_mut() = comments;
        }
        Ok(document.to_string())
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        let mut document = parse(text)?;
        let Some(entry) = servers(&mut document)?.remove(PROGRAM) else {
            return Ok(text.to_owned());
        };
        // The parser gives a table the comments above it, which are the user's.
        let above = entry.as_table().and_then(|table| table.decor().prefix()?.as_str());
        let above = without_last_blank_line(above.unwrap_or_default()).to_owned();
        let position = entry.as_table().and_then(Table::position);
        let following = position.and_then(|position| next_position(&document, position));
        if let Some(table) = following.and_then(|position| table_at(&mut document, position)) {
            let own = table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
            let prefix = above + own;
            table.decor_mut().set_prefix(prefix);
        } else {
            document.set_trailing(above + document.trailing().as_str().unwrap_or_default());
        }
        let rest = document.to_string();
        Ok(if text.ends_with('\n') { rest } else { rest.trim_end_matches('\n').to_owned() })
    }
}

impl TomlServer {
    /// Adds the variables that `entry` neither passes on nor sets. Returns whether there were any.
    fn add_variables(&self, entry: &mut dyn TableLike) -> Result<bool, Flaw> {
        let is_set = |name: &&str| entry.get("env").is_some_and(|set| set.get(name).is_some());
        let mut missing: Vec<_> =
            self.variables.iter().copied().filter(|name| !is_set(name)).collect();
        let list = entry.entry(VARIABLES).or_insert(value(Array::new()));
        let list = list.as_array_mut().ok_or_else(|| Flaw::shape(VARIABLES, "a list"))?;
        missing.retain(|&name| list.iter().all(|listed| listed.as_str() != Some(name)));
        for &name in &missing {
            list.push(name);
        }
        Ok(!missing.is_empty())
    }
}

fn parse(text: &str) -> Result<DocumentMut, Flaw> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Flaw::Syntax { format: "TOML", line, message: error.message().to_owned() }
    })
}

/// The table of servers, which is made if it is missing.
fn servers(document: &mut DocumentMut) -> Result<&mut dyn TableLike, Flaw> {
    let servers = document.entry(SERVERS).or_insert_with(toml_edit::table);
    servers.as_table_like_mut().ok_or_else(|| Flaw::shape(SERVERS, "a table"))
}

fn is_undecorated(value: &Value) -> bool {
    let around = [value.decor().prefix(), value.decor().suffix()];
    around.into_iter().flatten().all(|text| text.as_str() == Some(""))
}

fn without_last_blank_line(lines: &str) -> &str {
    let rest = lines.strip_suffix('\n').filter(|rest| rest.is_empty() || rest.ends_with('\n'));
    rest.unwrap_or(lines)
}

/// The position of the first header after `position`.
fn next_position(table: &Table, position: isize) -> Option<isize> {
    let below = table.iter().flat_map(|(_, item)| {
        item.as_table().into_iter().chain(item.as_array_of_tables().into_iter().flatten())
    });
    let own = table.position().filter(|&own| own > position && !table.is_implicit());
    below.filter_map(|table| next_position(table, position)).chain(own).min()
}

fn table_at(table: &mut Table, position: isize) -> Option<&mut Table> {
    if table.position() == Some(position) && !table.is_implicit() {
        return Some(table);
    }
    table.iter_mut().find_map(|(_, item)| match item {
        Item::Table(table) => table_at(table, position),
        Item::ArrayOfTables(tables) => {
            tables.iter_mut().find_map(|table| table_at(table, position))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::{Target, round_trip};

    const ENTRY: &str =
        "[mcp_servers.holo]\ncommand = \"holo\"\nargs = [\"mcp\"]\nenv_vars = [\"A\", \"B\"]\n";

    fn server() -> TomlServer {
        TomlServer { args: vec!["mcp".into()], variables: &["A", "B"] }
    }

    #[test]
    fn comes_and_goes_without_a_trace() {
        assert_eq!(round_trip(&server(), ""), ENTRY);
        for text in [
            "model = 'x'   # mine",
            "# only a comment\n",
            "blank = 'lines'\n\n\n",
            "[mcp_servers.db]\ncommand = 'db'\n\n[[profiles]]\nn = 0x10\n# the end\n",
            "[mcp_servers]\n",
            "mcp_servers.db.command = 'db'\n",
        ] {
            round_trip(&server(), text);
        }
    }

    #[test]
    fn joins_an_inline_table() {
        let added = server().add("mcp_servers = { db = { command = 'db' } }\n").unwrap();
        let target = server().find(&added).unwrap().unwrap().target;
        assert_eq!(target, Some(Target::Program("holo".into())));
        assert!(added.contains("db = { command = 'db' }"), "{added}");
    }

    #[test]
    fn an_entry_gets_the_variables_that_it_neither_passes_on_nor_sets() {
        let entry = |rest| format!("[mcp_servers.holo]\ncommand = '/opt/holo' # mine\n{rest}\n");
        for (before, after) in [
            ("env_vars = ['B', 'C']", "env_vars = ['B', 'C', \"A\"]"),
            ("env = { A = '1' }", "env = { A = '1' }\nenv_vars = [\"B\"]"),
        ] {
            assert_eq!(server().add(&entry(before)).unwrap(), entry(after));
        }
    }

    #[test]
    fn rerouting_keeps_the_users_arguments_and_comments() {
        let text = "[mcp_servers.holo]\ncommand = 'holo' # mine\nargs = ['mcp', '-C', 'api']\n";
        let rerouted = server().reroute(text, &Launcher::portable()).unwrap();
        assert!(rerouted.contains("command = \"sh\" # mine\n"), "{rerouted}");
        assert!(rerouted.ends_with(", \"holo\", 'mcp', '-C', 'api']\n"), "{rerouted}");
    }

    #[test]
    fn comments_above_it_stay_where_they_were() {
        let text = format!("a = 1\n# b = 2\n\n{ENTRY}\n[[later]]\nc = 3\n");
        assert_eq!(server().remove(&text).unwrap(), "a = 1\n# b = 2\n\n[[later]]\nc = 3\n");
    }

    #[test]
    fn a_file_that_codex_would_reject_is_refused() {
        assert!(matches!(server().add("a = 1\nb = \n"), Err(Flaw::Syntax { line: 2, .. })));
        assert_eq!(server().add("mcp_servers = 3\n"), Err(Flaw::shape(SERVERS, "a table")));
    }
}
