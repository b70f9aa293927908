//! Readers for the files of task runners. A script that is missed would look deleted, so they err
//! towards declaring too much.

pub(super) mod just;
pub(super) mod make;
pub(super) mod mise;
pub(super) mod rake;
pub(super) mod taskfile;

use super::{Collector, environment};
use crate::data::Node;
use crate::{Kind, Runner};

/// Declares each key of a table of scripts.
pub(super) fn table(runner: Runner, table: Node<'_>, found: &mut Collector) {
    for (name, script) in table.entries() {
        let command = command(script);
        found.add(Kind::Script(runner), name, Some(&command));
        environment::in_command(&command, found);
    }
}

/// What a script runs, whether it is a string, a list, or a table with one of the usual keys.
pub(super) fn command(script: Node<'_>) -> String {
    let keys = ["cmd", "cmds", "command", "run", "shell", "script", "call", "sequence"];
    let body = keys.iter().map(|key| script.get(key)).find(|body| body.exists());
    body.unwrap_or(script).texts().collect::<Vec<_>>().join("\n")
}
