//! `package.json`, `pnpm-workspace.yaml` and `deno.json`.

use super::{dependencies, keys};
use crate::data::Node;
use crate::project::{Collector, scripts};
use crate::{Kind, Runner};

pub(in crate::project) fn package(root: Node<'_>, found: &mut Collector) {
    scripts::table(Runner::Npm, root.get("scripts"), found);
    let workspaces = root.get("workspaces");
    found.add_all(Kind::Workspace, workspaces.get("packages").or(workspaces).texts());

    found.add_all(Kind::Program, keys(root.get("bin")));
    if root.get("bin").text().is_some() {
        let unscoped = root.get("name").text().and_then(|name| name.rsplit('/').next());
        found.add_all(Kind::Program, unscoped);
    }

    let overrides = root.get("overrides").or(root.get("resolutions")).or(root.at("pnpm.overrides"));
    for table in ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"] {
        for (name, asked) in root.get(table).entries() {
            // `$name` stands for what the table asks.
            let forced = overrides.get(name).text().filter(|version| !version.starts_with('$'));
            found.add(Kind::Dependency, name, forced.or(asked.text()));
        }
    }
    catalogs(root, found);
    catalogs(workspaces, found);

    for (tool, version) in root.get("engines").entries().chain(root.get("volta").entries()) {
        if matches!(tool, "node" | "deno" | "bun" | "npm" | "pnpm" | "yarn") {
            found.toolchain(tool, version.text());
        }
    }
    if let Some((tool, version)) = root.get("packageManager").text().map(split_version) {
        let without_hash = version.and_then(|version| version.split('+').next());
        found.add(Kind::Toolchain, tool, without_hash);
    }
    for engine in root.get("devEngines").values().flat_map(|one| one.items().chain([one])) {
        found.toolchain(engine.get("name").text().unwrap_or(""), engine.get("version").text());
    }
}

pub(in crate::project) fn pnpm_workspace(root: Node<'_>, found: &mut Collector) {
    found.add_all(Kind::Workspace, root.get("packages").texts());
    catalogs(root, found);
}

pub(in crate::project) fn deno(root: Node<'_>, found: &mut Collector) {
    scripts::table(Runner::Deno, root.get("tasks"), found);
    found.add_all(Kind::Workspace, root.at("workspace.members").or(root.get("workspace")).texts());
    for import in root.get("imports").values().filter_map(Node::text) {
        if let Some(("npm" | "jsr", package)) = import.split_once(':') {
            let (name, version) = split_version(package.trim_matches('/'));
            found.add(Kind::Dependency, name, version);
        }
    }
}

fn catalogs(parent: Node<'_>, found: &mut Collector) {
    for catalog in parent.get("catalogs").values().chain([parent.get("catalog")]) {
        dependencies(catalog, found);
    }
}

/// Splits `@scope/name@1.2`.
fn split_version(package: &str) -> (&str, Option<&str>) {
    match package.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() => (name, Some(version)),
        _ => (package, None),
    }
}
