//! The manifests of each ecosystem: dependencies, toolchains, programs and workspaces.

pub(super) mod container;
pub(super) mod dotnet;
pub(super) mod go;
pub(super) mod javascript;
pub(super) mod jvm;
pub(super) mod php;
pub(super) mod pins;
pub(super) mod python;
pub(super) mod ruby;
pub(super) mod rust;
pub(super) mod swift;
pub(super) mod workflow;
pub(super) mod xml;

use super::Collector;
use crate::Kind;
use crate::data::Node;

/// Declares each key of a table of dependencies.
fn dependencies(table: Node<'_>, found: &mut Collector) {
    for (name, entry) in table.entries() {
        found.add(Kind::Dependency, name, requirement(entry));
    }
}

/// The version that an entry asks for, by itself or under the key `version`.
fn requirement(entry: Node<'_>) -> Option<&str> {
    entry.get("version").or(entry).text()
}

fn keys(table: Node<'_>) -> impl Iterator<Item = &str> {
    table.entries().map(|(key, _)| key)
}
