//! The tasks of a Rakefile. Indentation tells which namespaces a task is in.

use crate::project::lines::{self, first_group};
use crate::project::source::{Family, variables};
use crate::project::{Collector, pattern};
use crate::{Kind, Runner};

/// Namespaces repeat in every name below them, so a longer prefix is taken as unknown.
const MAX_PREFIX: usize = 256;

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    let code = Family::Ruby.without_comments(source);
    variables::read(Family::Ruby, &code, found);
    // Each open namespace's indentation, and the prefix that it gives.
    let mut namespaces: Vec<(usize, String)> = Vec::new();
    for line in lines::code(&code) {
        let indentation = lines::indentation(line);
        while namespaces.pop_if(|(outer, _)| *outer >= indentation).is_some() {}
        let mut prefix = namespaces.last().map(|(_, prefix)| prefix.clone()).unwrap_or_default();
        for statement in pattern!(r"(?:[{;]|\sdo)\s(?:\|[\w, ]*\|)?").split(line).map(str::trim) {
            if let Some(arguments) = call(statement, "namespace") {
                prefix = format!("{prefix}{}:", name(arguments));
                if prefix.len() > MAX_PREFIX {
                    "*:".clone_into(&mut prefix);
                }
                namespaces.push((indentation, prefix.clone()));
            }
            for task in tasks(statement) {
                found.add(Kind::Script(Runner::Rake), format!("{prefix}{task}"), None);
            }
        }
    }
}

/// The tasks that one statement defines.
fn tasks(statement: &str) -> Vec<String> {
    let definers = ["task", "multitask", "file", "directory", "Rake::Task.define_task"];
    if let Some(arguments) = definers.iter().find_map(|definer| call(statement, definer)) {
        return vec![name(arguments)];
    }
    let library = pattern!(r"([\w:]*Task)\.(?:new|create)\b[( ]*(.*)");
    if let Some((_, [class, arguments])) = library.captures(statement).map(|c| c.extract()) {
        let is_named = !arguments.is_empty() && !arguments.starts_with([')', '{', '|']);
        let name = match class {
            _ if is_named && arguments != "do" => name(arguments),
            "Rake::TestTask" | "Minitest::TestTask" => "test".to_owned(),
            "RSpec::Core::RakeTask" => "spec".to_owned(),
            "RuboCop::RakeTask" => "rubocop".to_owned(),
            _ => return vec!["*".to_owned()],
        };
        return vec![format!("{name}:*"), name];
    }
    let loaded = ["require", "require_relative", "load", "import"]
        .iter()
        .find_map(|loader| call(statement, loader))
        .map(|arguments| lines::strings(arguments).next().unwrap_or(arguments));
    let names: &[&str] = match loaded {
        Some("bundler/gem_tasks") => {
            &["build", "build:*", "clean", "clobber", "install", "install:*", "release"]
        }
        Some("rake/clean") => &["clean", "clobber"],
        // Rails and other gems bring tasks of their own.
        Some(path) if path.ends_with("/rake") || path.contains("tasks") => &["*"],
        _ if statement.contains(".load_tasks") || statement.contains(".install_tasks") => &["*"],
        _ => &[],
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// What follows `method`, if the statement is a call of it.
fn call<'s>(statement: &'s str, method: &str) -> Option<&'s str> {
    let arguments = statement.strip_prefix(method)?.strip_prefix([' ', '('])?.trim_start();
    (!arguments.starts_with(['=', '|', '&', '<', '+', '?'])).then_some(arguments)
}

/// The name that the first argument gives, with `*` for what is computed.
fn name(arguments: &str) -> String {
    let literal = pattern!(r#"^\{?\s*(?::?"([^"]+)"|:?'([^']+)'|:(\w+[?!]?)|(\w+):(?:[^:]|$))"#);
    let name = literal.captures(arguments).and_then(|c| first_group(&c)).unwrap_or("*");
    pattern!(r"#\{[^}]*\}?").replace_all(name, "*").into_owned()
}
