//! mise's tools and tasks. A task is an entry in its configuration, or a file of its own.

use crate::data::Node;
use crate::project::manifests::pins;
use crate::project::{Collector, lines, pattern};
use crate::{Kind, Runner};

const TASK: Kind = Kind::Script(Runner::Mise);
const TASK_FOLDERS: [&str; 4] = ["/mise-tasks/", "/.mise-tasks/", "/mise/tasks/", "/.mise/tasks/"];

/// Whether a TOML file is `mise.toml`, `mise.ci.toml`, `.mise/config.toml` or the like.
pub(in crate::project) fn is_config(plain_path: &str) -> bool {
    let mut parts = plain_path.rsplit('/').map(|part| part.trim_start_matches('.'));
    let name = parts.next().unwrap_or_default();
    name.starts_with("mise.")
        || match parts.next() {
            Some("mise") => name.starts_with("config."),
            Some("conf.d") => parts.next() == Some("mise"),
            _ => false,
        }
}

pub(in crate::project) fn is_task_file(path: &str) -> bool {
    task_name(path).is_some()
}

pub(in crate::project) fn config(root: Node<'_>, found: &mut Collector) {
    tasks(root.get("tasks"), found);
    found.add_all(Kind::Include(Runner::Mise), root.at("task_config.includes").texts());
    for (tool, request) in root.get("tools").entries() {
        let requests = request.items().chain([request]);
        let versions = requests.filter_map(|request| request.get("version").or(request).text());
        found.toolchain(pins::usual_name(tool), versions);
    }
}

pub(in crate::project) fn tasks(table: Node<'_>, found: &mut Collector) {
    super::table(Runner::Mise, table, found);
    for task in table.values() {
        found.add_all(TASK, task.get("alias").or(task.get("aliases")).texts());
    }
}

/// Declares the task that the file at `path` is, if it is one.
pub(in crate::project) fn task_file(path: &str, source: &str, found: &mut Collector) {
    let Some(name) = task_name(path) else { return };
    found.add(TASK, name, Some(source.trim()));
    let header = pattern!(r"(?m)^(?:#|//) ?(?:MISE|mise|\[MISE\]) +alias(?:es)? *=(.*)");
    for (_, [aliases]) in header.captures_iter(source).map(|c| c.extract()) {
        found.add_all(TASK, lines::strings(aliases));
    }
}

fn task_name(path: &str) -> Option<String> {
    let path = format!("/{path}");
    let (_, file) = TASK_FOLDERS.iter().find_map(|folder| path.split_once(folder))?;
    let stem = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
    let stem = stem.map_or(file, |(stem, _)| stem);
    let is_hidden = file.split('/').any(|part| part.starts_with('.'));
    (!is_hidden).then(|| stem.strip_suffix("/_default").unwrap_or(stem).replace('/', ":"))
}
