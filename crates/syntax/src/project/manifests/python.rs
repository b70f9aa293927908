//! `pyproject.toml`, `Pipfile`, `setup.cfg` and requirements files.

use super::{dependencies, keys, requirement};
use crate::data::Node;
use crate::project::settings::{self, Entry};
use crate::project::{Collector, lines, pattern, scripts};
use crate::{Kind, Runner};

pub(in crate::project) fn pyproject(root: Node<'_>, found: &mut Collector) {
    let (project, tool) = (root.get("project"), root.get("tool"));
    found.toolchain("python", project.get("requires-python").text());
    found.add_all(Kind::Workspace, tool.at("uv.workspace.members").texts());
    for table in ["project.scripts", "project.gui-scripts", "tool.poetry.scripts"] {
        found.add_all(Kind::Program, keys(root.at(table)));
    }

    let lists = ["project.dependencies", "build-system.requires", "tool.uv.dev-dependencies"];
    let groups =
        ["project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"];
    let grouped = groups.iter().flat_map(|table| root.at(table).values());
    for line in lists.iter().map(|list| root.at(list)).chain(grouped).flat_map(Node::texts) {
        specifier(line, found);
    }
    poetry(tool.get("poetry"), found);

    for table in ["poe.tasks", "pdm.scripts", "taskipy.tasks", "rye.scripts"] {
        scripts::table(Runner::Python, tool.at(table), found);
    }
    for group in tool.at("poe.groups").values() {
        scripts::table(Runner::Python, group.get("tasks"), found);
    }
    let includes = tool.at("poe.include");
    let paths = includes.items().chain([includes]).filter_map(|i| i.get("path").or(i).text());
    found.add_all(Kind::Include(Runner::Python), paths);
    hatch(tool.get("hatch"), found);
}

/// A script of Hatch's is run by its name, or as `environment:name`.
pub(in crate::project) fn hatch(root: Node<'_>, found: &mut Collector) {
    for (environment, table) in root.get("envs").entries() {
        scripts::table(Runner::Python, table.get("scripts"), found);
        for name in keys(table.get("scripts")) {
            found.add(Kind::Script(Runner::Python), format!("{environment:.64}:{name}"), None);
        }
        for line in table.get("dependencies").texts() {
            specifier(line, found);
        }
    }
}

pub(in crate::project) fn pipfile(root: Node<'_>, found: &mut Collector) {
    dependencies(root.get("packages"), found);
    dependencies(root.get("dev-packages"), found);
    scripts::table(Runner::Python, root.get("scripts"), found);
    found.toolchain("python", root.get("requires").values().filter_map(Node::text));
}

pub(in crate::project) fn requirements(source: &str, found: &mut Collector) {
    for line in lines::significant(&lines::joined(source)) {
        specifier(line, found);
    }
}

pub(in crate::project) fn setup_cfg(source: &str, found: &mut Collector) {
    settings::read(source, found);
    for Entry { section, key, value } in settings::entries(source) {
        match (section, key) {
            ("options", "python_requires") => found.toolchain("python", [&*value]),
            ("options", "install_requires") | ("options.extras_require", _) => {
                requirements(&value, found);
            }
            ("options.entry_points", "console_scripts" | "gui_scripts") => {
                let entries = value.lines().filter_map(|line| line.split_once('='));
                found.add_all(Kind::Program, entries.map(|(name, _)| name.trim()));
            }
            _ => {}
        }
    }
}

fn poetry(root: Node<'_>, found: &mut Collector) {
    let groups = root.get("group").values().map(|group| group.get("dependencies"));
    let tables = [root.get("dependencies"), root.get("dev-dependencies")].into_iter().chain(groups);
    for (name, entry) in tables.flat_map(Node::entries) {
        let kind = if name == "python" { Kind::Toolchain } else { Kind::Dependency };
        found.add(kind, name, requirement(entry));
    }
}

/// A requirement such as `name[extra] >=1, <2 ; marker`. An option, a path or a URL is none.
fn specifier(line: &str, found: &mut Collector) {
    let specifier =
        pattern!(r"^(\w[\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?([<>=!~][^;)]*?)\)?)?\s*(?:$|[;@]| --)");
    if let Some(captures) = specifier.captures(line.trim()) {
        found.add(Kind::Dependency, &captures[1], lines::group(&captures, 2));
    }
}
