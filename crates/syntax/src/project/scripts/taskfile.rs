//! The tasks of a Taskfile.

use crate::data::Node;
use crate::project::Collector;
use crate::{Kind, Runner};

const TASK: Kind = Kind::Script(Runner::Task);

pub(in crate::project) fn read(root: Node<'_>, found: &mut Collector) {
    super::table(Runner::Task, root.get("tasks"), found);
    for task in root.get("tasks").values() {
        found.add_all(TASK, task.get("aliases").texts());
    }
    for (namespace, include) in root.get("includes").entries() {
        if include.get("flatten").text() == Some("true") {
            let path = include.get("taskfile").text().filter(|path| !path.contains("{{"));
            found.add(Kind::Include(Runner::Task), path.unwrap_or("*"), None);
            continue;
        }
        for name in include.get("aliases").texts().chain([namespace]) {
            // The namespace alone runs the included file's default task.
            found.add_all(TASK, [name, &format!("{name}:*")]);
        }
    }
}
