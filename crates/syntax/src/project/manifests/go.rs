//! `go.mod` and `go.work`.

use std::collections::HashMap;

use crate::Kind;
use crate::project::Collector;

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    // The directive that a bracketed block applies to each of its lines.
    let mut block = None;
    let (mut required, mut replaced) = (Vec::new(), HashMap::new());
    for line in source.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let is_indirect = comment.trim_start().starts_with("indirect");
        let words = code.split_whitespace().map(|word| word.trim_matches('"'));
        match block.into_iter().chain(words).collect::<Vec<_>>()[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["module", path] => found.add_all(Kind::Program, program(path)),
            ["go" | "toolchain", version] => found.toolchain("go", [version]),
            ["require", path, version] if !is_indirect => required.push((path, version)),
            ["replace", path, "=>", _, version] => drop(replaced.insert(path, version)),
            ["use", folder] => found.add(Kind::Workspace, folder, None),
            _ => {}
        }
    }
    for (path, version) in required {
        found.add(Kind::Dependency, path, Some(replaced.get(path).unwrap_or(&version)));
    }
}

/// What `go install` calls the program: the last part of the path, a major version aside.
fn program(module: &str) -> Option<&str> {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    module.rsplit('/').find(|part| !is_version(part))
}
